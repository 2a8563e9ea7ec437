"""What is asked for each graph, and the work on one window of graphs."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

from fairseq_amr.corpus.entry import RawEntry
from fairseq_amr.errors import InputError
from fairseq_amr.faithful.pausing import give_way
from fairseq_amr.faithful.search import SentenceSearch
from fairseq_amr.faithful.system import Request, System
from fairseq_amr.faithful.verified import Verifier
from fairseq_amr.generating.hypothesis import Outcome, hypothesis_of
from fairseq_amr.graph.canonical import canonical
from fairseq_amr.graph.draft import Traced
from fairseq_amr.graph.graph import Graph
from fairseq_amr.graph.hints import TENSE, with_tense
from fairseq_amr.graph.inventory import HINTS
from fairseq_amr.limits import MAX_BEAM, MAX_PARAPHRASES, MAX_SEED


class Searcher(Protocol):
    """The parts of a `Model` that a job uses, which are hidden from its users."""

    _system: System
    _verify: Verifier | None


@dataclass(frozen=True)
class Job:
    """What is asked for each graph. It is called with a window of them, here or in a worker."""

    request: Request
    tense: str | None = None

    @classmethod
    def checked(cls, request: Request, tense: str | None, paraphrases: int | None) -> Job:
        """Raises ValueError if an argument is out of range, or contradicts another."""
        check_range("nbest", request.nbest, 1, MAX_BEAM)
        check_range("beam", request.beam, 1, MAX_BEAM)
        check_range("batch_size", request.batch_size, 1)
        check_range("paraphrases", paraphrases, 1, MAX_PARAPHRASES)
        check_range("seed", request.seed, 0, MAX_SEED)
        if tense not in (None, *HINTS[TENSE]):
            raise ValueError(f"tense must be one of {', '.join(HINTS[TENSE])}, not {tense!r}")
        if paraphrases and not request.faithful:
            raise ValueError("paraphrases need the faithful search, and not the plain one")
        if paraphrases and request.nbest > 1:
            raise ValueError("ask for paraphrases or for nbest, but not for both")
        return cls(request._replace(paraphrases=paraphrases or 0), tense)

    def __call__(self, model: Searcher, window: list[RawEntry]) -> Iterator[tuple[int, Outcome]]:
        """Yield each entry's index with its outcome, as soon as it is done."""
        system = model._system
        search = SentenceSearch(system, self.request, model._verify)
        plans, readable = [], []
        for index, raw in enumerate(window):
            give_way()
            try:
                entry = raw.parse()
                with entry.blamed():
                    plans.append(search.plan(self._prepared(entry.graph, system)))
            except InputError as error:
                yield index, Outcome(error=error)
            else:
                readable.append((index, entry.warnings))
        for place, wordings in search(plans):
            index, remarks = readable[place]
            found = [hypothesis_of(parts, system) for parts in wordings]
            if self.request.paraphrases:
                found = [each for each in found if each.report.faithful]
            yield index, Outcome(found, remarks)

    def _prepared(self, graph: Graph, system: System) -> Traced:
        traced = canonical(graph) if system.canonical else Traced.of(graph)
        return traced.through(with_tense(traced.graph, self.tense)) if self.tense else traced


def check_range(name: str, value: int | None, least: int, most: int | None = None) -> None:
    """Raise ValueError for an argument that is given and out of range."""
    if value is not None and (value < least or (most is not None and value > most)):
        bounds = f"at least {least}" if most is None else f"from {least} to {most}"
        raise ValueError(f"{name} must be {bounds}, not {value}")
