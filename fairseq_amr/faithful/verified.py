"""Ranks sentences again by the check of relations, which sees who did what to whom.

That check runs a network, so it is given many sentences at once, and only those that matter: a
graph's runners-up are checked only if a sentence that would be returned is doubted.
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

    def charged(groups: list[list[Proposal]]) -> list[list[Proposal]]:
        checked = iter(verify([each for group in groups for each in group]))
        return [[_charged(each, cost) for each in islice(checked, len(g))] for g in groups]

    while chunk := list(islice(rankings, _GRAPHS_AT_ONCE)):
        leaders = charged([ranking[:wanted] for _, ranking in chunk])
        floors = [min(each.score for each in group) for group in leaders]
        rivals = charged(
            [
                [each for each in ranking[wanted:] if each.score > floor]
                for (_, ranking), floor in zip(chunk, floors, strict=True)
            ]
        )
        for (index, _), first, others in zip(chunk, leaders, rivals, strict=True):
            yield index, sorted(first + others, key=lambda each: -each.score)[:wanted]


def _charged(proposal: Proposal, cost: float) -> Proposal:
    charge = cost * bool(proposal.report.doubted) / proposal.length
    return replace(proposal, score=proposal.score - charge)
