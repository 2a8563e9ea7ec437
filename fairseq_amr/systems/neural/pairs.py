"""Binarized graphs, with or without their sentences, as a fairseq dataset."""

import logging
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from fairseq import utils
from fairseq.data import FairseqDataset
from fairseq.data.data_utils import batch_by_size
from numpy.typing import NDArray
from torch import Tensor

from fairseq_amr.errors import InputError
from fairseq_amr.graph.line import is_word
from fairseq_amr.nn.graph_batch import IndexedGraph, pack, padded
from fairseq_amr.systems.cache_transition.actions import PushIds, oracle_steps
from fairseq_amr.systems.cache_transition.generation import Choice
from fairseq_amr.tokens.anonymization.spans import masked
from fairseq_amr.tokens.dictionary import GraphDictionary

logger = logging.getLogger(__name__)

Indices = NDArray[np.int64]

MOST_KEPT_EXAMPLES = 60_000  # all of LDC2020T02, at a few kilobytes each


class Example(NamedTuple):
    id: int
    source: list[int]  # spelled out, as binarized
    graph: IndexedGraph
    target: list[int] | None  # spelled out
    steps: list[int | Choice] | None  # what the decoder does before `</s>`; with copy slots


def collate(
    examples: Sequence[Example], dictionary: GraphDictionary, cache_size: int
) -> dict[str, Any]:
    """A fairseq sample. `target` is spelled out, for printing; `model_target` is in model ids."""
    graphs = pack([example.graph for example in examples], dictionary.pad())
    sample = stock_sample(examples, dictionary.pad(), graphs=graphs)
    sample["slots"] = [example.graph.slots for example in examples]
    sample["values"] = [example.graph.values for example in examples]
    pushes = PushIds.of_batch(graphs, dictionary, cache_size)
    rows = [pushes.encode(each.steps) for each in examples if each.steps is not None]
    add_model_targets(sample, rows, dictionary)
    return sample


def stock_sample(examples: Sequence[Any], pad: int, **net_input: Any) -> dict[str, Any]:
    """What the stock commands read in a batch, from each example's `id`, `source` and `target`."""
    targets = [example.target for example in examples if example.target is not None]
    return {
        "id": torch.tensor([example.id for example in examples]),
        "nsentences": len(examples),
        "net_input": {
            "src_tokens": padded([example.source for example in examples], pad),
            "src_lengths": torch.tensor([len(example.source) for example in examples]),
            **net_input,
        },
        "target": padded(targets, pad) if targets else None,
    }


def add_model_targets(sample: dict[str, Any], rows: list[list[int]], vocabulary: Any) -> None:
    """`rows` are what the decoder should say before `</s>`. A batch of sources alone has none."""
    if rows:
        pad, eos = vocabulary.pad(), [vocabulary.eos()]
        sample["net_input"]["prev_output_tokens"] = padded([eos + ids for ids in rows], pad)
        sample["model_target"] = padded([ids + eos for ids in rows], pad)
        sample["ntokens"] = sum(len(ids) + 1 for ids in rows)


