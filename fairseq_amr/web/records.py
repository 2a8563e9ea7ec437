"""A graph's hypotheses as JSON, the same from `generate --format jsonl` and `POST /generate`."""

from collections.abc import Sequence
from typing import TypedDict, cast

from fairseq_amr.generating.hypothesis import Hypothesis


class Record(TypedDict, total=False):
    """A graph's result, or one of its `nbest`. Each also has the keys of its `derivation`."""

    id: str | None
    sentence: str
    score: float | None
    reached_limit: bool
    report: dict[str, object] | None
    nbest: list["Record"]
    paraphrases: list[str]
    warnings: list[str]
    error: object


def result_record(hypotheses: Sequence[Hypothesis]) -> Record:
    """Describe the best hypothesis, with all of them in `nbest`. A broken graph has none."""
    if not hypotheses:
        return {"sentence": "", "score": None, "report": None, "nbest": []}
    nbest = list(map(_hypothesis_record, hypotheses))
    best = nbest[0] | {"nbest": nbest}
    del best["reached_limit"]
    return best


def _hypothesis_record(hypothesis: Hypothesis) -> Record:
    fields = {name: getattr(hypothesis, name) for name in ("sentence", "score", "reached_limit")}
    return cast(Record, fields | hypothesis.derivation | {"report": hypothesis.report.to_json()})
