"""Ambiguity preservation (Knight and Langkilde 2000): the sentences that two forests share.

Two context-free grammars cannot be intersected, but a grammar and a lattice can, by parsing the
lattice. So each forest is expanded into a lattice and parsed by the other. The two results say the
same sentences, each with the structure of one meaning, and the answer is their union.

>>> from fairseq_amr.systems.statistical.search.forest import sentences
>>> noun = Cell([Edge(["otter"]), Edge(["otters"])])
>>> sentences(shared(Cell([Edge(["the", noun])]), Cell([Edge([noun]), Edge(["the", "otter"])])))
{('the', 'otter')}
"""

from collections import defaultdict
from collections.abc import Iterable

from fairseq_amr.errors import InputError
from fairseq_amr.systems.statistical.search.forest import Cell, Edge, Symbol

MOST_STATES = 20_000  # a lattice copies what a forest shares, so it can be exponentially larger

_END = ("", -1)  # the arc that marks a state where a sentence may end
Arc = tuple[str, int]


class Lattice:
    """A word lattice without empty arcs. It is built from the end, and equal states are one."""

    def __init__(self, forest: Cell) -> None:
        self.arcs: list[tuple[Arc, ...]] = []  # for each state
        self._states: dict[tuple[Arc, ...], int] = {}
        self._starts: dict[tuple[Cell, int], int] = {}
        self.start = self._expand(forest, self._state([_END]))

    def is_final(self, state: int) -> bool:
        return _END in self.arcs[state]

    def _state(self, arcs: Iterable[Arc]) -> int:
        key = tuple(sorted(set(arcs)))
        if key not in self._states:
            self._states[key] = len(self.arcs)
            self.arcs.append(key)
        return self._states[key]

    def _expand(self, cell: Cell, end: int) -> int:
        if (cell, end) not in self._starts:
            if len(self.arcs) > MOST_STATES:
                raise InputError(f"the graph's word lattice has over {MOST_STATES:,} states")
            arcs: list[Arc] = []
            for edge in cell.edges:
                state = end
                for each in reversed(_symbols(edge)):
                    if isinstance(each, str):
                        state = self._state([(each, state)])
                    else:
                        state = self._expand(each, state)
                arcs += self.arcs[state]
            self._starts[cell, end] = self._state(arcs)
        return self._starts[cell, end]


def shared(one: Cell, other: Cell) -> Cell:
    """Build the forest of the sentences that both have. It has no edges if there are none."""
    lattices = Lattice(other), Lattice(one)
    return Cell([*parse(one, lattices[0]).edges, *parse(other, lattices[1]).edges])


def parse(forest: Cell, lattice: Lattice) -> Cell:
    """The derivations of the forest that are paths through the lattice (Bar-Hillel et al. 1961).

    The parser follows all paths of the same words at once, so no derivation is found twice.
    """
    States = frozenset[int]
    chart: dict[tuple[Cell, States], dict[States, Cell]] = {}

    def ends(symbol: Symbol, start: States) -> Iterable[tuple[States, Symbol]]:
        if isinstance(symbol, str):
            end = frozenset(
                to for each in start for word, to in lattice.arcs[each] if word == symbol
            )
            return [(end, symbol)] if end else []
        if (symbol, start) not in chart:
            cells: dict[States, Cell] = defaultdict(Cell)
            for edge in symbol.edges:
                paths: list[tuple[States, list[Symbol]]] = [(start, [])]
                for each in _symbols(edge):
                    paths = [(to, [*row, part]) for at, row in paths for to, part in ends(each, at)]
                for end, row in paths:
                    cells[end].edges.append(Edge(row, edge.features, edge.kind, edge.source))
            chart[symbol, start] = cells
        return chart[symbol, start].items()

    found = ends(forest, frozenset([lattice.start]))
    return Cell(Edge([cell]) for states, cell in found if any(map(lattice.is_final, states)))


def _symbols(edge: Edge) -> list[Symbol]:
    return [each for part in edge.parts for each in ([part] if isinstance(part, Cell) else part)]