class GraphDataset(FairseqDataset):
    """`--max-tokens` counts a pair's nodes or its words, whichever are more.

    With a `cache_size`, the targets are runs of the cache transition system, made from `links`.
    Without `copies`, they hold no copy slots.
    """

    def __init__(
        self,
        graphs: Sequence[Tensor],
        sentences: Sequence[Tensor] | None,
        dictionary: GraphDictionary,
        *,
        shuffle: bool = False,
        max_nodes: int = 0,
        max_words: int = 0,
        copies: bool = True,
        cache_size: int = 0,
        links: Sequence[Tensor] | None = None,
    ) -> None:
        self._copies = copies
        self._cache_size = cache_size
        self._links = links
        self._graphs = graphs
        self._sentences = sentences
        self._dictionary = dictionary
        self._shuffle = shuffle
        self._examples: dict[int, Example] = {}  # kept for later epochs of training
        opens_word = np.array([is_word(symbol) for symbol in dictionary.symbols])
        opens_word[dictionary.continues] = opens_word[dictionary.eos()] = False
        is_step = opens_word | (np.arange(len(dictionary)) < dictionary.num_words)
        self._nodes = _count(graphs, opens_word)
        self._steps = self._nodes if sentences is None else _count(sentences, is_step)
        self.sizes = np.maximum(self._nodes, self._steps)

        self._kept = np.ones(len(graphs), dtype=bool)
        if max_nodes:
            self._kept &= self._nodes <= max_nodes
        if max_words and sentences is not None:
            self._kept &= _count(sentences, opens_word) <= max_words
        if not self._kept.all():
            logger.info(f"leaving out {(~self._kept).sum():,} of {len(graphs):,} pairs as too long")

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

    def _is_cut(self, index: int) -> bool:
        return False

    def __len__(self) -> int:
        return len(self._graphs)

    def __getitem__(self, index: int) -> Example:
        if index in self._examples:
            return self._examples[index]
        source = self._graphs[index].tolist()
        graph = IndexedGraph(source, self._dictionary)
        target = None if self._sentences is None else self._sentences[index].tolist()
        example = Example(int(index), source, graph, target, self._steps_of(index, graph, target))
        if self._shuffle and len(self._examples) < MOST_KEPT_EXAMPLES:
            self._examples[index] = example
        return example

    def _steps_of(
        self, index: int, graph: IndexedGraph, target: list[int] | None
    ) -> list[int | Choice] | None:
        if target is None:
            return None
        words = self._dictionary.tokens(target)
        if self._dictionary.settings.anonymize:
            words = masked(words)
        if not self._cache_size:
            ids_of = graph.word_ids if self._copies else self._dictionary.word_ids
            return [each for word in words for each in ids_of(word)]
        if self._links is None:
            return None
        links = self._links[index].view(-1, 2).tolist()
        try:
            return oracle_steps(graph, words, links, self._cache_size)
        except ValueError as error:
            cause = f"line {index + 1} of the alignments does not fit its pair: {error}"
            raise InputError(cause) from None

    def sample(self, indices: Iterable[int], device: torch.device | str) -> dict[str, Any]:
        """A batch, for callers that have no fairseq data loader."""
        sample = self.collater([self[index] for index in indices])
        return utils.apply_to_sample(lambda tensor: tensor.to(device), sample)

    def collater(self, samples: Sequence[Example]) -> dict[str, Any]:
        return collate(samples, self._dictionary, self._cache_size) if samples else {}

    def num_tokens(self, index: int) -> int:
        return int(self.sizes[index])

    def size(self, index: int) -> int:
        return int(self.sizes[index])

    def ordered_indices(self) -> Indices:
        indices = np.flatnonzero(self._kept)
        if self._shuffle:
            indices = np.random.permutation(indices)
        return indices[np.lexsort((self._nodes[indices], self._steps[indices]))]

    def filter_indices_by_size(self, indices: Indices, max_sizes: Any) -> tuple[Indices, list[int]]:
        return indices, []  # the model has no position limit, so nothing need be skipped

    def batch_by_size(
        self,
        indices: Indices,
        max_tokens: int | None = None,
        max_sentences: int | None = None,
        required_batch_size_multiple: int = 1,
    ) -> Any:
        # fairseq would refuse a pair above the budget; this gives it a batch of its own.
        sizes = np.clip(self.sizes[indices], 1, max_tokens)
        multiple = required_batch_size_multiple
        return batch_by_size(indices, None, sizes, max_tokens, max_sentences, multiple)


def _count(lines: Sequence[Tensor], counted: NDArray[np.bool_]) -> Indices:
    counts = (counted[lines[index].numpy()].sum() for index in range(len(lines)))
    return np.fromiter(counts, dtype=np.int64, count=len(lines))
