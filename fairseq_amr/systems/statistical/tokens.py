"""The tokens of rules and language models. They follow Moses, and start a sentence in lower case.

>>> print(*tokenize("The well-fed otter didn't see Ada's kit."))
the well @-@ fed otter didn't see Ada 's kit .
>>> finish([Filled(NAME, "p53"), "binds", ".", "it", "is", "well", "@-@", "known"])
'p53 binds. It is well-known'
"""

import re
from collections.abc import Collection, Iterable, Sequence

from fairseq_amr.english import moses
from fairseq_amr.english.escape import CAPITAL, JOINER, unescape
from fairseq_amr.english.words import split_words

# Rules and the language model see these in place of words that they could never all learn.
NAME, NUMBER, DATE = PLACEHOLDERS = "<name>", "<number>", "<date>"
HYPHEN = "@-@"
SENTENCE_ENDS = frozenset(".!?")
Words = tuple[str, ...]

_BEFORE_A_CAPITAL = SENTENCE_ENDS | {'"', ":", "--", "..."}
_INNER = {f"{JOINER}{mark}{JOINER}": f"@{mark}@" for mark in "-/"}
_INNER_MARK = re.compile(r" ?@([-/])@ ?")
_PLAIN_QUOTES = str.maketrans("“”‘’", "\"\"''")


class Filled(str):
    """A placeholder to rules and the language model, which prints as a text from the graph."""

    text: str

    def __new__(cls, token: str, text: str) -> "Filled":
        filled = super().__new__(cls, token)
        filled.text = text
        return filled


def tokenize(sentence: str, labels: Collection[str] = ()) -> list[str]:
    """Split a sentence into tokens. Each of the `labels` stays one token, and keeps its case."""
    whole = {label for label in labels if re.fullmatch(r"[^<\s]\S*", label)}
    words: list[str] = []
    capital = False
    for token in split_words(moses.detokenize(sentence.translate(_PLAIN_QUOTES)), whole):
        if token not in (CAPITAL, JOINER):
            word = _INNER.get(token) or unescape(token.strip(JOINER))
            keeps_capital = capital and words and words[-1] not in _BEFORE_A_CAPITAL
            words += (word.capitalize() if keeps_capital or word == "i" else word).split()
        capital = token == CAPITAL
    return words


def printed(words: Iterable[str]) -> list[str]:
    return [word.text if isinstance(word, Filled) else word for word in words]


def spaced(words: Iterable[str]) -> str:
    """With names in place and hyphens closed up, but otherwise still in tokens."""
    return _INNER_MARK.sub(r"\1", " ".join(printed(words)))


def finish(words: Sequence[str]) -> str:
    capitalised, opens = [], True
    for word in _paired(words):
        is_plain = opens and not isinstance(word, Filled) and word.islower()
        capitalised.append(word[0].upper() + word[1:] if is_plain else word)
        opens = word in SENTENCE_ENDS or (opens and word in ('"', "("))
    return " ".join(moses.detokenize(spaced(capitalised)).split())


def _paired(words: Sequence[str]) -> list[str]:
    """Without the brackets that lack a partner, which no n-gram model can foresee.

    >>> _paired(list("a)(b)(c"))
    ['a', '(', 'b', ')', 'c']
    """
    opened, stray = [], set()
    for place, word in enumerate(words):
        if word == "(" and not isinstance(word, Filled):
            opened.append(place)
        elif word == ")" and not isinstance(word, Filled):
            if opened:
                opened.pop()
            else:
                stray.add(place)
    stray.update(opened)
    return [word for place, word in enumerate(words) if place not in stray]
