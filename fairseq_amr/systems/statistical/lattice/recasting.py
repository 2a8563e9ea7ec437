"""Meanings, which the grammar's rules rewrite, and their recasting.

A meaning is a concept, and keywords with a meaning under each. Recasting turns it into an
equivalent one whose keywords the grammar has rules for.

>>> from fairseq_amr.systems.statistical.tree import tree_of
>>> from fairseq_amr.graph.line import decode_line
>>> tree = tree_of(decode_line("( possible-01 :ARG1 ( swim-01 :ARG0 ( otter ) ) )".split()))
>>> swim = recast(tree.children[0])
>>> swim.label, [(keyword, filler.label) for keyword, filler in swim.slots]
('swim-01', [(':ARG0', 'otter'), (':modal', 'can')])
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from fairseq_amr.systems.statistical.tree import Concept
from fairseq_amr.systems.statistical.word_forms import word_class

_MODALS = {
    "possible-01": (":ARG1", "can"),
    "obligate-01": (":ARG2", "must"),
    "recommend-01": (":ARG1", "should"),
}
# For a frame: the argument that becomes the head, and the keywords that others get under it.
_PROMOTIONS = {
    "have-degree-91": (":ARG2", {":ARG1": ":domain", ":ARG3": ":degree", ":ARG4": ":compared-to"}),
    "have-quant-91": (":ARG1", {":ARG2": ":quant", ":ARG3": ":degree", ":ARG4": ":compared-to"}),
    "have-rel-role-91": (":ARG2", {":ARG0": ":domain", ":ARG1": ":poss"}),
    "have-org-role-91": (":ARG2", {":ARG0": ":domain", ":ARG1": ":poss"}),
    "have-condition-91": (":ARG1", {":ARG2": ":condition"}),
    "have-purpose-91": (":ARG1", {":ARG2": ":purpose"}),
    "be-located-at-91": (":ARG2", {":ARG1": ":located"}),
    "cause-01": (":ARG1", {":ARG0": ":cause"}),
    "ordinal-entity": (":value", {}),
    "percentage-entity": (":value", {}),
}
_CONNECTIVES = {"contrast-01": "but"}
# For a modifying frame under its role: the argument to keep, and the keyword that says the same.
_RELATIONS = {
    (":ARG1-of", "cause-01"): (":ARG0", ":cause"),
    (":ARG0-of", "have-03"): (":ARG1", ":accompanier"),
    (":ARG1-of", "mean-01"): (":ARG2", ":meaning"),
    (":ARG2-of", "include-91"): (":ARG1", ":example"),
    (":ARG1-of", "include-91"): (":ARG2", ":part-of"),
}
_QUESTION_WORDS = {
    ":location": "where",
    ":destination": "where",
    ":time": "when",
    ":manner": "how",
    ":cause": "why",
    ":purpose": "why",
}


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


def recast(tree: Concept) -> Meaning:
    """The meaning of a tree, with every rule applied from the leaves up."""
    meanings: dict[Concept, Meaning] = {}
    for concept in reversed(tree.top_down()):
        meaning = Meaning(concept, tuple(Slot(c.role, meanings[c]) for c in concept.children))
        for rule in _RULES:
            meaning = rule(meaning)
        meanings[concept] = meaning
    return meanings[tree]


def _command(meaning: Meaning) -> Meaning:
    subject = meaning.get(":ARG0")
    if "imperative" not in meaning.concept.marks or not subject or subject.slots:
        return meaning
    return meaning.without(":ARG0") if subject.concept.lemma == "you" else meaning


def _modal(meaning: Meaning) -> Meaning:
    """possible :ARG1 (go) → go :modal can"""
    keyword, modal = _MODALS.get(meaning.label, ("", ""))
    event = meaning.get(keyword)
    if event is None or not event.concept.is_frame or event.find(":polarity|:modal"):
        return meaning
    if modal == "must" and meaning.find(":polarity"):
        modal = "need"
    return event.plus(*meaning.without(keyword).slots, Slot(":modal", word(modal)))


def _promotion(meaning: Meaning) -> Meaning:
    """have-degree :ARG1 otter :ARG2 wet :ARG3 too → wet :domain otter :degree too"""
    is_quantity = meaning.label.endswith("-quantity")
    keyword, renamed = (":unit", {}) if is_quantity else _PROMOTIONS.get(meaning.label, ("", {}))
    if (head := meaning.get(keyword)) is None:
        return meaning
    others = [Slot(renamed.get(old, old), filler) for old, filler in meaning.without(keyword).slots]
    if head.find(":polarity") and meaning.find(":polarity"):
        return meaning
    if meaning.label == "percentage-entity":
        return word("%").plus(Slot(":quant", head), *others)
    return head.plus(*others)


def _connective(meaning: Meaning) -> Meaning:
    """contrast :ARG1 a :ARG2 b → but :op1 a :opN b"""
    if meaning.label not in _CONNECTIVES:
        return meaning
    renamed = {":ARG1": ":op1", ":ARG2": ":opN"}
    slots = (Slot(renamed.get(keyword, keyword), filler) for keyword, filler in meaning.slots)
    return word(_CONNECTIVES[meaning.label]).plus(*slots)


def _relations(meaning: Meaning) -> Meaning:
    """man :ARG0-of (have :ARG1 hat) → man :accompanier hat"""
    slots = []
    for slot in meaning.slots:
        kept, keyword = _RELATIONS.get((slot.keyword, slot.filler.label), ("", ""))
        value = slot.filler.get(kept) if len(slot.filler.slots) == 1 else None
        slots.append(Slot(keyword, value) if value else slot)
    return Meaning(meaning.concept, tuple(slots))


def _bearer(meaning: Meaning) -> Meaning:
    """person :ARG0-of (brother :poss i) → brother :poss i, once the role's frame is recast"""
    role = meaning.get(":ARG0-of")
    if meaning.label != "person" or role is None or role.concept.is_frame:
        return meaning
    return role.plus(*meaning.without(":ARG0-of").slots)


def _qualities(meaning: Meaning) -> Meaning:
    """otter :ARG1-of wet-01 → otter :mod wet-01"""

    def is_quality(slot: Slot) -> bool:
        is_bare = all(keyword in (":degree", ":polarity") for keyword, _ in slot.filler.slots)
        is_adjective = word_class(slot.filler.concept) == "adjective"
        return slot.keyword in (":ARG0-of", ":ARG1-of") and is_adjective and is_bare

    slots = (Slot(":mod", slot.filler) if is_quality(slot) else slot for slot in meaning.slots)
    return Meaning(meaning.concept, tuple(slots))


def _question(meaning: Meaning) -> Meaning:
    """live :location amr-unknown → live :question where"""
    for place, (keyword, filler) in enumerate(meaning.slots):
        if filler.label != "amr-unknown" or filler.slots or keyword in (":ARG0", ":top"):
            continue
        rest = Meaning(meaning.concept, meaning.slots[:place] + meaning.slots[place + 1 :])
        if keyword == ":polarity":
            return rest.plus(Slot(":whether", filler))
        if keyword in (":quant", ":mod"):
            return rest.plus(Slot(":which", word("how-many" if keyword == ":quant" else "which")))
        asked = word(_QUESTION_WORDS[keyword]) if keyword in _QUESTION_WORDS else filler
        return rest.plus(Slot(":question", asked))
    return meaning


_RULES: tuple[Callable[[Meaning], Meaning], ...] = (
    *(_command, _modal, _promotion, _connective),
    *(_relations, _bearer, _qualities, _question),
)
