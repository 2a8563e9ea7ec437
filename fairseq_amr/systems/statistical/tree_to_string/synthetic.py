"""Synthetic rules, which are put together for the concept at hand and not looked up.

A rule is the concept's words, an order, and for each child the fillers around it. Its score sums
over those choices, so the k best orders are found first, and the fillers stay packed in cells.
"""

from collections.abc import Iterator

from fairseq_amr.systems.statistical.attachments import Attachments
from fairseq_amr.systems.statistical.ordering import Order
from fairseq_amr.systems.statistical.search.forest import Cell, Edge, Symbol
from fairseq_amr.systems.statistical.tree import Concept

_FILLINGS = 7


def synthetic_rules(
    head: Concept,
    tag: str,
    cells: dict[Concept, Cell],
    orders: list[Order],
    attachments: Attachments,
) -> Iterator[tuple[list[Symbol], dict[str, float]]]:
    """`cells` has the children's phrases, and for the head its words of this tag."""
    attached: dict[tuple[Concept, bool], Cell] = {}
    for child in head.children:
        for (is_left, before, after), score in attachments.ranked(child, head, tag):
            cell = attached.setdefault((child, is_left), Cell())
            if len(cell.edges) < _FILLINGS:
                cell.edges.append(Edge([*before, cells[child], *after], {"attachment": score}))
    for score, parts in orders:
        centre = parts.index(head)
        symbols: list[Symbol] = [
            cells[head] if part is head else attached[part, place < centre]
            for place, part in enumerate(parts)
        ]
        yield symbols, {"order": score}
