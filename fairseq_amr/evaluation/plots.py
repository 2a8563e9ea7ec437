"""A breakdown as a figure, through matplotlib, which is optional."""

from pathlib import Path
from typing import Any

from fairseq_amr.corpus.files import staged
from fairseq_amr.errors import AmrError, needs_extra
from fairseq_amr.evaluation.breakdown import Breakdown, Bucket, Group

_TITLES = {"depth": "Depth", "edges": "Edges", "reentrancies": "Re-entrancies"}
_METRICS = {"sacrebleu": "sacreBLEU", "chrf++": "chrF++", "coverage": "Coverage"}
# Seven shapes against ten colours tell 70 systems apart, and the first seven even in grey.
_MARKERS = "os^DvPX"


def new_figure() -> Any:
    """Made without pyplot, so it needs no display."""
    try:
        from matplotlib.figure import Figure
    except ImportError:
        raise AmrError(needs_extra("plots need matplotlib", "plot")) from None
    return Figure(layout="constrained", dpi=150)


def draw(breakdown: Breakdown, figure: Any) -> None:
    """One panel a measure, with each system's score and interval side by side in each bucket."""
    names = list(breakdown.whole.systems)
    columns = max(1, min(len(names), 6, 120 // (max(map(len, names)) + 8)))
    figure.set_size_inches(max(10, 0.9 * len(names)), 3.5 + 0.25 * len(names) / columns)
    panels = figure.subplots(1, len(breakdown.parts), sharey=True)
    for panel, (measure, groups) in zip(panels, breakdown.parts.items(), strict=True):
        handles = [_draw_system(panel, groups, names, number) for number in range(len(names))]
        counts = (f"{bucket}\nn = {group.graphs:,}" for bucket, group in groups.items())
        panel.set_xticks(range(len(groups)), list(counts))
        panel.set(title=_TITLES[measure], xlim=(-0.5, len(groups) - 0.5), axisbelow=True)
        panel.grid(axis="y", color="0.9")
        panel.spines[["top", "right"]].set_visible(False)
    metric = _METRICS.get(breakdown.metric, breakdown.metric.upper())
    panels[0].set_ylabel(f"{metric}, with 95% interval")
    labels = [name.replace("$", r"\$") for name in names]  # or it would be read as mathematics
    figure.legend(handles, labels, loc="outside lower center", ncols=columns, frameon=False)


def save(figure: Any, path: Path) -> None:
    with staged(path) as draft:
        figure.savefig(draft, format=path.suffix[1:].lower())


def _draw_system(panel: Any, groups: dict[Bucket, Group], names: list[str], number: int) -> Any:
    shift = (number - (len(names) - 1) / 2) * min(0.15, 0.7 / len(names))
    colour = f"C{number % 10}"
    places, scores = [], []
    for place, group in enumerate(groups.values()):
        score, interval, _ = group.systems[names[number]]
        if score is not None:
            places.append(place + shift)
            scores.append(score)
        if interval:
            panel.vlines(place + shift, *interval, color=colour)
    (points,) = panel.plot(places, scores, _MARKERS[number % len(_MARKERS)], color=colour)
    return points
