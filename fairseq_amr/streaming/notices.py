"""The warnings of a run, which may have millions. Past a few of a kind, they are only counted."""

from collections import Counter
from collections.abc import Callable
from enum import Enum

_MOST_OF_A_KIND = 10


class Kind(Enum):
    """Each value sums up the warnings of its kind."""

    REMARK = "{more:,} more warnings about how the graphs are written"
    BROKEN = "in all, {count:,} of {total:,} graphs cannot be used"
    DOUBT = "{more:,} more warnings of the length limit or of unknown roles"
    UNFAITHFUL = (
        "in all, {count:,} of {total:,} sentences may not say what their graphs do; "
        "see their reports"
    )


class Notices:
    def __init__(self, warn: Callable[[str], None]) -> None:
        self._warn = warn
        self._counts: Counter[Kind] = Counter()

    def add(self, kind: Kind, *messages: str) -> None:
        for message in messages:
            self._counts[kind] += 1
            if self._counts[kind] <= _MOST_OF_A_KIND:
                self._warn(message)

    def sum_up(self, total: int) -> None:
        """Say how many warnings were left out, after a run over `total` graphs."""
        for kind in Kind:
            if (more := self._counts[kind] - _MOST_OF_A_KIND) > 0:
                self._warn(kind.value.format(more=more, count=self._counts[kind], total=total))
