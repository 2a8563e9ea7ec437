"""Sentences from text as it comes: one a line, or a hard-wrapped book.

The splitter is one pattern, because it has to get through millions of sentences: pysbd took some
160 times as long. That did better on biomedical text, but lost a fifth of two books' sentences.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice, takewhile
from pathlib import Path

from fairseq_amr.corpus.files import read_lines

_LINES_JUDGED = 20_000  # the layout is told from these; the rest streams
_START, _END = (
    re.compile(rf"\*\*\* ?{mark} OF (THE|THIS) PROJECT GUTENBERG") for mark in ("START", "END")
)
_SENTENCE_MARKERS = re.compile(r"^<s>|</s>$")
_ENDING = re.compile(r"[.!?][\"'”’)]*$")
_NO_ABBREVIATION = r"(?<!\b[A-Z]\.)(?<!Mr\.)(?<!Mrs\.)(?<!Dr\.)(?<!St\.)"
_SENTENCE_BREAK = re.compile(rf"(?<=[.!?]){_NO_ABBREVIATION}([\"'”’]?)\s+(?=[\"'“‘]?[A-Z])")


def plain_sentences(path: str | Path) -> Iterator[str]:
    """Without Project Gutenberg's header and footer."""
    rest = (_SENTENCE_MARKERS.sub("", line.strip()).strip() for line in read_lines(path))
    rest_of_book = takewhile(lambda line: not _END.match(line), rest)
    opening = list(islice(rest_of_book, _LINES_JUDGED))
    start = max((n for n, line in enumerate(opening, 1) if _START.match(line)), default=0)
    lines = chain(opening[start:], rest_of_book)
    if not _is_wrapped(list(_paragraphs(opening[start:]))):
        return filter(None, lines)
    return (each for lines in _paragraphs(lines) for each in split_sentences(" ".join(lines)))


def split_sentences(paragraph: str) -> list[str]:
    """
    >>> split_sentences('Mr. Fox said "Go." We went.')
    ['Mr. Fox said "Go."', 'We went.']
    """
    return _SENTENCE_BREAK.sub("\\1\n", paragraph).split("\n")


def _paragraphs(lines: Iterable[str]) -> Iterator[list[str]]:
    return (list(run) for has_text, run in groupby(lines, bool) if has_text)


def _is_wrapped(paragraphs: list[list[str]]) -> bool:
    """Whether most line breaks within paragraphs fall within a sentence."""
    ends = [bool(_ENDING.search(line)) for lines in paragraphs for line in lines[:-1]]
    return len(paragraphs) > 1 and 2 * sum(ends) <= len(ends)
