"""One metric for several systems, on all graphs and on each bucket of size and structure.

The buckets are those of Wang, Wan and Jin (2020), Tables 5 to 7.
Edges are followed as written, a constant is a node, and `:wiki` links are left out.

>>> from fairseq_amr.graph.line import decode_line
>>> graph = decode_line("( want :ARG0 ( boy ) :ARG1 ( go :polarity - :ARG0 #1 ) )".split())
>>> measure(graph)
{'depth': 2, 'edges': 4, 'reentrancies': 1}
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from fairseq_amr.evaluation.references import References
from fairseq_amr.evaluation.scores import METRICS, compare
from fairseq_amr.evaluation.tables import table
from fairseq_amr.graph.distances import distances_from_root
from fairseq_amr.graph.graph import Graph
from fairseq_amr.graph.normalize import normalize

# Resampling very few sentences understates the error: one gives no width, and p = 0.001.
FEWEST_TO_RESAMPLE = 10
_SIGNIFICANT = 0.05


class Bucket(NamedTuple):
    least: int
    most: int | None = None

    def holds(self, size: int) -> bool:
        return self.least <= size and (self.most is None or size <= self.most)

    def __str__(self) -> str:
        if self.most is None:
            return f"{self.least}+"
        return str(self.least) if self.least == self.most else f"{self.least}-{self.most}"


# The paper's first buckets of depth and edges start at 1, which would lose graphs of one node.
BUCKETS = {
    "depth": (Bucket(0, 5), Bucket(6, 10), Bucket(11)),
    "edges": (Bucket(0, 10), Bucket(11, 20), Bucket(21)),
    "reentrancies": (Bucket(0, 0), Bucket(1, 3), Bucket(4)),
}


def measure(graph: Graph) -> dict[str, int]:
    graph = normalize(graph)
    return {
        "depth": max(distances_from_root(graph)),
        "edges": len(graph.edges),
        "reentrancies": len(graph.edges) - (len(graph.nodes) - 1),  # those that a tree would lack
    }


class Cell(NamedTuple):
    score: float | None = None  # None without graphs
    interval: tuple[float, float] | None = None
    p_value: float | None = None  # of the difference from the first system


class Group(NamedTuple):
    graphs: int
    systems: dict[str, Cell]

    def to_json(self) -> dict[str, object]:
        systems = {name: cell._asdict() for name, cell in self.systems.items()}
        return {"graphs": self.graphs, "systems": systems}


@dataclass(frozen=True, kw_only=True)
class Breakdown:
    metric: str
    signature: str
    whole: Group
    parts: dict[str, dict[Bucket, Group]]  # by measure

    def to_json(self) -> dict[str, object]:
        parts = {
            name: [{**bucket._asdict(), **group.to_json()} for bucket, group in groups.items()]
            for name, groups in self.parts.items()
        }
        whole = self.whole.to_json()
        return {"metric": self.metric, "signature": self.signature, "all": whole, **parts}

    def __str__(self) -> str:
        rows = self._rows(self.metric, {"all": self.whole})
        for name, groups in self.parts.items():
            rows += self._rows(name, {str(bucket): group for bucket, group in groups.items()})
        first, *others = self.whole.systems
        notes = [f"[ ] 95% interval, given {FEWEST_TO_RESAMPLE} graphs or more"]
        if others:
            notes.append(f"+ - difference from {first}; * p < {_SIGNIFICANT}")
        return "\n".join([table(rows), *notes, self.signature])

    def _rows(self, title: str, groups: Mapping[str, Group]) -> list[list[str]]:
        rows = [[title, *groups], ["graphs", *(str(group.graphs) for group in groups.values())]]
        for name in self.whole.systems:
            rows.append([name, *(self._cell(group, name) for group in groups.values())])
        return [*rows, []]

    def _cell(self, group: Group, name: str) -> str:
        first = next(iter(group.systems))
        (score, interval, p_value), baseline = group.systems[name], group.systems[first].score
        if score is None or baseline is None:
            return "-"
        digits = 3 if self.metric == "coverage" else 1
        text = f"{score:.{digits}f}"
        if interval:
            text += f" [{interval[0]:.{digits}f}, {interval[1]:.{digits}f}]"
        if name != first:
            text += f" {score - baseline:+.{digits}f}"
        return text + "*" * (p_value is not None and p_value < _SIGNIFICANT)


def break_down(
    systems: Mapping[str, Sequence[str]], references: References, *, metric: str, resamples: int
) -> Breakdown:
    """Each bucket is scored as a corpus of its own, exactly as `score` would."""
    signatures = []

    def group(places: Sequence[int]) -> Group:
        if not places:
            return Group(0, dict.fromkeys(systems, Cell()))
        outputs = [[lines[place] for place in places] for lines in systems.values()]
        scores = compare(outputs, references.subset(places), METRICS[metric](), resamples)
        signatures.append(scores[0].signature)
        enough = len(places) >= FEWEST_TO_RESAMPLE
        cells = [Cell(s.value, s.interval, s.p_value) if enough else Cell(s.value) for s in scores]
        return Group(len(places), dict(zip(systems, cells, strict=True)))

    sizes = [measure(entry.graph) for entry in references.require_entries()]
    whole = group(range(len(sizes)))
    parts = {
        name: {
            bucket: group([place for place, size in enumerate(sizes) if bucket.holds(size[name])])
            for bucket in buckets
        }
        for name, buckets in BUCKETS.items()
    }
    return Breakdown(metric=metric, signature=signatures[0], whole=whole, parts=parts)
