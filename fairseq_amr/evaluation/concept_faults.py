"""The sentences that leave out some of their graph's content, or say it too often.

Missing content is what lowers the coverage. Content is repeated when a sentence has it more
often than the graph has nodes for it and than any reference does, so most correct repeats pass.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import NamedTuple

from fairseq_amr.corpus.entry import Entry
from fairseq_amr.evaluation.accents import composed, composed_graph
from fairseq_amr.evaluation.references import References
from fairseq_amr.evaluation.tables import table
from fairseq_amr.graph.graph import Graph
from fairseq_amr.grounding.content import Item
from fairseq_amr.grounding.matcher import Matcher


@dataclass(frozen=True)
class Missing:
    kind: str
    text: str
    in_reference: bool  # if not, English may well leave it out or say it in other words


@dataclass(frozen=True)
class Repeated:
    kind: str
    text: str
    times: int
    expected: int


@dataclass(frozen=True)
class Finding:
    sentence: str
    missing: list[Missing]
    repeated: list[Repeated]

    def lines(self) -> list[str]:
        lists = {
            "missing": [_named(each) for each in self.missing if each.in_reference],
            "missing, as in the reference": [_named(m) for m in self.missing if not m.in_reference],
            "repeated": [f"{_named(r)} ({r.times} times for {r.expected})" for r in self.repeated],
        }
        return [f"{title}: {', '.join(items)}" for title, items in lists.items() if items]


class Case(NamedTuple):
    """A graph that at least one system has a finding for."""

    number: int  # the line of the systems' files
    entry: Entry
    references: tuple[str, ...]
    findings: dict[str, Finding]

    def to_json(self) -> dict[str, object]:
        return {
            "number": self.number,
            "id": self.entry.id,
            "file": self.entry.source,
            "line": self.entry.line,
            "references": self.references,
            "systems": {name: asdict(finding) for name, finding in self.findings.items()},
        }

    def __str__(self) -> str:
        rows = [["  reference", reference] for reference in self.references]
        for name, finding in self.findings.items():
            rows.append([f"  {name}", finding.sentence])
            rows += (["", f"  {line}"] for line in finding.lines())
        title = f"{self.entry.source}:{self.entry.line}: sentence {self.number}"
        return title + (f" ({self.entry.id})" if self.entry.id else "") + "\n" + table(rows)


@dataclass(frozen=True)
class FaultListing:
    graphs: int
    systems: list[str]
    cases: list[Case]

    def counts(self, system: str) -> dict[str, int]:
        """Count the system's sentences that have each kind of fault."""
        findings = [case.findings[system] for case in self.cases if system in case.findings]
        return {
            "missing": sum(bool(finding.missing) for finding in findings),
            # On long sentences the references themselves nearly all lack something.
            "missing_though_in_reference": sum(
                any(each.in_reference for each in finding.missing) for finding in findings
            ),
            "repeated": sum(bool(finding.repeated) for finding in findings),
        }

    def to_json(self) -> dict[str, object]:
        return {
            "graphs": self.graphs,
            "systems": {name: self.counts(name) for name in self.systems},
            "cases": [case.to_json() for case in self.cases],
        }

    def __str__(self) -> str:
        rows = [[f"sentences, of {self.graphs}", "missing", "though in a reference", "repeated"]]
        rows += ([name, *map(str, self.counts(name).values())] for name in self.systems)
        return "\n\n".join([*map(str, self.cases), table(rows)])


def find_faults(systems: Mapping[str, Sequence[str]], references: References) -> FaultListing:
    cases = []
    for place, entry in enumerate(references.require_entries()):
        texts = references.sentences[place]
        expectation = _Expectation(entry.graph, texts)
        found = {name: expectation.examine(lines[place]) for name, lines in systems.items()}
        if found := {name: each for name, each in found.items() if each.missing or each.repeated}:
            cases.append(Case(place + 1, entry, texts, found))
    return FaultListing(len(references.sentences), list(systems), cases)


class _Expectation:
    """What one graph and its references ask of a sentence."""

    def __init__(self, graph: Graph, references: Sequence[str]) -> None:
        self._matcher = Matcher(composed_graph(graph))
        self._references = [self._matcher.match(composed(each)) for each in references]
        self._in_no_reference = set.intersection(*(set(each.unsaid()) for each in self._references))
        self._counted: dict[tuple[str, str], list[Item]] = defaultdict(list)
        for item in self._matcher.items:
            if item.kind in ("concept", "name", "number"):
                self._counted[item.kind, item.text].append(item)

    def examine(self, sentence: str) -> Finding:
        found = self._matcher.match(composed(sentence))
        missing = [
            Missing(item.kind, item.text, item not in self._in_no_reference)
            for item in found.unsaid()
        ]
        repeated = []
        for (kind, text), items in self._counted.items():
            expected = max(len(items), *(each.times_said(items) for each in self._references))
            if (times := found.times_said(items)) > expected:
                repeated.append(Repeated(kind, text, times, expected))
        return Finding(sentence, missing, repeated)


def _named(item: Missing | Repeated) -> str:
    return {"negation": "the negation of {}", "name": '"{}"'}.get(item.kind, "{}").format(item.text)
