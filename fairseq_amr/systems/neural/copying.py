"""The pairs and the driver of networks that learn the dictionary's words, and copy the others."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from torch import Tensor

from fairseq_amr.graph.graph import Graph
from fairseq_amr.graph.hints import TENSE
from fairseq_amr.nn.constraints import Steering
from fairseq_amr.nn.graph_batch import Batch, IndexedGraph, pack
from fairseq_amr.systems.neural.demands import word_classes
from fairseq_amr.systems.neural.driver import Driver, Said
from fairseq_amr.systems.neural.guide import Guide, Weights
from fairseq_amr.systems.neural.pairs import Example, Pairs, Split, teacher_forced
from fairseq_amr.tokens.anonymization.restoration import restore
from fairseq_amr.tokens.anonymization.spans import masked
from fairseq_amr.tokens.dictionary import GraphDictionary

_WORDS_PER_NODE, _SPARE_WORDS = 4, 20
_PIECES_PER_WORD = 2
_MOST_NODES_RELATED = 2_000  # whose tables of kinship take half a gigabyte


@dataclass(frozen=True)
class GraphExample(Example):
    graph: IndexedGraph
    steps: list[Any] | None  # what the decoder does before `</s>`


class GraphPairs(Pairs):
    """In training, a graph with hints loses other ones in each epoch."""

    def __init__(self, split: Split, dictionary: GraphDictionary, *, copies: bool = True) -> None:
        """Without `copies`, the targets hold no copy slots."""
        super().__init__(split, dictionary)
        self._copies = copies
        has_hints = TENSE in dictionary and dictionary.settings.canonical
        self._thins = has_hints and split.training and split.links is None

    def __getitem__(self, index: int) -> Any:
        if not self._thins:
            return super().__getitem__(index)
        return self._example(int(index), Random(f"{self.epoch} {index}"))

    def collate(self, examples: Sequence[GraphExample]) -> Batch:
        graphs = pack([example.graph for example in examples])
        rows = [example.steps for example in examples if example.steps is not None]
        return teacher_forced(examples, graphs, [self._encoded(row, graphs) for row in rows])

    def _example(self, index: int, chance: Random | None = None) -> GraphExample:
        source, target = self._ids(index)
        graph = IndexedGraph(source, self.dictionary, chance)
        words = None if target is None else _words_of(target, self.dictionary)
        steps = None if words is None else self._steps_of(index, graph, words)
        return GraphExample(index, source, target, graph, steps)

    def _steps_of(self, index: int, graph: IndexedGraph, words: list[str]) -> list[Any] | None:
        slots = graph.slot_ids if self._copies else {}
        ids = ([slots[word]] if word in slots else self.dictionary.word_ids(word) for word in words)
        return [each for word in ids for each in word]

    def _encoded(self, steps: list[Any], graphs: Any) -> list[int]:
        return steps


class CopyingDriver(Driver):
    def __init__(self, networks: Sequence[Any]) -> None:
        super().__init__(networks)
        stretch = _PIECES_PER_WORD if self.dictionary.pieces else 1
        self.usual_limit = (stretch * _WORDS_PER_NODE, stretch * _SPARE_WORDS)

    def pairs(self, split: Split) -> GraphPairs:
        return GraphPairs(split, self.dictionary, copies=self.networks[0].copies)

    def fits(self, graph: Graph) -> bool:
        is_quadratic = any(network.config.global_layers for network in self.networks)
        return not is_quadratic or len(graph.nodes) <= _MOST_NODES_RELATED

    def _guide(self, batch: Batch, weights: Weights, size: int) -> Steering:
        graphs, classes = batch.source, word_classes(self.dictionary)
        return Guide(classes, weights, graphs["written"], graphs["copy_ids"], size)

    def _spelled(self, ids: list[int], batch: Batch, graph: int) -> Said:
        return self._said(self._tokens(ids, batch.examples[graph].graph))

    def _tokens(self, ids: list[int], graph: IndexedGraph) -> list[int]:
        """Spell out the copy slots, and put names, dates and quantities back."""
        dictionary, slots = self.dictionary, list(graph.slot_ids)
        first = dictionary.num_words
        tokens = [
            x for i in ids for x in ([i] if i < first else dictionary.spell(slots[i - first]))
        ]
        if not dictionary.settings.anonymize:
            return tokens
        tables, lowercase = (graph.values, dictionary.wordings), dictionary.settings.lowercase
        restored = (
            restore(word, *tables, lowercase=lowercase) for word in dictionary.tokens(tokens)
        )
        return dictionary.encode_tokens(word for words in restored for word in words)

    def _unsayable(self, example: GraphExample, ids: Tensor) -> Tensor:
        unknown = super()._unsayable(example, ids)
        if self.networks[0].copying == "unk" and unknown.any():  # then each word has one id
            words = _words_of(example.target or [], self.dictionary)
            unknown[[n for n, word in enumerate(words) if word in example.graph.slot_ids]] = False
        return unknown


def _words_of(sentence: list[int], dictionary: GraphDictionary) -> list[str]:
    words = dictionary.tokens(sentence)
    return masked(words) if dictionary.settings.anonymize else words
