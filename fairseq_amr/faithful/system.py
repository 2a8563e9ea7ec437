"""What a system is to the search above it: something that proposes scored sentences for graphs."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any, ClassVar, NamedTuple

from fairseq_amr.faithful.faults import Faults, Judge
from fairseq_amr.faithful.in_parts import MANY_CLAUSES
from fairseq_amr.graph.draft import Traced
from fairseq_amr.graph.graph import Graph
from fairseq_amr.grounding.report import Report

_NBEST_FOR_A_PARAPHRASE, _LONGEST_NBEST = 10, 50


class Request(NamedTuple):
    nbest: int = 1
    beam: int | None = None  # None is the system's own
    batch_size: int | None = None
    faithful: bool = True
    paraphrases: int = 0  # if not 0, up to so many different wordings take the place of the n-best
    seed: int = 0  # of the paraphrases


class Attempt(NamedTuple):
    """How hard a system should try."""

    widening: int = 1  # times its beam
    steering: float = 0.0  # toward the graph's content, if it can steer; 1 is the usual strength


class Retries(NamedTuple):
    """Which faults are worth another attempt. Slight ones are counted by their weights."""

    slight_ignored: float = 0.5  # a small graph is tried again for more, or for a grave one
    most_faults: float = math.inf  # a large one for a grave one, among no more than so many


class Costs(NamedTuple):
    """What each kind of fault takes off a system's score. The last two are shared by its length."""

    grave: float
    slight: float
    doubt: float


@dataclass(frozen=True, kw_only=True)
class Proposal:
    """A system may subclass it, to remember how the sentence came about."""

    sentence: str
    score: float = 0.0  # higher is better
    length: int = 1  # of a score that is a mean over tokens
    reached_limit: bool = False
    # The search fills in the rest.
    faults: Faults | None = None
    part: Traced | None = None
    report: Report = field(default_factory=Report)


class System(ABC):
    costs: ClassVar[Costs]
    attempts: ClassVar[Sequence[Attempt]]  # of a faithful search, while a sentence has faults
    canonical: bool  # it was trained on canonical graphs, or is meant to get them
    full_stop = "."
    many_clauses = MANY_CLAUSES  # from so many on, each clause gets a sentence of its own
    retries = Retries()

    @abstractmethod
    def propose(
        self, graphs: Sequence[Graph], request: Request, attempt: Attempt
    ) -> Iterator[tuple[int, Iterable[Proposal]]]:
        """Yield each graph's index with its sentences, best first. Graphs are `as_seen`."""

    @abstractmethod
    def combined(self, parts: Sequence[Any]) -> tuple[float, dict[str, Any]]:
        """Give the score of its proposals in a row, and their derivation as JSON values."""

    def alternatives(
        self, graph: Graph, best: Proposal, request: Request, chance: Random
    ) -> Iterable[Proposal]:
        """Propose other sentences than the best, for paraphrases. By default, a long n-best list.

        They may depend on the graph and on `chance`, but not on any other graph.
        """
        nbest = min(_NBEST_FOR_A_PARAPHRASE * request.paraphrases, _LONGEST_NBEST)
        ((_, found),) = self.propose([graph], request._replace(nbest=nbest), Attempt())
        return found

    def shortfall(self, proposal: Proposal, best: Proposal) -> float:
        """Tell how far a score is behind the best. Above 1, it is too far for a paraphrase."""
        return 0.0

    def judged(self, proposal: Proposal, graph: Graph, judge: Judge) -> Proposal:
        """Mend any hint that a sentence breaks, find its faults, and charge for them."""
        sentence, faults = judge.mend(proposal.sentence)
        if sentence != proposal.sentence:
            proposal = self.respelled(proposal, graph, sentence)
        faults = faults._replace(grave=faults.grave + proposal.reached_limit + (not sentence))
        costs = self.costs
        shared = (costs.slight * faults.slight + costs.doubt * faults.doubts) / proposal.length
        score = proposal.score - costs.grave * faults.grave - shared
        return replace(proposal, score=score, faults=faults)

    def respelled(self, proposal: Proposal, graph: Graph, sentence: str) -> Proposal:
        """Give a proposal the sentence that rules have mended."""
        return replace(proposal, sentence=sentence)

    def as_seen(self, graph: Graph) -> Graph:
        """Give a graph the labels that the system reads."""
        return graph

    def fits(self, graph: Graph) -> bool:
        """Tell whether the system can read all of a graph."""
        return True

    def insistence(self, concept: str) -> float:
        """Weigh a missing concept, from 0 for one that training seldom said to 1."""
        return 1.0

    def unknown_roles(self, graph: Graph) -> tuple[str, ...]:
        return ()
