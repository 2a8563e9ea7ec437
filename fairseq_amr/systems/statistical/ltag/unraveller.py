"""Substitution and adjunction: from a tree of supertagged words to all the strings it allows.

The supertags fix everything but the order in which several trees adjoin at one site. Every order
goes into the lattice, which is packed as a forest, and the language model decides.
"""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from fairseq_amr.systems.statistical.ltag.supertags import ANCHOR, INNER, OUTER, Supertag, arguments
from fairseq_amr.systems.statistical.search.forest import Cell, Edge
from fairseq_amr.systems.statistical.tokens import Words
from fairseq_amr.systems.statistical.tree import Concept

_MOST_PERMUTED = 4  # more adjuncts at one site keep the order of their roles


class CoAnchors(NamedTuple):
    before: Words
    after: Words
    score: float


class Anchored(NamedTuple):
    supertag: Supertag
    anchor: Cell
    co_anchors: Sequence[CoAnchors]  # alternatives


def unravel(tree: Concept, trees: Mapping[Concept, Anchored]) -> Cell:
    derived: dict[Concept, Cell] = {}
    for word in reversed(tree.top_down()):
        supertag, anchor, co_anchors = trees[word]
        adjuncts = [(trees[child].supertag.site, derived[child]) for child in word.children]
        left, right = (
            {
                level: [c for site, c in adjuncts if site == (level, is_left)]
                for level in (INNER, OUTER)
            }
            for is_left in (True, False)
        )
        head, waiting = _adjoin(anchor, left[INNER], right[INNER]), arguments(word)
        parts = [
            head if role == ANCHOR else derived[_take(waiting, role)] for role in supertag.frame
        ]
        phrase = _adjoin(Cell([Edge(parts)]), left[OUTER], right[OUTER])
        operation = "adjunction" if supertag.site else "substitution"
        derived[word] = Cell(
            Edge(
                [*before, phrase, *after],
                {"co-anchors": score},
                operation,
                supertag.bracketed(before, after),
            )
            for before, after, score in co_anchors
        )
    return derived[tree]


def _take(waiting: list[Concept], role: str) -> Concept:
    return waiting.pop([each.role for each in waiting].index(role))


def _adjoin(foot: Cell, left: list[Cell], right: list[Cell]) -> Cell:
    if not (left or right):
        return foot
    return Cell([Edge([*_in_any_order(left), foot, *_in_any_order(right)])])


def _in_any_order(cells: list[Cell]) -> list[Cell]:
    if not 1 < len(cells) <= _MOST_PERMUTED:
        return cells
    subsets: dict[tuple[Cell, ...], Cell] = {(cell,): cell for cell in cells}
    for size in range(2, len(cells) + 1):
        for subset in combinations(cells, size):
            subsets[subset] = Cell(
                Edge([first, subsets[subset[:place] + subset[place + 1 :]]])
                for place, first in enumerate(subset)
            )
    return [subsets[tuple(cells)]]
