"""Parses samples of sentences, in parts that several processes share and a new run can resume."""

import math
from collections.abc import Iterable, Iterator
from itertools import chain, compress, islice
from pathlib import Path
from typing import TypeVar

import numpy as np
from joblib import Parallel, delayed

from fairseq_amr.api import load_parser
from fairseq_amr.corpus.files import count_lines, read_lines, write_text

_T = TypeVar("_T")

SENTENCES_IN_A_PART = 5_000  # the most that an interrupted run has to parse again


def sample(items: Iterable[_T], total: int, size: int | None, seed: int) -> Iterator[_T]:
    """Draw a sample, keeping the order. With one seed, a smaller sample is part of a larger."""
    ranks = np.random.default_rng(seed).permutation(total)
    return compress(items, ranks < (size or total))


def in_parts(items: Iterable[_T], size: int) -> Iterator[Iterator[_T]]:
    """Split items into parts of `size`. Each part has to be used up before the next is taken."""
    pending = iter(items)
    return (chain([first], islice(pending, size - 1)) for first in pending)


def parse_sample(
    model: Path, sentences: Path, size: int | None, seed: int, workers: int, out: Path
) -> None:
    """Parse a sample of the sentences into `out`, skipping the parts that are already there."""
    total = count_lines(sentences)
    drawn = sample(read_lines(sentences), total, size, seed)
    parts = enumerate(map(list, in_parts(drawn, SENTENCES_IN_A_PART)))
    paths = ((out / f"{number:06}.amr", part) for number, part in parts)
    jobs = (delayed(parse_part)(model, part, path) for path, part in paths if not path.exists())
    of_use = math.ceil(min(total, size or total) / SENTENCES_IN_A_PART)
    Parallel(min(workers, of_use), batch_size=1)(jobs)


def parse_part(model: Path, sentences: list[str], out: Path) -> None:
    with write_text(out) as stream:
        stream.writelines(parsed.penman() for parsed in load_parser(model).parse(sentences))
