"""Changes to a graph after which its sentence no longer says it.

Each function lists every way to make its kind of change, as the edges that replace others.
"""

import random
from collections.abc import Callable, Iterator, Mapping
from itertools import combinations

from fairseq_amr.graph.graph import Edge, Graph, Node
from fairseq_amr.graph.inventory import PRONOUNS
from fairseq_amr.graph.normalize import without_sense
from fairseq_amr.graph.roles import ARGUMENT, NUMBERED_ROLE, inverted, uninverted

Changes = Iterator[Mapping[Edge, Edge | None]]  # what takes the place of some edges

_PEOPLE = (PRONOUNS - {"it"}) | {"person", "man", "woman", "boy", "girl", "child"}
_ADJUNCTS = (":mod", ":time", ":location", ":manner", ":poss", ":quant", ":purpose", ":degree")


def exchanged_roles(graph: Graph, among: Callable[[Node], bool] = lambda node: True) -> Changes:
    """The `:ARG0` of a predicate trades its role with another of its arguments."""
    for one, other in combinations(graph.edges, 2):
        (head, role, filler), (same, rival, second) = _forward(one), _forward(other)
        fillers = graph.nodes[filler], graph.nodes[second]
        if head == same and filler != second and ":ARG0" in {role} ^ {rival}:
            are_arguments = ARGUMENT.fullmatch(role) and ARGUMENT.fullmatch(rival)
            if are_arguments and all(map(among, fillers)):
                yield {one: _with_role(one, rival), other: _with_role(other, role)}


def exchanged_people(graph: Graph) -> Changes:
    """The same, where both are people, so that only the sentence can tell."""
    return exchanged_roles(graph, lambda node: node.label in _PEOPLE)


def moved_negation(graph: Graph) -> Changes:
    negations = [
        e for e in graph.edges if (e.role, graph.nodes[e.target].label) == (":polarity", "-")
    ]
    negated = {edge.source for edge in negations}
    for edge in negations:
        yield from ({edge: edge._replace(source=n)} for n in _predicates(graph) if n not in negated)


def moved_modifier(graph: Graph) -> Changes:
    """It goes from one predicate to another, or from one thing to another."""
    predicates = set(_predicates(graph))
    things = {e.target for e in graph.edges if ARGUMENT.fullmatch(e.role)} - predicates
    for edge in (edge for edge in graph.edges if edge.role in _ADJUNCTS):
        others = (predicates if edge.source in predicates else things) - _below(graph, edge.target)
        for node in sorted(others - {edge.source}):
            moved = edge._replace(source=node)
            if not graph.nodes[node].constant and moved not in graph.edges:
                yield {edge: moved}


def exchanged_numbers(graph: Graph) -> Changes:
    counts = [e for e in graph.edges if e.role == ":quant" and graph.nodes[e.target].constant]
    for one, other in combinations(counts, 2):
        if graph.nodes[one.target] != graph.nodes[other.target] and one.source != other.source:
            yield {one: one._replace(target=other.target), other: other._replace(target=one.target)}


def dropped_conjunct(graph: Graph) -> Changes:
    """The graph loses the last item of a list, so the sentence says more than it does."""
    for node, edges in zip(graph.nodes, graph.outgoing(), strict=True):
        items = [edge for edge in edges if NUMBERED_ROLE.fullmatch(edge.role)]
        if node.label == "and" and len(items) > 2:
            yield {items[-1]: None}


CORRUPTIONS: dict[str, Callable[[Graph], Changes]] = {
    "roles exchanged": exchanged_roles,
    "roles of two people exchanged": exchanged_people,
    "negation moved": moved_negation,
    "modifier moved": moved_modifier,
    "numbers exchanged": exchanged_numbers,
    "conjunct dropped from the graph": dropped_conjunct,
}


def corrupted(graph: Graph, kind: str, chance: random.Random) -> Graph | None:
    """Make one change of a kind, if the graph allows any."""
    if not (changes := list(CORRUPTIONS[kind](graph))):
        return None
    change = chance.choice(changes)
    return Graph.rooted(graph.nodes, filter(None, (change.get(e, e) for e in graph.edges)))


def _forward(edge: Edge) -> Edge:
    role = uninverted(edge.role)
    return Edge(edge.target, role, edge.source) if role else edge


def _with_role(edge: Edge, role: str) -> Edge:
    return edge._replace(role=inverted(role) if uninverted(edge.role) else role)


def _predicates(graph: Graph) -> list[int]:
    return [number for number, node in enumerate(graph.nodes) if without_sense(node) != node.label]


def _below(graph: Graph, top: int) -> set[int]:
    outgoing, found = graph.outgoing(), [top]
    for node in found:
        found += {edge.target for edge in outgoing[node]}.difference(found)
    return set(found)
