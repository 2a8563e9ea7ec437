"""Handwritten rules: lists, which may be of any length, and a last resort for all else.

Dates and names need none, since each is one concept with its text ready.
"""

from collections.abc import Iterator

from fairseq_amr.systems.statistical.search.forest import Cell, Symbol
from fairseq_amr.systems.statistical.tree import TOP, Concept
from fairseq_amr.systems.statistical.word_forms import CONJUNCTIONS

_BEFORE_THE_HEAD = (TOP, ":ARG0", ":domain", ":polarity", ":poss", ":quant", ":degree", ":mod")


def list_rules(head: Concept, cells: dict[Concept, Cell]) -> Iterator[list[Symbol]]:
    if len(head.children) < 2 or not all(child.is_listed for child in head.children):
        return
    if head.key in CONJUNCTIONS:
        between, lasts = ",", [[head.key], [",", head.key]]
    elif head.key == "multi-sentence":
        between, lasts = ".", [["."]]
    else:
        return
    *others, final = (cells[child] for child in head.children)
    opening = [symbol for other in others for symbol in (other, between)][:-1]
    yield from ([*opening, *last, final] for last in lasts)


def pass_through(head: Concept, words: Cell, cells: dict[Concept, Cell]) -> list[Symbol]:
    before = [child for role in _BEFORE_THE_HEAD for child in head.children if child.role == role]
    after = [child for child in head.children if child not in before]
    return [*(cells[child] for child in before), words, *(cells[child] for child in after)]
