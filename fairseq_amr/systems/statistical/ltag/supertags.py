"""Elementary trees, and how to read them off a training sentence.

A tree has two levels above its anchor. The phrase holds the anchor's level and a substitution site
for each argument. A tree that modifies is auxiliary: its foot stands for a level of its mother.
Function words are co-anchors, around the phrase.

>>> Supertag("VBZ", (":ARG0", ANCHOR, ":ARG1")).bracketed()
'(XP :ARG0↓ (X VBZ◇) :ARG1↓)'
>>> Supertag("NN", (ANCHOR,), Site("XP", is_left=False)).bracketed(("with", "the"))
'(XP XP* (XP with the (X NN◇)))'
"""

import re
from typing import NamedTuple

from fairseq_amr.systems.statistical.layout import Phrase
from fairseq_amr.systems.statistical.tokens import Words
from fairseq_amr.systems.statistical.tree import TOP, Concept

ANCHOR = "◇"
LEVELS = INNER, OUTER = "X", "XP"

_ARGUMENT = re.compile(rf":ARG[0-9]|:domain|:(op|snt)[12N]|{TOP}")


class Site(NamedTuple):
    """Where an auxiliary tree adjoins."""

    level: str
    is_left: bool

    def __str__(self) -> str:
        return f"{self.level} {'left' if self.is_left else 'right'}"


SITES = {str(site): site for level in LEVELS for site in (Site(level, True), Site(level, False))}


class Supertag(NamedTuple):
    tag: str  # of the anchor
    frame: tuple[str, ...]  # the anchor among the roles of its substitution sites
    site: Site | None = None  # None for an initial tree

    def bracketed(self, before: Words = (), after: Words = ()) -> str:
        parts = (f"(X {self.tag}{ANCHOR})" if each == ANCHOR else f"{each}↓" for each in self.frame)
        phrase = f"(XP {' '.join((*before, *parts, *after))})"
        if self.site is None:
            return phrase
        level, is_left = self.site
        return f"({level} {phrase} {level}*)" if is_left else f"({level} {level}* {phrase})"


def arguments(head: Concept) -> list[Concept]:
    """The children that substitute. The others adjoin."""
    return [child for child in head.children if _ARGUMENT.fullmatch(child.role)]


def frame_of(phrase: Phrase) -> tuple[str, ...]:
    head, sites = phrase.head, arguments(phrase.head)
    return tuple(ANCHOR if p is head else p.role for p in phrase.order if p is head or p in sites)


def site_of(adjunct: Concept, phrase: Phrase) -> Site:
    """It is inner if an argument lies beyond it, and on the left also if none lies within it."""
    place, centre = phrase.order.index(adjunct), phrase.order.index(phrase.head)
    is_left, sites = place < centre, set(arguments(phrase.head))
    within = phrase.order[place:centre] if is_left else phrase.order[centre:place]
    beyond = phrase.order[:place] if is_left else phrase.order[place:]
    is_inner = sites.isdisjoint(within) and (is_left or not sites.isdisjoint(beyond))
    return Site(INNER if is_inner else OUTER, is_left)
