"""For a pretrained model, which reads and says the subwords of its own tokenizer."""

from collections.abc import Iterator, Sequence
from typing import Any

from fairseq_amr.errors import AmrError
from fairseq_amr.faithful.system import Retries
from fairseq_amr.graph.draft import Traced
from fairseq_amr.graph.graph import Graph
from fairseq_amr.graph.inventory import HINTS
from fairseq_amr.graph.line import ROLE
from fairseq_amr.nn.constraints import SearchOptions, Steering
from fairseq_amr.nn.graph_batch import Batch
from fairseq_amr.systems.neural.driver import Driver, Said
from fairseq_amr.systems.neural.guide import Weights
from fairseq_amr.systems.neural.pairs import Pairs, Split
from fairseq_amr.systems.pretrained.batch import MOST_TOKENS
from fairseq_amr.systems.pretrained.guide import SubwordGuide
from fairseq_amr.systems.pretrained.pairs import SubwordPairs
from fairseq_amr.systems.pretrained.pruned_search import pruned_search

_MANY_OUTLINED_CLAUSES = 7  # a model that has read long sentences says several well in one
_SUBWORDS_TIMES_BEAM_IN_A_BATCH = 12_000


class PretrainedDriver(Driver):
    usual_limit = (2, 30)  # subwords said, by subwords and roles read
    # On dev, a retry mended one in ten of the sentences that only lacked a concept, and none of the
    # long ones with many faults.
    retries = Retries(slight_ignored=1.5, most_faults=3)

    def __init__(self, networks: Sequence[Any]) -> None:
        super().__init__(networks)
        if len({network.subwords.fingerprint for network in networks}) > 1:
            raise AmrError("these base models have different tokenizers, so they form no ensemble")
        if len({network.config.linearization for network in networks}) > 1:
            raise AmrError("these models have different linearizations, so they form no ensemble")
        self.vocabulary = networks[0].subwords
        self._linearization: str = networks[0].config.linearization
        if self._linearization == "outline":
            self.many_clauses = _MANY_OUTLINED_CLAUSES

    def pairs(self, split: Split) -> SubwordPairs:
        return SubwordPairs(split, self.dictionary, self.vocabulary, self._linearization)

    def knows(self, token: str) -> bool:
        """A model that reads roles as text can read any, but must have been taught the hints."""
        is_text = self._linearization != "marks" and token.startswith(ROLE) and token not in HINTS
        return is_text or super().knows(token)

    def readable(self, graph: Graph) -> Traced:
        if self._linearization == "marks":
            return super().readable(graph)
        known = (edge for edge in graph.edges if self.knows(edge.role))
        return Traced.renumbered(*Graph.renumbered(graph.nodes, known))

    def fits(self, graph: Graph) -> bool:
        # Each edge takes a position, so a huge graph need not be spelled to be refused.
        return len(graph.edges) < MOST_TOKENS and not self.readable_inputs([graph])[0].is_cut

    def search_pruned(
        self, graphs: Sequence[Graph], options: SearchOptions, most_graphs: int | None, device: str
    ) -> Iterator[tuple[int, Iterator[Said]]]:
        """Yield each graph's index with its sentences, best first. The search must be steered."""
        pairs = self.readable_inputs(graphs)
        budget = _SUBWORDS_TIMES_BEAM_IN_A_BATCH // options.beam
        for indices in _unpadded_batches(pairs, budget, most_graphs):
            found = self.search(pairs.batch(indices, device), options, pruned_search)
            yield from zip(indices, found, strict=True)

    def _guide(self, batch: Batch, weights: Weights, size: int) -> Steering:
        return SubwordGuide(self.vocabulary, self.dictionary, weights, batch.examples)

    def _spelled(self, ids: list[int], batch: Batch, graph: int) -> Said:
        example = batch.examples[graph]
        text = self.vocabulary.decode(ids, example.stand_ins)
        words = self.dictionary.settings.split_sentence(text, example.graph)
        return self._said(self.dictionary.encode_tokens(words))


def _unpadded_batches(pairs: Pairs, budget: int, most_pairs: int | None) -> Iterator[list[int]]:
    """Group pairs of like size, so that the sum of each group's sizes is in budget."""
    group: list[int] = []
    for index in pairs.ordered_indices().tolist():
        if group and (len(group) == most_pairs or pairs.sizes[[*group, index]].sum() > budget):
            yield group
            group = []
        group.append(index)
    if group:
        yield group
