"""Ranks sentences again by the check of relations, which sees who did what to whom.

That check runs a network, so it is given many sentences at once, and only those that matter: a
runner-up is checked only once doubts about the sentences before it have put it in the lead.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from fairseq_amr.faithful.system import Proposal

# Adds its verdict to the report of each proposal.
Verifier = Callable[[Sequence[Proposal]], list[Proposal]]

CANDIDATES = 8  # for each graph, of those that the system has proposed anyway
_GRAPHS_AT_ONCE = 16


def reranked(
    rankings: Iterator[tuple[int, list[Proposal]]], verify: Verifier, wanted: int, cost: float
) -> Iterator[tuple[int, list[Proposal]]]:
    """Yield the `wanted` best of each ranking, after charging `cost` for a doubted sentence.

    The cost is shared by the sentence's length, as that of a slight fault is.
    """
    while chunk := list(islice(rankings, _GRAPHS_AT_ONCE)):
        contests = [_Contest(ranking, wanted) for _, ranking in chunk]
        while any(groups := [contest.take_contenders() for contest in contests]):
            checked = iter(verify([each for group in groups for each in group]))
            for contest, group in zip(contests, groups, strict=True):
                contest.checked += (_charged(each, cost) for each in islice(checked, len(group)))
        for (index, _), contest in zip(chunk, contests, strict=True):
            yield index, contest.leaders()


class _Contest:
    """Of one graph's sentences."""

    def __init__(self, ranking: list[Proposal], wanted: int) -> None:
        self.checked: list[Proposal] = []
        self._waiting, self._wanted = ranking, wanted

    def leaders(self) -> list[Proposal]:
        return sorted(self.checked, key=lambda each: -each.score)[: self._wanted]

    def take_contenders(self) -> list[Proposal]:
        """Give the unchecked sentences that would be returned if none of them were doubted."""
        count, leaders = 0, self.leaders()
        for each in self._waiting:
            if count + sum(other.score >= each.score for other in leaders) >= self._wanted:
                break
            count += 1
        contenders, self._waiting = self._waiting[:count], self._waiting[count:]
        return contenders


def _charged(proposal: Proposal, cost: float) -> Proposal:
    charge = cost * bool(proposal.report.doubted) / proposal.length
    return replace(proposal, score=proposal.score - charge)
