"""Binarized graphs, with or without their sentences, and the batches that are made of them."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fairseq_amr.errors import InputError
from fairseq_amr.nn.graph_batch import Batch, padded
from fairseq_amr.tokens.dictionary import EOS, PAD, GraphDictionary

logger = logging.getLogger(__name__)

Indices = NDArray[np.int64]

_MOST_KEPT_EXAMPLES = 60_000  # all of LDC2020T02, at a few kilobytes each


@dataclass(frozen=True, kw_only=True)
class Split:
    """Lines of the dictionary's ids, each a list or a tensor. A limit of 0 is not set."""

    graphs: Sequence[Any]
    sentences: Sequence[Any] | None = None
    links: Sequence[Any] | None = None  # node, word, node, word, ...
    training: bool = False
    max_nodes: int = 0
    max_words: int = 0


@dataclass(frozen=True)
class Example:
    """Each system adds what its network reads."""

    id: int
    source: list[int]  # as binarized
    target: list[int] | None


class Pairs(ABC):
    """A pair's size is its nodes or its decoder's steps, whichever are more."""

    def __init__(self, split: Split, dictionary: GraphDictionary) -> None:
        self.split, self.dictionary = split, dictionary
        self.epoch = 0  # for pairs that vary from one to the next
        self._examples: dict[int, Example] = {}  # kept for later epochs of training
        opens_word = np.frombuffer(dictionary.opens_word, dtype=bool)
        is_step = opens_word | (np.arange(len(dictionary)) < dictionary.num_words)
        self._nodes = _count(split.graphs, opens_word)
        self._steps = self._nodes if split.sentences is None else _count(split.sentences, is_step)
        self.sizes = np.maximum(self._nodes, self._steps)

        self._kept = np.ones(len(self), dtype=bool)
        if split.max_nodes:
            self._kept &= self._nodes <= split.max_nodes
        if split.max_words and split.sentences is not None:
            self._kept &= _count(split.sentences, opens_word) <= split.max_words
        if not self._kept.all():
            logger.info(f"leaving out {(~self._kept).sum():,} of {len(self):,} pairs as too long")

    def __len__(self) -> int:
        return len(self.split.graphs)

    def __getitem__(self, index: int) -> Any:
        example = self._examples.get(index) or self._example(int(index))
        if self.split.training and len(self._examples) < _MOST_KEPT_EXAMPLES:
            self._examples[index] = example
        return example

    @abstractmethod
    def collate(self, examples: Sequence[Any]) -> Batch: ...

    def batch(self, indices: Sequence[int], device: str = "cpu") -> Batch:
        return self.collate([self[index] for index in indices]).to(device)

    def batches(self, budget: int, most_pairs: int | None = None) -> Iterator[list[int]]:
        """Group pairs of like size, so that each group's number times its largest is in budget."""
        group: list[int] = []
        largest = 0
        for index in self.ordered_indices().tolist():
            largest = max(largest, self.sizes[index])
            if group and (len(group) == most_pairs or (len(group) + 1) * largest > budget):
                yield group
                group, largest = [], self.sizes[index]
            group.append(index)
        if group:
            yield group

    def ordered_indices(self) -> Indices:
        indices = np.flatnonzero(self._kept)
        if self.split.training:
            indices = np.random.permutation(indices)
        return indices[np.lexsort((self._nodes[indices], self._steps[indices]))]

    def set_epoch(self, epoch: int) -> None:
        self.epoch = epoch

    def keep_shard(self, shard: int, shards: int) -> None:
        """Keep every so many pairs. They keep their numbers, so that the logs can be joined."""
        if shards > len(self):
            raise InputError(f"--num-shards is {shards}, but there are only {len(self)} graphs")
        self._kept &= np.arange(len(self)) % shards == shard

    def leave_out_cut_pairs(self, name: str) -> None:
        """A model that is shown half a pair learns to invent or to drop the other half."""
        cut = [index for index in np.flatnonzero(self._kept).tolist() if self._is_cut(index)]
        self._kept[cut] = False
        if not self._kept.any():
            raise InputError("every pair is too long for this model or for the limits given", name)
        if cut:
            lines = ", ".join(str(index + 1) for index in cut[:10]) + ", ..." * (len(cut) > 10)
            count = f"{len(cut):,} of {len(self):,} pairs"
            logger.warning(
                f"{name}: leaving out {count} that this model cannot read whole: {lines}"
            )

    @abstractmethod
    def _example(self, index: int) -> Example: ...

    def _is_cut(self, index: int) -> bool:
        return False

    def _ids(self, index: int) -> tuple[list[int], list[int] | None]:
        """Give those of a pair's graph, and of its sentence if it has one."""
        graphs, sentences = self.split.graphs, self.split.sentences
        return as_list(graphs[index]), None if sentences is None else as_list(sentences[index])


def as_list(line: Any) -> list[int]:
    return line if isinstance(line, list) else line.tolist()


def teacher_forced(examples: Sequence[Example], source: Any, rows: list[list[int]]) -> Batch:
    """Make a batch whose decoder should say the `rows`. One of sources alone has none."""
    if not rows:
        return Batch(examples, source)
    previous = padded([[EOS, *ids] for ids in rows], PAD)
    return Batch(examples, source, previous, padded([[*ids, EOS] for ids in rows], PAD))


def _count(lines: Sequence[Any], counted: NDArray[np.bool_]) -> Indices:
    counts = (counted[np.asarray(lines[index])].sum() for index in range(len(lines)))
    return np.fromiter(counts, dtype=np.int64, count=len(lines))
