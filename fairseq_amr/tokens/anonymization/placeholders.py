"""The tokens that stand for entities, such as `person_0`, `month_1` and `month_1_name`."""

import re
from typing import NamedTuple

NAMES = ("person", "location", "organization", "other")
DATE_PARTS = ("year", "month", "day")
QUANTITY = "quantity"

_KINDS = "|".join((*NAMES, *DATE_PARTS, QUANTITY))
_PLACEHOLDER = re.compile(rf"({_KINDS})_(0|[1-9][0-9]{{0,8}})(_name)?")


class Placeholder(NamedTuple):
    """
    >>> Placeholder.parse("month_1_name"), Placeholder.parse("month")
    (Placeholder(kind='month', number=1, named=True), None)
    """

    kind: str
    number: int  # counted by kind within a graph
    named: bool = False  # in a sentence: "March" or "3rd", and not "3"

    @classmethod
    def parse(cls, token: str) -> "Placeholder | None":
        found = _PLACEHOLDER.fullmatch(token)
        return cls(found[1], int(found[2]), bool(found[3])) if found else None

    @property
    def label(self) -> str:
        """In the graph."""
        return f"{self.kind}_{self.number}"

    @property
    def word(self) -> str:
        """In the sentence."""
        return self.label + "_name" * self.named
