"""The one search above all systems: ask for sentences, rank them by their faults, and ask again.

A graph whose best sentence has a fault gets the system's next attempt, and after that is tried in
smaller parts. Rules change a finished sentence only where it breaks a hint of tense or number.
Given a check of relations, it ranks by that too. A plain search takes what it is given.
"""

from bisect import insort
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from fairseq_amr.faithful.faults import Judge
from fairseq_amr.faithful.in_parts import InParts, plan, size_of
from fairseq_amr.faithful.paraphrases import combinations, paraphrases
from fairseq_amr.faithful.pausing import give_way
from fairseq_amr.faithful.system import Attempt, Proposal, Request, Retries, System
from fairseq_amr.faithful.verified import CANDIDATES, Verifier, reranked
from fairseq_amr.graph.draft import Traced
from fairseq_amr.graph.graph import Graph
from fairseq_amr.grounding.report import report_on

# For a grave fault and for a slight one. A larger graph is slow, and nearly always has one.
_MOST_NODES_RETRIED, _MOST_FOR_A_SLIGHT_FAULT = 300, 25
_DOUBTED_EDGE = 0.5  # of the cost of a missing concept, since that check is less sure

Ranking = list[Proposal]  # best first
Wording = list[Proposal]  # one for each part of a graph


class SentenceSearch:
    def __init__(self, system: System, request: Request, verify: Verifier | None = None) -> None:
        self._system, self._request, self._verify = system, request, verify

    def plan(self, graph: Traced) -> list[Traced]:
        """Make the parts that a graph is said in. Raises InputError if one cannot fit the model."""
        system, freely = self._system, self._request.faithful
        return plan(graph, system.fits, freely=freely, many_clauses=system.many_clauses)

    def __call__(self, plans: Sequence[list[Traced]]) -> Iterator[tuple[int, list[Wording]]]:
        """Yield each graph's index with its wordings, best first, as soon as it is done.

        Those of an n-best list have the best sentence of each part, and differ in the last.
        Paraphrases differ in every part, and only the first of them may fail the check.
        """
        for index, rankings in InParts(self._reported, self._count_faults)(plans):
            if self._request.paraphrases and self._request.faithful:
                parts = [self._paraphrases(best) for best, *_ in rankings]
                yield index, combinations(parts, self._request.paraphrases)
            else:
                *opening, endings = rankings
                yield index, [[*(best for best, *_ in opening), last] for last in endings]

    def _paraphrases(self, best: Proposal) -> Ranking:
        assert best.part is not None
        graph = self._system.as_seen(best.part.graph)
        if size_of(graph) > _MOST_NODES_RETRIED:
            return [best]
        _, *others = paraphrases(self._system, graph, best, self._request)
        others = self._checked([replace(each, part=best.part) for each in others])
        return [best, *(each for each in others if each.report.faithful or not self._verify)]

    def _reported(self, parts: Sequence[Traced]) -> Iterator[tuple[int, Ranking]]:
        graphs = [self._system.as_seen(part.graph) for part in parts]
        faithful = self._request.faithful
        rankings = (
            (index, [replace(each, part=parts[index]) for each in found])
            for index, found in (self._faithful if faithful else self._plain)(graphs)
        )
        if self._verify is None:
            return ((index, self._checked(found)) for index, found in rankings)
        cost = self._system.costs.slight * _DOUBTED_EDGE * faithful
        return reranked(rankings, self._checked, self._request.nbest, cost)

    def _checked(self, proposals: Sequence[Proposal]) -> list[Proposal]:
        """Give each its report, from all the checks that there are."""
        reported = list(map(_with_report, proposals))
        return self._verify(reported) if self._verify else reported

    def _count_faults(self, found: Ranking) -> int:
        """Count the faults that smaller parts may mend, which a broken hint is not."""
        report = found[0].report
        unsaid = sum(each.kind != "hint" for each in report.unsaid)
        return unsaid + len(report.added) if self._request.faithful else 0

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
                pending[index] = ranking = self._ranked(pending[index], found, graphs[index], judge)
                may_gain = _deserves_retry(graphs[index], ranking[0], system.retries)
                if attempt is system.attempts[-1] or not may_gain:
                    yield index, pending.pop(index)
                else:
                    judges[index] = judge
            if not pending:
                break

    def _ranked(self, old: Ranking, new: Iterable[Proposal], graph: Graph, judge: Judge) -> Ranking:
        """Merge the best of both, which are in order. Only `old` has been judged."""
        best, wanted = list(old), max(self._request.nbest, CANDIDATES if self._verify else 0)
        for each in new:
            if len(best) >= wanted and best[wanted - 1].score >= each.score:
                break  # judging is slow, and can only lower a score
            if all(each.sentence != other.sentence for other in best):
                give_way()
                judged = self._system.judged(each, graph, judge)
                insort(best, judged, key=lambda each: -each.score)
                # Two sentences may be mended to the same one.
                same = [n for n, other in enumerate(best) if other.sentence == judged.sentence]
                if len(same) > 1:
                    del best[same[1]]
        return best[:wanted]


def _with_report(proposal: Proposal) -> Proposal:
    assert proposal.part is not None
    give_way()
    graph, origins = proposal.part
    return replace(proposal, report=report_on(graph, proposal.sentence, origins))


def _deserves_retry(graph: Graph, best: Proposal, retries: Retries) -> bool:
    assert best.faults is not None
    (grave, slight, *_), size = best.faults, size_of(graph)
    if size <= _MOST_FOR_A_SLIGHT_FAULT:
        return grave > 0 or slight > retries.slight_ignored
    return grave > 0 and size <= _MOST_NODES_RETRIED and grave + slight <= retries.most_faults
