"""Stands between the dictionary's ids and a network, which has batches and ids of its own."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import torch
from torch import Tensor

from fairseq_amr.corpus.penman_entries import single_entry
from fairseq_amr.errors import AmrError
from fairseq_amr.faithful.in_parts import MANY_CLAUSES
from fairseq_amr.faithful.rewording import reworded
from fairseq_amr.faithful.system import Proposal
from fairseq_amr.graph.draft import Traced
from fairseq_amr.graph.graph import Graph
from fairseq_amr.graph.inventory import DATE_ROLES
from fairseq_amr.graph.line import ROLE, encode_line
from fairseq_amr.graph.roles import uninverted
from fairseq_amr.nn.beam_search import beam_search, mean_probability
from fairseq_amr.nn.beams import Finished, usual_margin
from fairseq_amr.nn.constraints import PENALTY, Constraints, SearchOptions, Steering
from fairseq_amr.nn.graph_batch import Batch
from fairseq_amr.systems.neural.guide import Weights
from fairseq_amr.systems.neural.pairs import Pairs, Split
from fairseq_amr.tokens.dictionary import EOS, PAD, GraphDictionary

# Our `beam_search`, or one of fairseq's searches.
Engine = Callable[[Sequence[Any], Batch, SearchOptions, Constraints], list[list[Finished]]]


@dataclass(frozen=True, kw_only=True)
class Said(Proposal):
    tokens: list[int]  # the dictionary's ids, ending with `</s>`
    scores: Sequence[float] = ()  # of each of the network's steps, if the search keeps them
    ids: Sequence[int] = ()  # the network's own, of each step


class Driver(ABC):
    """Drives one network, or an ensemble. A network names its driver's class."""

    needs_links: ClassVar[bool] = False  # whether it learns from alignments
    parses: ClassVar[bool] = False  # whether it reads sentences and says graphs
    unsupported: ClassVar[tuple[str, ...]] = ()  # of fairseq's flags for a search
    many_clauses = MANY_CLAUSES
    usual_limit: tuple[float, float]  # a and b of `a * nodes + b` steps

    def __init__(self, networks: Sequence[Any]) -> None:
        if len({network.driver_type for network in networks}) > 1:
            raise AmrError("these systems say different tokens, and cannot form an ensemble")
        self.networks = networks
        self.dictionary: GraphDictionary = networks[0].dictionary
        self.vocabulary: Any = self.dictionary  # of the network's ids

    @abstractmethod
    def pairs(self, split: Split) -> Pairs: ...

    def inputs(self, sources: Sequence[Any]) -> Pairs:
        """Make pairs of sources alone."""
        return self.pairs(Split(graphs=sources))

    def source(self, line: str) -> list[int]:
        """Binarize what a user has typed. Raises InputError."""
        return self.dictionary.encode_graph(single_entry(line, "<input>").parse().graph)

    def readable(self, graph: Graph) -> Traced:
        """Reword a graph, whose labels are as the model sees them, to the roles that it knows."""
        settings = self.dictionary.settings
        plain = reworded(graph, self.knows, copies_literals=settings.copies_literals)
        return plain.then(settings.relabelled)

    def readable_inputs(self, graphs: Sequence[Graph]) -> Pairs:
        lines = (encode_line(self.readable(graph).graph) for graph in graphs)
        return self.inputs([self.dictionary.encode_tokens(line) for line in lines])

    def knows(self, token: str) -> bool:
        """Tell whether the model has learned a role or a constant."""
        settings = self.dictionary.settings
        if settings.anonymize and token in DATE_ROLES:  # they go into a placeholder
            return True
        if not token.startswith(ROLE):
            return self.dictionary.has_learned(token)
        forward = uninverted(token) if settings.normalize_inverses else None
        return self.dictionary.role_id(forward or token) > 0

    def fits(self, graph: Graph) -> bool:
        """Tell whether the model can read all of a graph, whose labels are as it sees them."""
        return True

    def margin(self, beam: int) -> float:
        """Tell how far behind a hypothesis may fall, in a steered search for one sentence."""
        gains = all(network.decoder.skips_rows for network in self.networks)
        return usual_margin(beam) if gains else math.inf

    def derivation(self, said: Any) -> dict[str, Any]:
        """Tell how a proposal came about, for `Hypothesis.derivation`."""
        return {}

    @torch.inference_mode()
    def search(
        self, batch: Batch, options: SearchOptions, engine: Engine = beam_search
    ) -> list[Iterator[Said]]:
        """Give each graph's sentences, best first. Each is spelled only when it is asked for."""
        options = replace(options, beam=min(options.beam, self.vocabulary.num_words - 1))
        a, b = options.limit or self.usual_limit
        nodes = (batch.source["copy_ids"] != PAD).sum(1)
        constraints = self._constraints(batch, (a * nodes + b).long(), options)
        if options.steering:
            weights = Weights().times(options.steering)
            constraints.guide = self._guide(batch, weights, constraints.size)
        found = engine(self.networks, batch, options, constraints)
        # Divided by the length, the guide's rewards would favour short sentences.
        earnings = constraints.guide.earnings if constraints.guide else [0.0] * len(found)

        def sentences(graph: int) -> Iterator[Said]:
            def score(each: Finished) -> float:
                return (each.total - earnings[graph]) / len(each.ids) ** options.lenpen

            ranked, seen = sorted(found[graph], key=score, reverse=True), set()
            for each in [each for each in ranked if each.total > PENALTY / 2] or ranked[:1]:
                said = self._spelled(each.ids, batch, graph)
                if options.samples or tuple(said.tokens) not in seen:
                    seen.add(tuple(said.tokens))
                    limited = constraints.reached_limit(graph, each.ids)
                    yield replace(
                        said,
                        score=score(each),
                        scores=each.scores,
                        ids=each.ids,
                        reached_limit=limited,
                    )

        return list(map(sentences, range(len(found))))

    def words_of(self, said: Said, batch: Batch) -> list[str]:
        """Give the text of each step, for a batch of the sentence's graph. An action has none."""
        words = self.vocabulary.num_words + batch.source["num_slots"]
        texts = {n: self._spelled([n, EOS], batch, 0).sentence for n in set(said.ids) if n < words}
        return [texts.get(each, "") for each in said.ids]

    @torch.inference_mode()
    def score_references(self, batch: Batch) -> list[Said]:
        """A word that the model cannot say has the probability 0."""
        assert batch.target is not None
        each = [network.score(batch.source, batch.previous) for network in self.networks]
        lprobs = mean_probability([scores.log_softmax(2) for scores in each])
        found = lprobs.gather(2, batch.target[..., None])[..., 0]
        results = []
        for example, ids, row in zip(batch.examples, batch.target, found, strict=True):
            scores = row.masked_fill(self._unsayable(example, ids), -torch.inf)[ids != PAD]
            said = self._said(example.target)
            results.append(replace(said, score=scores.mean().item(), scores=scores.tolist()))
        return results

    def _constraints(self, batch: Batch, limits: Tensor, options: SearchOptions) -> Constraints:
        words = self.vocabulary.num_words + batch.source["num_slots"]
        return Constraints(self.vocabulary, words, limits, options)

    def _guide(self, batch: Batch, weights: Weights, size: int) -> Steering:
        raise NotImplementedError

    def _spelled(self, ids: list[int], batch: Batch, graph: int) -> Said:
        """Turn the network's ids for one graph of a batch into the dictionary's."""
        raise NotImplementedError

    def _unsayable(self, example: Any, ids: Tensor) -> Tensor:
        return ids == self.vocabulary.unk_id

    def _said(self, tokens: list[int]) -> Said:
        return Said(sentence=self.dictionary.sentence(tokens), tokens=tokens, length=len(tokens))
