"""Binarized pairs, read back as graphs and text and spelled in a pretrained model's subwords."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from fairseq_amr.graph.canonical import in_fixed_order
from fairseq_amr.graph.graph import Graph
from fairseq_amr.graph.hints import thinned
from fairseq_amr.graph.line import decode_line
from fairseq_amr.nn.graph_batch import Batch
from fairseq_amr.systems.neural.pairs import Example, Indices, Pairs, Split, teacher_forced
from fairseq_amr.systems.pretrained.batch import (
    MOST_TOKENS,
    SubwordGraph,
    pack_subwords,
    spell_mentions,
)
from fairseq_amr.systems.pretrained.linearization import Mention, as_penman, linearize
from fairseq_amr.systems.pretrained.outline import outline
from fairseq_amr.systems.pretrained.subwords import StandIns, Subwords, words_of
from fairseq_amr.tokens.dictionary import GraphDictionary

# Each is given a graph, and in training its sentence.
LINEARIZATIONS: dict[str, Callable[[Graph, str], list[Mention]]] = {
    "marks": lambda graph, _: linearize(graph),
    "outline": outline,
    "penman": lambda graph, _: as_penman(graph),
}

_PRACTICE_RATE = 0.2  # of the pairs with names
_MEAN_FIRST_STAND_IN = 2.0  # so that the later ones, which few graphs need, are practised too
_LENGTH_CLASS = np.log(1.12)  # sentences within 12% of each other's length may share a batch


@dataclass(frozen=True)
class SubwordExample(Example):
    graph: Graph
    mentions: list[Mention]
    stand_ins: StandIns
    spelled: SubwordGraph
    sentence: list[int] | None  # in subwords, without `</s>`

    @property
    def is_cut(self) -> bool:
        return self.spelled.cut


class SubwordPairs(Pairs):
    """`--max-tokens` counts a pair's subwords on the side that has more.

    Few training pairs need a stand-in, so in each epoch some ordinary names get one as well.
    """

    def __init__(
        self, split: Split, dictionary: GraphDictionary, subwords: Subwords, linearization: str
    ) -> None:
        super().__init__(split, dictionary)
        self._subwords, self._linearize = subwords, LINEARIZATIONS[linearization]
        examples = (self[index] for index in range(len(self)))
        rows = [(len(e.spelled.ids), len(e.sentence or ()) + 1, e.spelled.cut) for e in examples]
        table = np.array(rows, dtype=np.int64).reshape(-1, 3)
        self._lengths, self._cut = table[:, :2], table[:, 2]
        self.sizes = self._lengths.max(1)

    def _is_cut(self, index: int) -> bool:
        return bool(self._cut[index] or self._lengths[index, 1] >= MOST_TOKENS)

    def __getitem__(self, index: int) -> SubwordExample:
        chance = random.Random(f"{self.epoch} {index}") if self.split.training else None
        return self._example(int(index), chance)

    def _example(self, index: int, chance: random.Random | None = None) -> SubwordExample:
        dictionary, subwords = self.dictionary, self._subwords
        source, target = self._ids(index)
        graph = decode_line(dictionary.tokens(source))
        text = dictionary.sentence(target or ())
        if chance and (fewer := thinned(graph, random.Random(index))) is not graph:
            graph = in_fixed_order(fewer).graph
        mentions = self._linearize(graph, text if chance else "")
        stand_ins = self._stand_ins(mentions, text, chance)
        sentence = None if target is None else subwords.encode(text, stand_ins)
        spelled = spell_mentions(mentions, stand_ins, subwords, dictionary)
        return SubwordExample(index, source, target, graph, mentions, stand_ins, spelled, sentence)

    def _stand_ins(
        self, mentions: list[Mention], text: str, chance: random.Random | None
    ) -> StandIns:
        practised, first = set(), 0
        if chance and chance.random() < _PRACTICE_RATE:
            names = {
                word for mention in mentions if mention.in_name for word in words_of(mention.text)
            }
            said = sorted(filter(str.isalnum, names.intersection(words_of(text))))
            practised = set(chance.sample(said, chance.randint(1, len(said)))) if said else set()
            first = int(chance.expovariate(1 / _MEAN_FIRST_STAND_IN))
        words = (word for mention in mentions for word in words_of(mention.text))
        chosen = (word for word in words if word in practised or self._subwords.lacks(word))
        return self._subwords.stand_ins(chosen, first)

    def collate(self, examples: Sequence[SubwordExample]) -> Batch:
        rows = [each.sentence for each in examples if each.sentence is not None]
        return teacher_forced(examples, pack_subwords([each.spelled for each in examples]), rows)

    def ordered_indices(self) -> Indices:
        """Both sides are padded, so a batch should be even on both."""
        indices = super().ordered_indices()
        sources, sentences = self._lengths[indices].T
        classes = (np.log(sentences) / _LENGTH_CLASS).astype(np.int64)
        # Up and down in turn, so that a batch which spans two classes has like sources.
        return indices[np.lexsort((np.where(classes % 2, -sources, sources), classes))]
