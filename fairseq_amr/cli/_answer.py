"""What `generate` has to say of one entry, in values that JSON can hold, so that it can be kept."""

from dataclasses import dataclass

from fairseq_amr.generating.hypothesis import Outcome
from fairseq_amr.web.records import Record, result_record


@dataclass(frozen=True, kw_only=True)
class Answer:
    sentences: list[str]  # best first; none for a broken graph
    scores: list[float]
    remarks: list[str]  # the reader's warnings, each with its place
    doubts: list[str]
    complaint: str | None  # why the best sentence is not faithful
    error: str | None  # with its place
    cause: str | None  # of the error
    record: Record  # empty unless it is `detailed`

    @classmethod
    def of(cls, outcome: Outcome, *, detailed: bool) -> "Answer":
        hypotheses, remarks, error = outcome
        return cls(
            sentences=[each.sentence for each in hypotheses],
            scores=[each.score for each in hypotheses],
            remarks=list(remarks),
            doubts=outcome.doubts(),
            complaint=outcome.complaint(),
            error=str(error) if error else None,
            cause=error.cause if error else None,
            record=result_record(hypotheses) if detailed else {},
        )
