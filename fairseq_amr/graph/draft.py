"""A graph that can be edited, and that remembers which node of the original each node stands for.

>>> from fairseq_amr.graph.line import decode_line, encode_line
>>> draft = Draft(decode_line("( go :ARG0 ( boy ) :time ( now ) )".split()))
>>> draft.root.one(":ARG0").cut()
>>> graph, origins = draft.finish()
>>> " ".join(encode_line(graph)), origins
('( go :time ( now ) )', (0, 2))
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from fairseq_amr.graph.graph import Edge, Graph, Node
from fairseq_amr.graph.normalize import without_sense
from fairseq_amr.graph.roles import heads_a_clause


class Traced(NamedTuple):
    """A rewritten graph, and for each of its nodes the original node that gave rise to it."""

    graph: Graph
    origins: tuple[int, ...]

    @classmethod
    def of(cls, graph: Graph) -> "Traced":
        return cls(graph, tuple(range(len(graph.nodes))))

    @classmethod
    def renumbered(cls, graph: Graph, numbers: dict[int, int]) -> "Traced":
        """Trace the result of `Graph.renumbered`."""
        return cls(graph, tuple(sorted(numbers, key=numbers.__getitem__)))

    def then(self, step: Callable[[Graph], "Traced"]) -> "Traced":
        """Rewrite the graph further."""
        return self.through(step(self.graph))

    def through(self, later: "Traced") -> "Traced":
        """Trace a rewriting of this graph back to the original."""
        return Traced(later.graph, tuple(self.origins[node] for node in later.origins))

    def numbers(self) -> dict[int, int]:
        """Map each original node that is left to the first node that stands for it."""
        return {origin: node for node, origin in reversed(list(enumerate(self.origins)))}


@dataclass(eq=False)
class Branch:
    source: "Vertex"
    role: str
    target: "Vertex"

    def cut(self) -> None:
        del self.source.branches[self], self.target.arrivals[self]

    def point_at(self, target: "Vertex") -> None:
        del self.target.arrivals[self]
        self.target = target
        target.arrivals[self] = None

    def move_to(self, source: "Vertex") -> None:
        del self.source.branches[self]
        self.source = source
        source.branches[self] = None


@dataclass(eq=False, repr=False)
class Vertex:
    label: str
    origin: int
    constant: bool = False
    # Both are ordered sets, so that a branch is cut in constant time.
    branches: dict[Branch, None] = field(default_factory=dict)
    arrivals: dict[Branch, None] = field(default_factory=dict)

    @property
    def node(self) -> Node:
        return Node(self.label, self.constant)

    @property
    def lemma(self) -> str:
        return without_sense(self.node)

    @property
    def is_predicate(self) -> bool:
        """Tell whether it has a sense or arguments, and so could head a clause."""
        return self.lemma != self.label or self.has_arguments

    @property
    def has_arguments(self) -> bool:
        return any(heads_a_clause(branch.role) for branch in self.branches)

    def under(self, *roles: str) -> list[Branch]:
        return [branch for branch in self.branches if branch.role in roles]

    def one(self, *roles: str) -> Branch | None:
        return next((branch for branch in self.branches if branch.role in roles), None)

    def has(self, role: str, label: str) -> bool:
        return any(branch.target.label == label for branch in self.under(role))

    def link(self, role: str, target: "Vertex") -> "Vertex":
        """Add a branch, and return its target."""
        branch = Branch(self, role, target)
        self.branches[branch] = target.arrivals[branch] = None
        return target


class Draft:
    def __init__(self, graph: Graph) -> None:
        vertices = [Vertex(node.label, n, node.constant) for n, node in enumerate(graph.nodes)]
        # The root hangs from this, so that it is replaced like any other node.
        self.top = Vertex("", -1)
        self.top.link("", vertices[0])
        for source, role, target in graph.edges:
            vertices[source].link(role, vertices[target])

    @property
    def root(self) -> Vertex:
        return next(iter(self.top.branches)).target

    def vertices(self) -> list[Vertex]:
        """List what can still be reached, nearest to the root first."""
        return list(below(self.root))

    def finish(self) -> Traced:
        vertices = self.vertices()
        places = {vertex: place for place, vertex in enumerate(vertices)}
        graph, numbers = Graph.renumbered(
            [vertex.node for vertex in vertices],
            [Edge(places[v], b.role, places[b.target]) for v in vertices for b in v.branches],
        )
        origins = Traced.renumbered(graph, numbers).origins
        return Traced(graph, tuple(vertices[place].origin for place in origins))


def below(top: Vertex) -> Iterator[Vertex]:
    """Walk breadth-first over a vertex and all that it leads to."""
    seen, queue = {top}, [top]
    for vertex in queue:
        yield vertex
        for branch in vertex.branches:
            if branch.target not in seen:
                seen.add(branch.target)
                queue.append(branch.target)


def replace(old: Vertex, new: Vertex) -> None:
    """Make every branch that leads to one vertex lead to another."""
    for branch in list(old.arrivals):
        branch.point_at(new)
