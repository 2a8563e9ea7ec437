"""Every score of a system's output, with signatures, bootstrap intervals and a paired test."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, cast

from sacrebleu.metrics import BLEU, CHRF, TER
from sacrebleu.metrics.base import Metric
from sacrebleu.significance import PairedTest

from fairseq_amr.evaluation.accents import composed
from fairseq_amr.evaluation.bleu import tokenized_bleu
from fairseq_amr.evaluation.extra_metrics import Coverage, Meteor
from fairseq_amr.evaluation.references import References

METRICS: dict[str, Callable[[], Metric]] = {
    "bleu": tokenized_bleu,
    "sacrebleu": BLEU,
    "chrf++": lambda: CHRF(word_order=2),
    "ter": TER,
    "meteor": Meteor,
    "coverage": Coverage,
}


@dataclass(frozen=True, kw_only=True)
class Score:
    value: float
    interval: tuple[float, float]  # 95%
    signature: str
    baseline: float | None = None
    p_value: float | None = None  # of the difference from the baseline


@dataclass(frozen=True)
class Scores:
    sentences: int
    metrics: dict[str, Score]

    def to_json(self) -> dict[str, Any]:
        metrics = self.metrics.items()
        result = {
            **{name: score.value for name, score in metrics},
            "sentences": self.sentences,
            "intervals": {name: list(score.interval) for name, score in metrics},
            "signatures": {name: score.signature for name, score in metrics},
        }
        result.setdefault("coverage", None)  # it needs graphs
        if any(score.baseline is not None for _, score in metrics):
            result["baseline"] = {name: score.baseline for name, score in metrics}
            result["p_values"] = {name: score.p_value for name, score in metrics}
        return result

    def __str__(self) -> str:
        rows = []
        for name, score in self.metrics.items():
            digits = 3 if name == "coverage" else 2
            value, low, high = (f"{each:.{digits}f}" for each in (score.value, *score.interval))
            row = f"{name:<10}{value:>6}  {f'[{low}, {high}]':<17}"
            if score.baseline is not None:
                row += f"baseline {score.baseline:6.{digits}f}  p = {score.p_value:.3f}  "
            rows.append(row + score.signature)
        return "\n".join(rows)


def score(
    hypotheses: Sequence[str],
    references: References,
    *,
    baseline: Sequence[str] | None = None,
    ter: bool = True,
    meteor: bool = False,
    resamples: int = 1000,
) -> Scores:
    wanted = {"ter": ter, "meteor": meteor, "coverage": bool(references.graphs)}
    # All are made first, so that a missing library is reported before any slow work.
    metrics = {name: make() for name, make in METRICS.items() if wanted.get(name, True)}
    systems = [hypotheses] if baseline is None else [baseline, hypotheses]
    # One test a metric, because sacrebleu would file both kinds of BLEU under one name.
    scores = {
        name: compare(systems, references, metric, resamples)[-1]
        for name, metric in metrics.items()
    }
    return Scores(len(hypotheses), scores)


def compare(
    systems: Sequence[Sequence[str]], references: References, metric: Metric, resamples: int
) -> list[Score]:
    """One metric for each system. The first is the baseline that the others are tested against."""
    texts: Any = references.streams()
    if isinstance(metric, Coverage):
        texts = Coverage.references([entry.graph for entry in references.require_entries()])
    outputs = [list(map(composed, system)) for system in systems]
    streams: Any = [[text and composed(text) for text in stream] for stream in texts]
    named: Any = [(str(number), output) for number, output in enumerate(outputs)]
    signatures, results = PairedTest(named, {"": metric}, streams, "bs", resamples)()
    ((name, signature),) = signatures.items()
    # sacreBLEU composes nothing, so its own signature is true only if no text has changed.
    if streams != texts or outputs != list(map(list, systems)):
        signature.update("unicode", "nfc")
    highest = {"TER": math.inf, "Coverage": 1.0}.get(name, 100.0)
    first, *others = cast(list[Any], results[name])

    def converted(own: Any, **paired: float) -> Score:
        # sacrebleu gives half the width of the interval, and centres it on the resamples' mean.
        ends = (_rounded(max(own.mean - own.ci, 0)), _rounded(min(own.mean + own.ci, highest)))
        return Score(value=_rounded(own.score), interval=ends, signature=str(signature), **paired)

    scores = [converted(first)]
    for other in others:
        # sacrebleu counts only larger differences, so for equal scores it would give p near 0.
        p_value = 1.0 if other.score == first.score else _rounded(other.p_value)
        scores.append(converted(other, baseline=_rounded(first.score), p_value=p_value))
    return scores


def _rounded(value: float) -> float:
    return round(float(value), 4)
