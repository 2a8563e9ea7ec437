"""Joins the matcher's report on a sentence with the verdict on its relations."""

from collections.abc import Sequence
from dataclasses import replace

from fairseq_amr.faithful.pausing import give_way
from fairseq_amr.graph.canonical import canonical
from fairseq_amr.graph.graph import Graph
from fairseq_amr.grounding.report import RELATIONS, Report, report_on
from fairseq_amr.verification.relations import RelationCheck, Verdict


def reports_on(
    graphs: Sequence[Graph], sentences: Sequence[str], check: RelationCheck
) -> list[Report]:
    """Report on sentence i as a wording of graph i, which is as the user wrote it."""
    traced = [canonical(graph) for graph in graphs]
    verdicts = check([each.graph for each in traced], sentences)
    reports = []
    for (graph, origins), sentence, verdict in zip(traced, sentences, verdicts, strict=True):
        give_way()
        reports.append(with_verdict(report_on(graph, sentence, origins), verdict, origins))
    return reports


def with_verdict(report: Report, verdict: Verdict | None, origins: Sequence[int]) -> Report:
    """Add a verdict to a report. `origins` has the user's number for each node that was judged."""
    if verdict is None:
        return report
    doubted = (
        each._replace(source=origins[each.source], target=origins[each.target])
        for each in verdict.doubted
    )
    return replace(report, doubted=tuple(doubted), checks=(*report.checks, RELATIONS))
