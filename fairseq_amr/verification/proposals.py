"""The check of relations, as the search uses it."""

from collections.abc import Sequence
from dataclasses import replace

from fairseq_amr.faithful.system import Proposal
from fairseq_amr.graph.canonical import canonical
from fairseq_amr.verification.relations import RelationCheck
from fairseq_amr.verification.reports import with_verdict


def verified(check: RelationCheck, proposals: Sequence[Proposal]) -> list[Proposal]:
    """Add a verdict to the report of each proposal, which has its part of a graph."""
    parts = [each.part.then(canonical) for each in proposals if each.part]
    verdicts = check([part.graph for part in parts], [each.sentence for each in proposals])
    return [
        replace(each, report=with_verdict(each.report, verdict, part.origins))
        for each, part, verdict in zip(proposals, parts, verdicts, strict=True)
    ]
