"""A cache-transition run as one sequence of ids, which is all that fairseq can search over.

    push  word word  push  push  word  </s>

The id of a push names a concept and a slot, and comes after those of the batch's copy slots. It
also stands for the end of the phrase before it, and for the pops that follow from it.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from fairseq_amr.nn.graph_batch import GraphBatch, IndexedGraph
from fairseq_amr.systems.cache_transition.generation import Choice, oracle_choices
from fairseq_amr.systems.cache_transition.phrases import cut
from fairseq_amr.systems.cache_transition.transitions import neighbours_in
from fairseq_amr.tokens.dictionary import GraphDictionary


class PushIds(NamedTuple):
    """
    >>> ids = PushIds(first=100, cache_size=4)
    >>> ids.encode([Choice(node=2, slot=1), 7]), ids.choice(109)
    ([109, 7], Choice(node=2, slot=1))
    """

    first: int
    cache_size: int

    @classmethod
    def of_batch(
        cls, graphs: GraphBatch, dictionary: GraphDictionary, cache_size: int
    ) -> "PushIds":
        return cls(dictionary.num_words + graphs["num_slots"], cache_size)

    def encode(self, steps: Iterable[int | Choice]) -> list[int]:
        first, size = self
        return [s if isinstance(s, int) else first + s.node * size + s.slot for s in steps]

    def choice(self, index: int) -> Choice:
        return Choice(*divmod(index - self.first, self.cache_size))


def oracle_steps(
    indexed: IndexedGraph, words: Sequence[str], links: Iterable[tuple[int, int]], cache_size: int
) -> list[int | Choice]:
    """The oracle's pushes, each followed by the ids of its phrase."""
    phrases = cut(indexed.graph, links, len(words))
    order = [phrase.node for phrase in phrases]
    choices = oracle_choices(neighbours_in(indexed.graph), order, cache_size)
    steps: list[int | Choice] = []
    for choice, (node, start, end) in zip(choices, phrases, strict=True):
        steps += [choice, *(i for word in words[start:end] for i in indexed.word_ids(word, node))]
    return steps
