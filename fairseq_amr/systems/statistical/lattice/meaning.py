"""What the rules of the grammar rewrite: a concept, and keywords with a meaning under each."""

import re
from typing import NamedTuple

from fairseq_amr.systems.statistical.tree import Concept


class Slot(NamedTuple):
    keyword: str
    filler: "Meaning"


class Meaning(NamedTuple):
    concept: Concept
    slots: tuple[Slot, ...] = ()

    @property
    def label(self) -> str:
        return self.concept.label

    def find(self, keyword: str) -> Slot | None:
        """The first slot whose keyword matches this regular expression."""
        return next((slot for slot in self.slots if re.fullmatch(keyword, slot.keyword)), None)

    def get(self, keyword: str) -> "Meaning | None":
        return slot.filler if (slot := self.find(keyword)) else None

    def without(self, keyword: str) -> "Meaning":
        """Takes away the slot that `find` gives, if any."""
        slots = list(self.slots)
        if slot := self.find(keyword):
            slots.remove(slot)
        return Meaning(self.concept, tuple(slots))

    def plus(self, *slots: Slot) -> "Meaning":
        return Meaning(self.concept, self.slots + slots)


def word(text: str) -> Meaning:
    """A meaning that is said by this word alone."""
    return Meaning(Concept(label=text, lemma=text, is_constant=True))
