"""Networks as a system that proposes sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any, Protocol, runtime_checkable

from fairseq_amr.errors import ModelError
from fairseq_amr.faithful.rewording import unknown_roles
from fairseq_amr.faithful.system import Attempt, Costs, Proposal, Request, Retries, System
from fairseq_amr.graph.graph import Graph
from fairseq_amr.nn.beam_search import beam_search
from fairseq_amr.nn.constraints import SearchOptions
from fairseq_amr.systems.neural.detours import detours
from fairseq_amr.systems.neural.driver import Driver, Engine, Said
from fairseq_amr.systems.neural.storage import read_members

_NODES_TIMES_BEAM_IN_A_BATCH = 12_000
_WIDEST_RETRY = 32
_DETOURS_FOR_A_PARAPHRASE, _MOST_DETOURS = 2, 20
_MARGIN, _MARGIN_A_TOKEN = 3.0, 0.1  # in nats, that a paraphrase may be behind the best sentence


@runtime_checkable
class Frugal(Protocol):
    """A driver whose model is so large that its faithful search must spare it."""

    retries: Retries

    def search_pruned(
        self, graphs: Sequence[Graph], options: SearchOptions, most_graphs: int | None, device: str
    ) -> Iterator[tuple[int, Iterator[Said]]]: ...


class NeuralSystem(System):
    # A score is a mean over tokens, and rarely below -3. The other two costs are in nats.
    costs = Costs(grave=10.0, slight=6.0, doubt=2.0)
    attempts = (Attempt(widening=1, steering=1.0), Attempt(widening=2, steering=4.0))

    def __init__(
        self, driver: Driver, options: SearchOptions, device: str, engine: Engine = beam_search
    ) -> None:
        self.driver, self._options, self._device, self._engine = driver, options, device, engine
        self._settings = driver.dictionary.settings
        self.canonical, self.many_clauses = self._settings.canonical, driver.many_clauses
        self.full_stop = " ." if self._settings.lowercase else "."
        if isinstance(driver, Frugal):
            self.retries = driver.retries

    @classmethod
    def load(cls, path: Path, device: str | None) -> "NeuralSystem":
        members = read_members(path)
        kind, search = members[0].kind, members[0].search
        if kind.driver_type.parses:
            raise ModelError(
                f"{path}: is a parser, for `fairseq-amr parse`; it writes no sentences"
            )
        networks = [member.build() for member in members]
        for network in networks:
            device = network.prepare_for_search(device)
        options = SearchOptions(beam=search.beam, lenpen=search.lenpen)
        return cls(kind.driver_type(networks), options, str(device))

    def as_seen(self, graph: Graph) -> Graph:
        return self._settings.relabelled(graph).graph

    def fits(self, graph: Graph) -> bool:
        return self.driver.fits(self.as_seen(graph))

    def insistence(self, concept: str) -> float:
        return self.driver.dictionary.insistence(concept)

    def unknown_roles(self, graph: Graph) -> tuple[str, ...]:
        return unknown_roles(self.as_seen(graph), self.driver.knows)

    def propose(
        self, graphs: Sequence[Graph], request: Request, attempt: Attempt
    ) -> Iterator[tuple[int, Iterator[Proposal]]]:
        beam = max(request.beam or self._options.beam, request.nbest)
        beam = max(min(beam * attempt.widening, _WIDEST_RETRY), beam)
        options = replace(self._options, beam=beam, steering=attempt.steering)
        # A pruned search finds the best sentence, but too few runners-up for an n-best list.
        may_prune = attempt.steering and request.nbest == 1 and self._engine is beam_search
        if may_prune and isinstance(self.driver, Frugal):
            yield from self.driver.search_pruned(graphs, options, request.batch_size, self._device)
            return
        pairs = self.driver.readable_inputs(graphs)
        if attempt is self.attempts[0] and request.nbest == 1:  # a retry wants every rival
            options = replace(options, margin=self.driver.margin(beam))
        for indices in pairs.batches(_NODES_TIMES_BEAM_IN_A_BATCH // beam, request.batch_size):
            found = self.driver.search(pairs.batch(indices, self._device), options, self._engine)
            yield from zip(indices, found, strict=True)

    def alternatives(
        self, graph: Graph, best: Proposal, request: Request, chance: Random
    ) -> Iterator[Proposal]:
        """Search once for each of some detours round the best sentence, apart from other graphs."""
        assert isinstance(best, Said)
        beam = request.beam or self._options.beam
        count = min(_DETOURS_FOR_A_PARAPHRASE * request.paraphrases, _MOST_DETOURS)
        pairs = self.driver.readable_inputs([graph])
        texts = self.driver.words_of(best, pairs.batch([0], self._device))
        chosen = detours(texts, best.ids, count, chance)
        size = max(_NODES_TIMES_BEAM_IN_A_BATCH // (beam * len(graph.nodes)), 1)
        for start in range(0, len(chosen), size):
            some = tuple(chosen[start : start + size])
            options = replace(self._options, beam=beam, steering=1.0, detours=some)
            batch = pairs.batch([0] * len(some), self._device)
            for found in self.driver.search(batch, options, self._engine):
                yield from found

    def shortfall(self, proposal: Proposal, best: Proposal) -> float:
        # A mean over tokens would forgive a long sentence, and a sum a short one.
        behind = (best.score - proposal.score) * best.length
        in_all = best.score * best.length - proposal.score * proposal.length
        return max(behind, in_all) / (_MARGIN + _MARGIN_A_TOKEN * best.length)

    def respelled(self, proposal: Proposal, graph: Graph, sentence: str) -> Proposal:
        assert isinstance(proposal, Said)
        words = self._settings.split_sentence(sentence, graph)
        return replace(
            proposal, sentence=sentence, tokens=self.driver.dictionary.encode_tokens(words)
        )

    def combined(self, parts: Sequence[Proposal]) -> tuple[float, dict[str, Any]]:
        derivation: dict[str, Any] = {}
        for each in parts:
            own = self.driver.derivation(each)
            derivation = {key: derivation.get(key, []) + steps for key, steps in own.items()}
        return fmean(each.score for each in parts), derivation
