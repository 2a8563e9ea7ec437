"""The one search above all systems: ask for sentences, rank them by their faults, and ask again.

A graph whose best sentence has a fault gets the system's next attempt, and after that is tried in
smaller parts. No word is ever added to a finished sentence. A plain search takes what it is given.
"""

from bisect import insort
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from fairseq_amr.faithful.faults import Judge
from fairseq_amr.faithful.in_parts import InParts, plan
from fairseq_amr.faithful.system import Attempt, Proposal, Request, System
from fairseq_amr.graph.draft import Traced
from fairseq_amr.graph.graph import Graph
from fairseq_amr.grounding.report import report_on

# For a grave fault and for a slight one. A larger graph is slow, and nearly always has one.
_MOST_NODES_RETRIED, _MOST_FOR_A_SLIGHT_FAULT = 300, 25

Ranking = list[Proposal]  # best first
Wording = list[Proposal]  # one for each part of a graph


class SentenceSearch:
    def __init__(self, system: System, request: Request) -> None:
        self._system, self._request = system, request

    def plan(self, graph: Traced) -> list[Traced]:
        """Make the parts that a graph is said in. Raises InputError if one cannot fit the model."""
        return plan(graph, self._system.fits, freely=self._request.faithful)

    def __call__(self, plans: Sequence[list[Traced]]) -> Iterator[tuple[int, list[Wording]]]:
        """Yield each graph's index with its wordings, best first, as soon as it is done.

        They have the best sentence of each part, and differ in the last.
        """
        for index, (*opening, endings) in InParts(self._reported, self._count_faults)(plans):
            yield index, [[*(best for best, *_ in opening), last] for last in endings]

    def _reported(self, parts: Sequence[Traced]) -> Iterator[tuple[int, Ranking]]:
        graphs = [self._system.as_seen(part.graph) for part in parts]
        for index, found in (self._faithful if self._request.faithful else self._plain)(graphs):
            graph, origins = part = parts[index]
            reports = (report_on(graph, each.sentence, origins) for each in found)
            yield (
                index,
                [replace(p, part=part, report=r) for p, r in zip(found, reports, strict=True)],
            )

    def _count_faults(self, found: Ranking) -> int:
        report = found[0].report
        return len(report.unsaid) + len(report.added) if self._request.faithful else 0

    def _plain(self, graphs: list[Graph]) -> Iterator[tuple[int, Ranking]]:
        for index, found in self._system.propose(graphs, self._request, Attempt()):
            yield index, list(islice(found, self._request.nbest))

    def _faithful(self, graphs: list[Graph]) -> Iterator[tuple[int, Ranking]]:
        system = self._system
        pending: dict[int, Ranking] = {index: [] for index in range(len(graphs))}
        judges: dict[int, Judge] = {}  # of the graphs that are tried again
        for attempt in system.attempts:
            indices = list(pending)
            for place, found in system.propose(
                [graphs[n] for n in indices], self._request, attempt
            ):
                index = indices[place]
                judge = judges.pop(index, None) or Judge(graphs[index], system.insistence)
                pending[index] = ranking = self._ranked(pending[index], found, judge)
                if attempt is system.attempts[-1] or not _deserves_retry(graphs[index], ranking[0]):
                    yield index, pending.pop(index)
                else:
                    judges[index] = judge
            if not pending:
                break

    def _ranked(self, old: Ranking, new: Iterable[Proposal], judge: Judge) -> Ranking:
        """Merge the best of both, which are in order. Only `old` has been judged."""
        best, wanted, costs = list(old), self._request.nbest, self._system.costs
        for each in new:
            if len(best) >= wanted and best[wanted - 1].score >= each.score:
                break  # judging is slow, and can only lower a score
            if all(each.sentence != other.sentence for other in best):
                faults = judge(each.sentence)
                faults = faults._replace(
                    grave=faults.grave + each.reached_limit + (not each.sentence)
                )
                shared = (costs.slight * faults.slight + costs.doubt * faults.doubts) / each.length
                score = each.score - costs.grave * faults.grave - shared
                insort(
                    best, replace(each, score=score, faults=faults), key=lambda each: -each.score
                )
        return best[:wanted]


def _deserves_retry(graph: Graph, best: Proposal) -> bool:
    assert best.faults is not None
    if best.faults.grave:
        return len(graph.nodes) <= _MOST_NODES_RETRIED
    return best.faults.slight > 0.5 and len(graph.nodes) <= _MOST_FOR_A_SLIGHT_FAULT
