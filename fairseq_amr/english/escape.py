r"""Any string as one token of a prepared file.

Graph labels and the words of sentences share a vocabulary, so both are spelled this way. An escaped
word holds no white space and none of the marks that tokenisers add, and cannot be taken for a
bracket, a role, a back-reference or a fairseq special symbol.

>>> print(*map(escape, ["otter", "lamp post", ":-(", "<unk>", ""]))
otter lamp\_post \:-( \<unk> \e
"""

import re

JOINER = "￭"
CAPITAL = "⇧"
WORD_START = "▁"  # SentencePiece's

_RESERVED_OPENINGS = ("(", ")", ":", "#", "<")
_UNSAFE = re.compile(rf"[\\\s\x00-\x1f\ufeff{JOINER}{CAPITAL}{WORD_START}]")
_ESCAPED = re.compile(r"\\(u[0-9a-c][0-9a-f]{3}|u[ef][0-9a-f]{3}|.)")  # never a surrogate
_SHORT = {"\\": r"\\", " ": r"\_"}
_LONG = {"_": " ", "e": ""}


def escape(word: str) -> str:
    token = _UNSAFE.sub(lambda found: _SHORT.get(found[0], rf"\u{ord(found[0]):04x}"), word)
    if token.startswith(_RESERVED_OPENINGS):
        return "\\" + token
    return token or r"\e"


def unescape(token: str) -> str:
    return _ESCAPED.sub(_original, token)


def _original(found: re.Match[str]) -> str:
    code = found[1]
    return chr(int(code[1:], 16)) if len(code) > 1 else _LONG.get(code, code)
