"""The sentences that a graph gets, and what a reader should be told about them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from fairseq_amr.errors import InputError
from fairseq_amr.faithful.in_parts import lacks_stop
from fairseq_amr.faithful.system import Proposal, System
from fairseq_amr.grounding.report import Report, joined


@dataclass(frozen=True)
class Hypothesis:
    """One sentence for a graph.

    Attributes:
        sentence: the finished text, on one line.
        score: what the search ranked it by; higher is better. For a neural model, the natural log
            of its probability, divided by its length to the power of the length penalty.
            A faithful search takes off what it charges for each fault.
        reached_limit: the search stopped it at the length limit, so it may be unfinished.
        derivation: how the system came to it, in values that JSON can hold. `cache_transition`
            gives `actions` and `phrases`, a statistical system `derivation` and `features`; the
            others leave it empty.
        report: which node each word came from, what was left unsaid, and what was added.
        unknown_roles: the graph's roles that the model never learned, and so could not read.
    """

    sentence: str
    score: float
    reached_limit: bool = False
    derivation: dict[str, Any] = field(default_factory=dict, repr=False, hash=False)
    report: Report = field(default=Report(), repr=False, compare=False)
    unknown_roles: tuple[str, ...] = field(default=(), repr=False)

    def _doubts(self) -> list[str]:
        """List what a reader should be warned of, apart from the report."""
        doubts = [
            "the sentence reached the length limit and may be unfinished"
        ] * self.reached_limit
        if self.unknown_roles:
            roles = ", ".join(self.unknown_roles)
            doubts.append(f"the model does not know {roles}, so the sentence may not say it")
        return doubts


class Outcome(NamedTuple):
    """What became of one entry."""

    hypotheses: Sequence[Hypothesis] = ()  # best first
    remarks: Sequence[str] = ()  # the reader's warnings, each with its place
    error: InputError | None = None

    def doubts(self) -> list[str]:
        return self.hypotheses[0]._doubts() if self.hypotheses else []

    def complaint(self) -> str | None:
        """Say why the best sentence fails the check, if it does."""
        if not self.hypotheses:
            return None if self.error else "none of the wordings that were found is faithful"
        report = self.hypotheses[0].report
        return None if report.faithful else report._complaint()


def hypothesis_of(parts: list[Proposal], system: System) -> Hypothesis:
    """Join what a system proposed for the parts of one graph."""
    sentences = [each.sentence + system.full_stop * lacks_stop(each.sentence) for each in parts]
    sentences[-1] = parts[-1].sentence
    score, derivation = system.combined(parts)
    roles = (system.unknown_roles(each.part.graph) for each in parts if each.part)
    reports = [each.report for each in parts]
    return Hypothesis(
        " ".join(filter(None, sentences)),
        score,
        any(each.reached_limit for each in parts),
        derivation,
        joined(zip(sentences, reports, strict=True)) if parts[1:] else reports[0],
        tuple(dict.fromkeys(role for each in roles for role in each)),
    )
