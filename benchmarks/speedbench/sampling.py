"""Small samples that stand for a skewed corpus, and batches with a forced output length."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple, TypeVar

T = TypeVar("T")


def evenly(ordered: Sequence[T], count: int, offset: float = 0.5) -> list[T]:
    """One item from each of `count` equal stretches, `offset` of the way into it.

    >>> evenly(range(100), 4)
    [12, 37, 62, 87]
    """
    count = min(count, len(ordered))
    return [ordered[int((stretch + offset) * len(ordered) / count)] for stretch in range(count)]


class Batch(NamedTuple):
    indices: list[int]
    length: int  # that every output of the batch is forced to


def forced_batches(
    sources: Mapping[int, int], lengths: Mapping[int, int], size: int
) -> list[Batch]:
    """Batches as `--max-tokens` makes them, with room for `size` sources of the mean size.

    Not every engine can force each sentence to a length of its own, so a batch is forced to the
    mean of its references. Sorting by reference instead would fill the sources with padding, which
    costs a sequence encoder time and ours none.

    >>> forced_batches({0: 9, 1: 2, 2: 4}, {0: 8, 1: 3, 2: 5}, size=2)
    [Batch(indices=[1, 2], length=4), Batch(indices=[0], length=8)]
    """
    budget = size * fmean(sources.values())
    groups: list[list[int]] = []
    for index in sorted(sources, key=sources.__getitem__):
        if not groups or (len(groups[-1]) + 1) * sources[index] > budget:
            groups.append([])
        groups[-1].append(index)
    return [Batch(group, max(round(fmean(lengths[i] for i in group)), 1)) for group in groups]


def check_lengths(batch: Batch, produced: Sequence[int]) -> int:
    """The total length, if every output has the forced one."""
    if list(produced) != [batch.length] * len(batch.indices):
        raise RuntimeError(f"forced the length {batch.length}, but got {list(produced)}")
    return sum(produced)
