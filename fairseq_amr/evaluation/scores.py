"""Every score of a system's output, with signatures, bootstrap intervals and a paired test.

Coverage and METEOR, which sacrebleu lacks, are written as sacrebleu metrics, so that its bootstrap
and its paired test serve them too.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any, cast

from sacrebleu.metrics import BLEU, CHRF, TER
from sacrebleu.metrics.base import Metric
from sacrebleu.metrics.base import Score as MetricScore
from sacrebleu.significance import PairedTest

from fairseq_amr.english import moses
from fairseq_amr.errors import AmrError, needs_extra
from fairseq_amr.evaluation.accents import composed
from fairseq_amr.evaluation.bleu import tokenized_bleu
from fairseq_amr.evaluation.references import References
from fairseq_amr.graph.graph import Graph
from fairseq_amr.graph.line import decode_line, encode_line
from fairseq_amr.grounding.matcher import Matcher


class _Ratio(Metric):
    """A sum of the sentences' numerators over the sum of their denominators."""

    method: dict[str, str]

    def _preprocess_segment(self, sent: str) -> str:
        return sent

    def _aggregate_and_compute(self, stats: list[list[float]]) -> MetricScore:
        return self._compute_score_from_stats([sum(each) for each in zip(*stats, strict=True)])

    def _compute_score_from_stats(self, stats: list[float]) -> MetricScore:
        return MetricScore(type(self).__name__, stats[0] / stats[1] if stats[1] else 1.0)

    def get_signature(self) -> Any:
        signature = super().get_signature()
        signature.info.update(self.method)
        return signature


class Coverage(_Ratio):
    """The share, from 0 to 1, of the graphs' content that the sentences express."""

    def __init__(self) -> None:
        super().__init__()
        self.method = {"rules": "3"}  # to be raised whenever the matching changes

    @staticmethod
    def references(graphs: Sequence[Graph]) -> list[list[str]]:
        """sacrebleu's references have to be strings."""
        return [[" ".join(encode_line(graph)) for graph in graphs]]

    def _extract_reference_info(self, refs: Sequence[str]) -> dict[str, Matcher]:
        return {"matcher": Matcher(decode_line(refs[0].split()))}

    def _compute_segment_statistics(
        self, hypothesis: str, ref_kwargs: dict[str, Matcher]
    ) -> list[int]:
        found = ref_kwargs["matcher"].match(hypothesis)
        return [len(found.strengths) - len(found.unsaid()), len(found.strengths)]


class Meteor(_Ratio):
    """NLTK's METEOR, averaged over sentences. It is not comparable with the Java METEOR 1.5.

    WordNet is left out, so that the score depends on no download.
    """

    def __init__(self) -> None:
        super().__init__()
        try:
            import nltk
        except ImportError:
            raise AmrError(needs_extra("METEOR needs NLTK", "meteor")) from None
        self.method = {"impl": f"nltk-{nltk.__version__}", "match": "exact+stem", "tok": "moses"}

    def _extract_reference_info(self, refs: Sequence[str]) -> dict[str, list[list[str]]]:
        return {"references": [moses.tokenize(reference) for reference in refs]}

    def _compute_segment_statistics(
        self, hypothesis: str, ref_kwargs: dict[str, list[list[str]]]
    ) -> list[float]:
        from nltk.translate.meteor_score import meteor_score

        words, no_synonyms = moses.tokenize(hypothesis), SimpleNamespace(synsets=lambda word: [])
        return [100 * meteor_score(ref_kwargs["references"], words, wordnet=no_synonyms), 1]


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

    def to_json(self) -> dict[str, object]:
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
