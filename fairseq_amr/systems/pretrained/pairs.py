"""Binarized pairs, read back as graphs and text and spelled in a pretrained model's subwords."""

import random
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from torch import Tensor

from fairseq_amr.graph.graph import Graph
from fairseq_amr.graph.line import decode_line
from fairseq_amr.systems.neural.pairs import GraphDataset, Indices, add_model_targets, stock_sample
from fairseq_amr.systems.pretrained.batch import (
    MOST_TOKENS,
    SubwordGraph,
    pack_subwords,
    spell_outline,
)
from fairseq_amr.systems.pretrained.linearization import Item, outline
from fairseq_amr.systems.pretrained.subwords import PAD, StandIns, Subwords, words_of
from fairseq_amr.tokens.dictionary import GraphDictionary

_PRACTICE_RATE = 0.2  # of the pairs with names
_MEAN_FIRST_STAND_IN = 2.0  # so that the later ones, which few graphs need, are practised too
_LENGTH_CLASS = np.log(1.12)  # sentences within 12% of each other's length may share a batch


class SubwordExample(NamedTuple):
    id: int
    source: list[int]  # as binarized
    target: list[int] | None  # as binarized
    graph: Graph
    stand_ins: StandIns
    spelled: SubwordGraph
    sentence: list[int] | None  # in subwords, without `</s>`


class SubwordDataset(GraphDataset):
    """`--max-tokens` counts a pair's subwords on the side that has more.

    Few training pairs need a stand-in, so in each epoch some ordinary names get one as well.
    """

    def __init__(
        self,
        graphs: Sequence[Tensor],
        sentences: Sequence[Tensor] | None,
        dictionary: GraphDictionary,
        subwords: Subwords,
        *,
        training: bool = False,
        max_nodes: int = 0,
        max_words: int = 0,
    ) -> None:
        limits: dict[str, Any] = {"max_nodes": max_nodes, "max_words": max_words}
        super().__init__(graphs, sentences, dictionary, shuffle=training, **limits)
        self._subwords = subwords
        self._epoch = 0
        examples = (self._example(index, None) for index in range(len(graphs)))
        rows = [(len(e.spelled.ids), len(e.sentence or ()) + 1, e.spelled.cut) for e in examples]
        table = np.array(rows, dtype=np.int64).reshape(-1, 3)
        self._lengths, self._cut = table[:, :2], table[:, 2]
        self.sizes = self._lengths.max(1)

    def _is_cut(self, index: int) -> bool:
        return bool(self._cut[index] or self._lengths[index, 1] >= MOST_TOKENS)

    def set_epoch(self, epoch: int) -> None:
        self._epoch = epoch

    def __getitem__(self, index: int) -> SubwordExample:  # type: ignore[override]
        chance = random.Random(f"{self._epoch} {index}") if self._shuffle else None
        return self._example(int(index), chance)

    def _example(self, index: int, chance: random.Random | None) -> SubwordExample:
        dictionary, subwords = self._dictionary, self._subwords
        source = self._graphs[index].tolist()
        graph = decode_line(dictionary.tokens(source))
        items = outline(graph)
        target = None if self._sentences is None else self._sentences[index].tolist()
        text = dictionary.sentence(target or ())
        stand_ins = self._stand_ins(items, text, chance)
        sentence = None if target is None else subwords.encode(text, stand_ins)
        spelled = spell_outline(items, stand_ins, subwords, dictionary)
        return SubwordExample(index, source, target, graph, stand_ins, spelled, sentence)

    def _stand_ins(self, items: list[Item], text: str, chance: random.Random | None) -> StandIns:
        practised, first = set(), 0
        if chance and chance.random() < _PRACTICE_RATE:
            names = {word for item in items if item.in_name for word in words_of(item.text)}
            said = sorted(filter(str.isalnum, names.intersection(words_of(text))))
            practised = set(chance.sample(said, chance.randint(1, len(said)))) if said else set()
            first = int(chance.expovariate(1 / _MEAN_FIRST_STAND_IN))
        words = (word for item in items for word in words_of(item.text))
        chosen = (word for word in words if word in practised or self._subwords.lacks(word))
        return self._subwords.stand_ins(chosen, first)

    def collater(self, samples: Sequence[SubwordExample]) -> dict[str, Any]:  # type: ignore[override]
        if not samples:
            return {}
        sample = stock_sample(
            samples, PAD, graphs=pack_subwords([each.spelled for each in samples])
        )
        sample["written"] = [each.graph for each in samples]
        sample["stand_ins"] = [each.stand_ins for each in samples]
        sample["cut"] = [each.spelled.cut for each in samples]
        rows = [each.sentence for each in samples if each.sentence is not None]
        add_model_targets(sample, rows, self._subwords)
        return sample

    def ordered_indices(self) -> Indices:
        """Both sides are padded, so a batch should be even on both."""
        indices = super().ordered_indices()
        sources, sentences = self._lengths[indices].T
        classes = (np.log(sentences) / _LENGTH_CLASS).astype(np.int64)
        # Up and down in turn, so that a batch which spans two classes has like sources.
        return indices[np.lexsort((np.where(classes % 2, -sources, sources), classes))]
