"""A graph's hypotheses as JSON, the same from `generate --format jsonl` and `POST /generate`."""

from collections.abc import Sequence
from typing import Any

from fairseq_amr.model import Hypothesis


def result_record(hypotheses: Sequence[Hypothesis]) -> dict[str, Any]:
    """A broken graph has no hypotheses."""
    if not hypotheses:
        return {"sentence": "", "score": None, "report": None, "nbest": []}
    nbest = list(map(_hypothesis_record, hypotheses))
    best = {key: value for key, value in nbest[0].items() if key != "reached_limit"}
    return best | {"nbest": nbest}


def _hypothesis_record(hypothesis: Hypothesis) -> dict[str, Any]:
    fields = {name: getattr(hypothesis, name) for name in ("sentence", "score", "reached_limit")}
    return fields | hypothesis.derivation | {"report": hypothesis.report.to_json()}
