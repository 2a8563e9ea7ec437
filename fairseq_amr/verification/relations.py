"""The check of relations: who did what to whom, and what is negated, counted or described.

The parser is given the graph's nodes but none of its edges, and scores every possible edge from the
sentence alone. So the graph cannot talk it round.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from fairseq_amr.errors import ModelError
from fairseq_amr.faithful.pausing import give_way
from fairseq_amr.graph.draft import Traced
from fairseq_amr.graph.graph import Edge, Graph
from fairseq_amr.graph.inventory import FEATURE_ROLES
from fairseq_amr.grounding.report import Doubt
from fairseq_amr.systems.parser.biaffine.network import BiaffineParser
from fairseq_amr.systems.parser.biaffine.pairs import Sentence, forward_edge, sentence_batch
from fairseq_amr.systems.parser.biaffine.reading import Reading
from fairseq_amr.systems.parser.parsing import StoredParser
from fairseq_amr.verification.doubts import doubts_of, suspicion_of
from fairseq_amr.verification.placing import place
from fairseq_amr.verification.weighing import Challenge, challenges

_T = TypeVar("_T")

MOST_NODES = 200
_WORDS_IN_A_BATCH = 1_000
_PAIRS_IN_A_BATCH = 20_000  # of nodes


class Verdict(NamedTuple):
    doubted: tuple[Doubt, ...]  # the worst first, in the given graph's node numbers
    suspicion: float  # in nats, how far the worst edge is past its threshold; above 0 if doubted


class RelationCheck:
    def __init__(self, parser: StoredParser) -> None:
        if not isinstance(parser.network, BiaffineParser):
            raise ModelError(f"{parser.path}: only a biaffine_parser can check relations")
        self._network, self._device = parser.network, parser.device

    def __call__(self, graphs: Sequence[Graph], sentences: Sequence[str]) -> list[Verdict | None]:
        """Judge sentence i against canonical graph i, or give None if they are too large.

        Give it many pairs at once. A sentence that comes several times is read once.
        """
        stated = [_stated(graph) for graph in graphs]
        verdicts: list[Verdict | None] = [None] * len(graphs)
        for index, found in self.challenged([each.graph for each in stated], sentences):
            graph, origins = stated[index]
            doubted = (
                each._replace(source=origins[each.source], target=origins[each.target])
                for each in doubts_of(graph, found)
            )
            verdicts[index] = Verdict(tuple(doubted), suspicion_of(found))
        return verdicts

    def challenged(
        self, graphs: Sequence[Graph], sentences: Sequence[str]
    ) -> Iterator[tuple[int, list[Challenge]]]:
        """Yield the index of each pair that is not too large, with the challenges to its edges."""
        asked: dict[str, list[int]] = {}
        for index, (graph, sentence) in enumerate(zip(graphs, sentences, strict=True)):
            if len(graph.nodes) <= MOST_NODES:
                asked.setdefault(sentence, []).append(index)
        for texts in _groups(
            sorted(asked, key=len), lambda text: len(text) // 5 + 1, _WORDS_IN_A_BATCH
        ):
            give_way()
            read = {text: self._network.sentence(text) for text in texts}
            if read := {text: each for text, each in read.items() if not each.is_cut}:
                pairs = [(row, index) for row, text in enumerate(read) for index in asked[text]]
                yield from self._of_batch(list(read.values()), pairs, graphs)

    def _of_batch(
        self, sentences: list[Sentence], pairs: list[tuple[int, int]], graphs: Sequence[Graph]
    ) -> Iterator[tuple[int, list[Challenge]]]:
        """`pairs` has the row of a sentence and the index of a graph."""
        network = self._network
        reading = Reading(network, sentences, sentence_batch(sentences, self._device))
        own = reading.nodes()

        def size(pair: tuple[int, int]) -> int:
            return len(graphs[pair[1]].nodes) ** 2

        for group in _groups(sorted(pairs, key=size), size, _PAIRS_IN_A_BATCH):
            give_way()
            rows, indices = zip(*group, strict=True)
            edges = [self._forward_edges(graphs[index]) for index in indices]
            nodes = [
                place(graphs[index], forward, [t.text for t in sentences[row].tokens], own[row])
                for (row, index), forward in zip(group, edges, strict=True)
            ]
            for index, forward, scores in zip(
                indices, edges, reading.edges(nodes, rows), strict=True
            ):
                yield index, list(challenges(forward, scores, network.roles))

    def _forward_edges(self, graph: Graph) -> list[Edge]:
        edges = (edge for edge in graph.edges if edge.source != edge.target)
        return [forward_edge(edge, self._network.dictionary) for edge in edges]


def _stated(graph: Graph) -> Traced:
    """Drop the links and hints, which no word stands for."""
    unspoken = FEATURE_ROLES - {":mode"}
    edges = [edge for edge in graph.edges if edge.role not in unspoken]
    return Traced.renumbered(*Graph.renumbered(graph.nodes, edges))


def _groups(items: Sequence[_T], size: Callable[[_T], int], budget: int) -> Iterator[list[_T]]:
    """Group items of growing size, so that a group's number times its largest is in budget."""
    group: list[_T] = []
    for item in items:
        if group and (len(group) + 1) * size(item) > budget:
            yield group
            group = []
        group.append(item)
    if group:
        yield group
