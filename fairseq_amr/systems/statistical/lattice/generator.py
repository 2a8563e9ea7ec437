"""Applies the keyword rules top down, with a cell for each meaning and category asked for.

A pattern may ask for what cannot be said, such as a noun in the past tense. Such cells are dropped
at the end, with every edge that needs them.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache, partial

from fairseq_amr.faithful.pausing import give_way
from fairseq_amr.systems.statistical.generator import Generator, Search
from fairseq_amr.systems.statistical.lattice import grammar
from fairseq_amr.systems.statistical.lattice.recasting import Meaning, Slot, recast
from fairseq_amr.systems.statistical.search.cube_pruning import search_forest
from fairseq_amr.systems.statistical.search.forest import Cell, Edge, Symbol, bottom_up
from fairseq_amr.systems.statistical.tree import Concept

_REFERENCE = re.compile(r"\$([0-9]?)\.?([a-z]*)")


class Nitrogen(Generator):
    WEIGHTS = Generator.WEIGHTS | {"unusual": -1.5, "function words": 0.0, "inflected": -0.1}

    def plan(self, tree: Concept) -> Search:
        return partial(search_forest, forest(tree))


def forest(tree: Concept) -> Cell:
    root = _Builder().build(recast(tree))
    for cell in bottom_up(root):
        cell.edges = [edge for edge in cell.edges if all(tail.edges for tail in edge.tails)]
    return root


class _Builder:
    def __init__(self) -> None:
        self._cells: dict[tuple[Meaning, str], Cell] = {}
        self._pending: list[tuple[Meaning, str, Cell]] = []

    def build(self, meaning: Meaning) -> Cell:
        root = self._cell(meaning, "top")
        while self._pending:
            give_way()
            meaning, category, cell = self._pending.pop()
            cell.edges += self._edges(meaning, category)
        return root

    def _cell(self, meaning: Meaning, category: str) -> Cell:
        if (cell := self._cells.get((meaning, category))) is None:
            cell = self._cells[meaning, category] = Cell()
            self._pending.append((meaning, category, cell))
        return cell

    def _edges(self, meaning: Meaning, category: str) -> Iterator[Edge]:
        for keywords, patterns, when in _rules(category):
            rest, slots = meaning, []
            for keyword in keywords:
                if (slot := rest.find(keyword)) is None:
                    break
                slots.append(slot)
                rest = rest.without(keyword)
            if len(slots) == len(keywords) and when(meaning):
                yield from self._apply(patterns, rest, slots, category)
                return
        forms = [] if meaning.slots else grammar.instances(meaning.concept, category)
        for rank, words in enumerate(forms):
            source = f"{meaning.label} as {category}"
            yield Edge(words, {"inflected": min(rank, 1)}, "instance", source)
        if not forms and category in grammar.DEFAULTS:
            yield from self._apply(grammar.DEFAULTS[category], meaning, [], category)

    def _apply(
        self, patterns: str, rest: Meaning, slots: Sequence[Slot], category: str
    ) -> Iterator[Edge]:
        source = " ".join([rest.label, *(slot.keyword for slot in slots), "as", category])
        for pattern in map(str.split, patterns.split("|")):
            symbols: list[Symbol] = []
            for token in pattern[pattern[0] == "*" :]:
                if reference := _REFERENCE.fullmatch(token):
                    meaning = slots[int(reference[1]) - 1].filler if reference[1] else rest
                    symbols.append(self._cell(meaning, reference[2] or category))
                elif token == "@":
                    keyword = slots[-1].keyword
                    own = keyword.removeprefix(":prep-") if keyword.startswith(":prep-") else ""
                    symbols.append(_choice(own or grammar.PREPOSITIONS.get(keyword, "of")))
                else:
                    symbols.append(_choice(token))
            features = {"unusual": float(pattern[0] == "*")}
            yield Edge(symbols, features, "keyword" if slots else "", source)


@cache
def _rules(category: str) -> list[tuple[list[str], str, grammar.Condition]]:
    return [
        (rule.keywords.split(), patterns, rule.when)
        for rule in grammar.RULES
        for categories, patterns in rule.patterns.items()
        if category in categories.split()
    ]


def _choice(words: str) -> Cell:
    edges = (Edge([]) if w == "_" else Edge([w], {"function words": 1}) for w in words.split("/"))
    return Cell(edges)
