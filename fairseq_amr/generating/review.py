"""Tells a Python caller what became of its graphs, by results, warnings and errors."""

import inspect
import traceback
import warnings
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import TypeVar

from fairseq_amr.corpus.entry import RawEntry
from fairseq_amr.errors import UnfaithfulError
from fairseq_amr.generating.hypothesis import Hypothesis, Outcome
from fairseq_amr.streaming.notices import Kind, Notices

Result = TypeVar("Result")

_PACKAGE = __name__.partition(".")[0]


@dataclass(frozen=True, kw_only=True)
class Review:
    """Turns outcomes into a caller's results, warnings and errors."""

    keep_going: bool
    strict: bool
    warns: bool  # of what the hypotheses show
    at_once: bool = False  # whether `strict` raises at the first failure, or at the end

    def __call__(
        self,
        outcomes: Generator[tuple[RawEntry, Outcome], None, None],
        shape: Callable[[Sequence[Hypothesis]], Result],
    ) -> Generator[Result, None, None]:
        notices, failed, first, total = Notices(warn_caller), [], "", 0
        with closing(outcomes):
            for total, (entry, outcome) in enumerate(outcomes, 1):
                if outcome.error:
                    if not self.keep_going:
                        raise outcome.error
                    notices.add(Kind.BROKEN, str(outcome.error))
                notices.add(Kind.REMARK, *outcome.remarks)
                if self.warns:
                    notices.add(Kind.DOUBT, *(f"{entry.source}: {d}" for d in outcome.doubts()))
                if complaint := outcome.complaint():
                    message = f"{entry.source}: {complaint}"
                    if self.strict:
                        failed.append(total - 1)
                        first = first or message
                        if self.at_once:
                            break
                    elif self.warns:
                        notices.add(Kind.UNFAITHFUL, message)
                yield shape(outcome.hypotheses)
        notices.sum_up(total)
        if failed:
            count = f"; in all, {len(failed):,} of {total:,} sentences are not faithful"
            raise UnfaithfulError(first + count * (len(failed) > 1), failed)


def warn_caller(message: str) -> None:
    """Blame the line that called this package, however many generators lie between."""
    frames = traceback.walk_stack(inspect.currentframe())
    packages = (frame.f_globals.get("__name__", "").partition(".")[0] for frame, _ in frames)
    level = next((n for n, name in enumerate(packages, 1) if name != _PACKAGE), 1)
    warnings.warn(message, stacklevel=level)
