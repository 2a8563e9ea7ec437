"""Sentences for a language model, from text as it comes: one a line, or a hard-wrapped book."""

from collections.abc import Iterator
from pathlib import Path

from fairseq_amr.corpus.plain_text import plain_sentences
from fairseq_amr.systems.statistical.tokens import tokenize


def read_sentences(path: str | Path) -> Iterator[list[str]]:
    return filter(None, map(tokenize, plain_sentences(path)))
