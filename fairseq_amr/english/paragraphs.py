"""Splits a text into its sentences. pysbd finds where they end, and no character is lost.

>>> sentences_of("Dr. Okafor left at 5 p.m. on Friday. Did she come back?\\nNo")
['Dr. Okafor left at 5 p.m. on Friday.', 'Did she come back?', 'No']
"""

import re
from collections.abc import Iterator

_INNER_STOP = re.compile(r"[.!?…].*\w")
# pysbd has its own uses for rare symbols, and takes exponential time over numbers in brackets.
_TROUBLESOME = re.compile(r"[^\x20-\x7e‘’“”«»–—…]")
_BRACKETS = str.maketrans("[]&", "()x")


def sentences_of(text: str) -> list[str]:
    """Give the sentences, with single spaces. The end of a line always ends one."""
    lines = (" ".join(line.split()) for line in text.splitlines())
    return [sentence for line in lines for sentence in _split(line) if sentence]


def _split(line: str) -> Iterator[str]:
    start = 0
    for end in _ends(line) if _INNER_STOP.search(line) else ():
        if line[end : end + 1] == " ":
            yield line[start:end]
            start = end + 1
    yield line[start:]


def _ends(line: str) -> Iterator[int]:
    from pysbd import Segmenter

    def stand_in(found: re.Match[str]) -> str:
        return "X" if found[0].isupper() else "x"

    plain, end = _TROUBLESOME.sub(stand_in, line).translate(_BRACKETS), 0
    for sentence in map(str.strip, Segmenter(language="en").processor(plain).process()):
        if sentence and (start := plain.find(sentence, end)) >= 0:
            yield (end := start + len(sentence))
