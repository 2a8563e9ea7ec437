"""A rooted, directed, labelled graph with no variable names."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from fairseq_amr import limits
from fairseq_amr.errors import InputError


class Node(NamedTuple):
    label: str  # unquoted
    constant: bool = False


class Edge(NamedTuple):
    source: int
    role: str  # with its colon, and as written: `:ARG0-of` is not turned round
    target: int


class Step(NamedTuple):
    """One edge of a depth-first walk."""

    closed: int  # how many concept nodes the walk left since the last edge
    edge: Edge
    new: bool  # False for a re-entrancy


@dataclass(frozen=True)
class Graph:
    """Nodes and edges in depth-first order from the root, which is node 0.

    Make one with `Graph.rooted`. Graphs that differ only in their variable names, or in which
    mention of a variable holds its definition, are equal.
    """

    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]

    @classmethod
    def rooted(cls, nodes: Sequence[Node], edges: Iterable[Edge]) -> "Graph":
        """What can be reached from `nodes[0]`, renumbered. Sibling edges keep their order."""
        return cls.renumbered(nodes, edges)[0]

    @classmethod
    def renumbered(
        cls, nodes: Sequence[Node], edges: Iterable[Edge]
    ) -> tuple["Graph", dict[int, int]]:
        """`rooted`, and the new number of each node that it kept."""
        outgoing = _by_source(len(nodes), edges)
        numbers = {0: 0}
        ordered = []
        pending = outgoing[0][::-1]
        while pending:
            source, role, target = pending.pop()
            if target not in numbers:
                numbers[target] = len(numbers)
                pending += reversed(outgoing[target])
            ordered.append(Edge(numbers[source], role, numbers[target]))
        graph = cls(tuple(nodes[index] for index in numbers), tuple(ordered))
        graph._check_limits()
        return graph, numbers

    def outgoing(self) -> list[list[Edge]]:
        """The edges that leave each node, in new lists."""
        return _by_source(len(self.nodes), self.edges)

    def walk(self) -> Iterator[Step]:
        """The edges, each with what is needed to write it in brackets."""
        path, seen = [0], 1
        for edge in self.edges:
            closed = 0
            while path[-1] != edge.source:
                path.pop()
                closed += 1
            new = edge.target == seen
            seen += new
            if new and not self.nodes[edge.target].constant:
                path.append(edge.target)
            yield Step(closed, edge, new)

    def _check_limits(self) -> None:
        longest = max(len(node.label) for node in self.nodes)
        longest = max([longest, *(len(edge.role) for edge in self.edges)])
        for size, limit, what in (
            (len(self.nodes), limits.MAX_NODES, "nodes"),
            (len(self.edges), limits.MAX_EDGES, "edges"),
            (longest, limits.MAX_LABEL_CHARACTERS, "characters in one label"),
        ):
            if size > limit:
                raise InputError(f"the graph has {size:,} {what}; the limit is {limit:,}")


def _by_source(num_nodes: int, edges: Iterable[Edge]) -> list[list[Edge]]:
    outgoing: list[list[Edge]] = [[] for _ in range(num_nodes)]
    for edge in edges:
        outgoing[edge.source].append(edge)
    return outgoing
