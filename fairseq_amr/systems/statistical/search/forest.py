"""A packed forest: each cell has alternative edges, and each edge a row of words and cells.

>>> noun = Cell([Edge(["otter"]), Edge(["otters"])])
>>> sorted(" ".join(words) for words in sentences(Cell([Edge(["the", noun]), Edge([noun])])))
['otter', 'otters', 'the otter', 'the otters']
"""

from collections.abc import Iterable, Iterator, Mapping
from itertools import product

from fairseq_amr.systems.statistical.tokens import Words

Features = Mapping[str, float]


class Cell:
    __slots__ = ("edges",)

    def __init__(self, edges: Iterable["Edge"] = ()) -> None:
        self.edges = list(edges)


Symbol = str | Cell


class Edge:
    """One use of a rule. `kind` and `source` only describe it, for the printed derivation."""

    __slots__ = ("features", "kind", "length", "parts", "source", "tails")

    def __init__(
        self,
        symbols: Iterable[Symbol],
        features: Features | None = None,
        kind: str = "",
        source: str = "",
    ) -> None:
        self.features, self.kind, self.source = features or {}, kind, source
        self.parts: list[Words | Cell] = []  # runs of words, and cells
        self.tails: list[Cell] = []
        self.length = 0
        for symbol in symbols:
            if isinstance(symbol, Cell):
                self.parts.append(symbol)
                self.tails.append(symbol)
                continue
            self.length += 1
            if self.parts and isinstance(self.parts[-1], tuple):
                self.parts[-1] += (symbol,)
            else:
                self.parts.append((symbol,))


def bottom_up(root: Cell) -> list[Cell]:
    """Every cell under the root, each after those that it uses."""
    order, seen = [], {root}
    path = [(root, _tails(root))]
    while path:
        cell, tails = path[-1]
        if (tail := next((each for each in tails if each not in seen), None)) is None:
            order.append(cell)
            path.pop()
        else:
            seen.add(tail)
            path.append((tail, _tails(tail)))
    return order


def sentences(root: Cell) -> set[Words]:
    """All that a forest says. There are exponentially many, so this is for small ones."""
    found: dict[Cell, set[Words]] = {}
    for cell in bottom_up(root):
        found[cell] = {
            sum(runs, ())
            for edge in cell.edges
            for runs in product(*(found[p] if isinstance(p, Cell) else [p] for p in edge.parts))
        }
    return found[root]


def _tails(cell: Cell) -> Iterator[Cell]:
    return (tail for edge in cell.edges for tail in edge.tails)
