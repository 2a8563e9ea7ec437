"""Parts a graph into smaller ones that say the same, which a model says better one by one.

A graph parts at its sentences, at a conjunction of clauses, and at a list whose context holds for
each of its items. Each part has that context whole. A large branch that an earlier part has said
comes back with only what identifies it.

>>> from fairseq_amr.graph.line import decode_line, encode_line
>>> line = "( and :op1 ( eat :ARG0 ( cat :mod ( old ) ) ) :op2 ( nap :ARG0 #2 ) :time ( now ) )"
>>> for part in at_conjunction(decode_line(line.split())):
...     print(*encode_line(part.graph))
( eat :ARG0 ( cat :mod ( old ) ) :time ( now ) )
( nap :ARG0 ( cat :mod ( old ) ) :time ( now ) )
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice, pairwise
from math import ceil

from fairseq_amr.english.words import word_set
from fairseq_amr.graph import inventory
from fairseq_amr.graph.draft import Draft, Traced, replace
from fairseq_amr.graph.graph import Edge, Graph
from fairseq_amr.graph.normalize import without_sense
from fairseq_amr.graph.roles import NUMBERED_ROLE, heads_a_clause, uninverted

# What is said of a whole list under one of these is not said of each item.
_COLLECTIVE = word_set(
    """
    or between sum-of product-of equal include have-degree have-quant cause have-condition choose
    compare differ distinguish amr-choice deny doubt refuse suffice consist comprise cost weigh meet
    share mix combine outnumber marry divide split connect separate except instead-of
    """
)
_NOT_TO_A_LIST = word_set(":condition :concession :compared-to :quant :consist-of :time :duration")
# In a list's context, these hold for all of its items together.
_TOTALS = word_set(
    "together total altogether combine joint only just alone each-other one-another respective"
)
_AMOUNTS = (":quant", ":value")
_IDENTIFYING = word_set(":name :polarity :refer-number :quant :mod :poss :ord :unit")
_SMALL = 10  # nodes. A branch of this size is said whole each time that it is mentioned
_MOST_GROWTH = 8  # of all parts together, as a multiple of the graph
_LEAST_ROOM = 2_000  # in nodes, for the parts of a small graph


def at_sentences(graph: Graph) -> list[Traced]:
    """Part a `multi-sentence` graph. Like the others here, return nothing if that is not safe."""
    splitter = _Splitter(graph)
    items = splitter.items(0)
    if graph.nodes[0].label != inventory.SENTENCES or not splitter.is_list(0):
        return []
    return splitter.split([0], [[item] for item in items])


def at_conjunction(graph: Graph, *, fewest: int = 2) -> list[Traced]:
    """Part a graph whose top is an `and` of at least so many clauses."""
    splitter = _Splitter(graph)
    items = splitter.items(0)
    if not (splitter.is_list(0) and len(items) >= fewest):
        return []
    if not all(splitter.is_clause(item.target) for item in items):
        return []
    return splitter.split([0], [[item] for item in items])


def at_list(graph: Graph, *, fewest: int, size: int) -> list[Traced]:
    """Part the longest list, if it has at least `fewest` items, into groups of up to `size`."""
    splitter = _Splitter(graph)
    path = max(
        splitter.paths_to_lists(), key=lambda each: len(splitter.items(each[-1])), default=[]
    )
    if not path or len(items := splitter.items(path[-1])) < fewest:
        return []
    are_clauses = all(splitter.is_clause(item.target) for item in items)
    count = len(items) if are_clauses else max(ceil(len(items) / size), 2)
    ends = [len(items) * number // count for number in range(count + 1)]
    return splitter.split(path, [items[start:end] for start, end in pairwise(ends)])


def at_contrast(graph: Graph) -> list[Traced]:
    """Part "A, but B" into "A. But B."."""
    splitter = _Splitter(graph)
    edges = splitter.outgoing[0]
    roles = sorted(edge.role for edge in edges)
    if without_sense(graph.nodes[0]) != "contrast" or roles != [":ARG1", ":ARG2"]:
        return []
    return splitter.split([0], [[edge] for edge in sorted(edges)])


class _Splitter:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self.outgoing = graph.outgoing()
        self._labels = [without_sense(node) for node in graph.nodes]

    def items(self, node: int) -> list[Edge]:
        numbered = ((NUMBERED_ROLE.fullmatch(edge.role), edge) for edge in self.outgoing[node])
        return [edge for _, edge in sorted((int(n[2]), edge) for n, edge in numbered if n)]

    def is_clause(self, node: int) -> bool:
        edges = self.outgoing[node]
        if self._labels[node] in ("and", inventory.SENTENCES):
            edges = [edge for item in self.items(node) for edge in self.outgoing[item.target]]
        return any(heads_a_clause(edge.role) for edge in edges)

    def is_list(self, node: int) -> bool:
        is_conjunction = self._labels[node] in ("and", inventory.SENTENCES)
        roles = {edge.role for edge in self.outgoing[node]}
        return is_conjunction and roles.isdisjoint({":polarity", ":quant", ":degree"})

    def paths_to_lists(self) -> Iterator[list[int]]:
        """Yield the way from the root to each list that can be said an item at a time."""
        parents, queue = {0: 0}, [0]
        for node in queue:
            edges = self.outgoing[node]
            if self._labels[node] in _COLLECTIVE or any(e.role == ":polarity" for e in edges):
                continue
            if self.is_list(node):
                path = [node]
                while path[-1]:
                    path.append(parents[path[-1]])
                yield path[::-1]
            for _, role, target in edges:
                if not (role in _NOT_TO_A_LIST or uninverted(role) or target in parents):
                    parents[target] = node
                    queue.append(target)

    def split(self, path: Sequence[int], groups: Sequence[Sequence[Edge]]) -> list[Traced]:
        """Make a graph for each group of the branches of the last node on a path."""
        hub, moved = path[-1], {edge for group in groups for edge in group}
        tops = {edge.target for edge in moved}
        alone = (group[0].target for group in groups if len(group) == 1)
        if not groups or hub in tops or any(self._graph.nodes[top].constant for top in alone):
            return []
        if hub == 0 and any(edge.target == 0 for edge in self._graph.edges):
            return []
        shared = [edge for edge in self.outgoing[hub] if edge not in moved]
        context = self._below([0], lambda edge: edge not in moved and edge.target not in tops)
        are_clauses = all(map(self.is_clause, tops))
        if self._has_a_total(context, counts_amounts=not are_clauses):
            return []
        room = max(_MOST_GROWTH * len(self._graph.nodes), _LEAST_ROOM)
        parts: list[Traced] = []
        brief = set(tops)  # another group's top is said in its own turn
        for group in groups:
            own = {edge.target for edge in group}
            part = self._extract(hub, [*_renumbered(group), *shared], brief, own)
            brief.update(n for n in part.origins if n not in context and not self._is_small(n))
            parts.append(part.through(_dissolve(part.graph, part.origins.index(hub))))
            if (room := room - len(part.origins)) < 0:
                return []
        return parts

    def _below(
        self, tops: list[int], follows: Callable[[Edge], bool], most: int | None = None
    ) -> set[int]:
        seen = set(tops)
        for node in islice(tops, most):
            for edge in self.outgoing[node][:most]:
                if edge.target not in seen and follows(edge):
                    seen.add(edge.target)
                    tops.append(edge.target)
        return seen

    def _is_small(self, node: int) -> bool:
        return (
            len(self._below([node], lambda edge: edge.role not in inventory.HINTS, most=_SMALL))
            <= _SMALL
        )

    def _has_a_total(self, context: set[int], *, counts_amounts: bool) -> bool:
        """Tell whether a list's context has a word or an amount that each part would repeat."""
        if any(self._labels[node] in _TOTALS for node in context):
            return True
        edges = (edge for node in context for edge in self.outgoing[node])
        return counts_amounts and any(edge.role in _AMOUNTS for edge in edges)

    def _extract(self, hub: int, branches: list[Edge], brief: set[int], own: set[int]) -> Traced:
        numbers, edges, queue = {0: 0}, [], [0]
        for node in queue:
            is_brief = node in brief and node not in own
            for edge in branches if node == hub else self.outgoing[node]:
                if is_brief and not self._identifies(edge):
                    continue
                if edge.target not in numbers:
                    numbers[edge.target] = len(numbers)
                    queue.append(edge.target)
                edges.append(Edge(numbers[node], edge.role, numbers[edge.target]))
        nodes = [self._graph.nodes[node] for node in queue]
        part = Traced.renumbered(*Graph.renumbered(nodes, edges))
        return Traced(part.graph, tuple(queue[node] for node in part.origins))

    def _identifies(self, edge: Edge) -> bool:
        """Tell whether a node needs this branch each time that it is mentioned."""
        label = self._labels[edge.source]
        if edge.role in _IDENTIFYING or edge.role.startswith(":op"):
            return True
        if label in ("person", "thing"):  # "the teacher", "her brother"
            is_named = any(each.role == ":name" for each in self.outgoing[edge.source])
            return uninverted(edge.role) is not None and not is_named
        return inventory.is_structure(label)


def _renumbered(group: Sequence[Edge]) -> Iterator[Edge]:
    for number, edge in enumerate(group, 1):
        found = NUMBERED_ROLE.fullmatch(edge.role)
        yield edge._replace(role=f"{found[1]}{number}") if found else edge


def _dissolve(graph: Graph, node: int) -> Traced:
    """Put the only item of a list, or the first half of a contrast, in the place of its hub."""
    draft = Draft(graph)
    hub = next(vertex for vertex in draft.vertices() if vertex.origin == node)
    first = hub.one(":op1", ":snt1", ":ARG1")
    if first and not (first.target.constant or hub.one(":op2", ":snt2")):
        first.cut()
        for branch in list(hub.branches):
            branch.move_to(first.target)
        replace(hub, first.target)
    return draft.finish()
