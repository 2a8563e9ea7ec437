"""Puts `:tense` and `:refer-number` hints into a graph, and takes them out.

>>> from fairseq_amr.graph.line import decode_line, encode_line
>>> graph = decode_line("( and :op1 ( rain-01 ) :op2 ( stay-01 :mode imperative ) )".split())
>>> print(*encode_line(with_tense(graph, "future").graph))
( and :op1 ( rain-01 :tense future ) :op2 ( stay-01 :mode imperative ) )
"""

import random
from collections.abc import Iterable
from typing import NamedTuple

from fairseq_amr.errors import InputError
from fairseq_amr.graph.canonical import canonical, in_fixed_order
from fairseq_amr.graph.draft import Traced
from fairseq_amr.graph.graph import Edge, Graph, Node
from fairseq_amr.graph.inventory import HINTS, SENTENCES
from fairseq_amr.graph.normalize import without_sense
from fairseq_amr.graph.roles import NUMBERED_ROLE, heads_a_clause

TENSE, NUMBER = ":tense", ":refer-number"
_MOODS = ("imperative", "expressive")
_OF_NOUNS = frozenset({":name", ":wiki", ":mod", NUMBER})
_LISTS = frozenset({"and", "or", "either", "amr-choice", SENTENCES})
# Concepts that only join clauses, and the roles of those that are main clauses.
_CONNECTIVES = {
    "contrast": (":ARG1", ":ARG2"),
    "have-concession": (":ARG1",),
    "have-condition": (":ARG1",),
    "instead-of": (":ARG1",),
    "request-confirmation": (":ARG1",),
}


class Hint(NamedTuple):
    node: int
    role: str
    value: str


def hints_of(graph: Graph) -> list[Hint]:
    """List the hints of a graph."""
    edges = (edge for edge in graph.edges if edge.role in HINTS)
    return [Hint(source, role, graph.nodes[target].label) for source, role, target in edges]


def with_hints(graph: Graph, hints: Iterable[Hint]) -> Traced:
    """Add hints, each after its node's other branches. A hint that a node has already stays."""
    nodes, edges, origins = list(graph.nodes), list(graph.edges), list(range(len(graph.nodes)))
    given = {(hint.node, hint.role) for hint in hints_of(graph)}
    for node, role, value in hints:
        if (node, role) not in given and not nodes[node].constant:
            given.add((node, role))
            edges.append(Edge(node, role, len(nodes)))
            nodes.append(Node(value, constant=True))
            origins.append(node)
    hinted = Traced.renumbered(*Graph.renumbered(nodes, edges))
    return Traced(hinted.graph, tuple(origins[node] for node in hinted.origins))


def main_clauses(graph: Graph) -> list[int]:
    """List the nodes that head the main clauses of a canonical graph."""
    outgoing = graph.outgoing()

    def joined_by(node: int) -> list[int]:
        lemma, edges = without_sense(graph.nodes[node]), outgoing[node]
        if lemma in _LISTS:
            return [edge.target for edge in edges if NUMBERED_ROLE.fullmatch(edge.role)]
        if lemma == "cause":  # "so" before a clause, but a verb before a thing
            effects = (edge.target for edge in edges if edge.role == ":ARG1")
            return [e for e in effects if any(heads_a_clause(each.role) for each in outgoing[e])]
        return [edge.target for edge in edges if edge.role in _CONNECTIVES.get(lemma, ())]

    heads, queue, seen = [], [0], {0}
    for node in queue:
        clauses = joined_by(node)
        if not clauses and not graph.nodes[node].constant:
            heads.append(node)
        queue += (each for each in dict.fromkeys(clauses) if each not in seen)
        seen.update(clauses)
    return sorted(heads)


def with_tense(graph: Graph, tense: str) -> Traced:
    """Give a tense to each main clause that has none and is no imperative.

    The graph may be canonical, and then stays so, or as it was written.
    """
    if tense not in HINTS[TENSE]:
        raise InputError(f"tense must be past, present or future, not {tense!r}")
    plain, origins = canonical(graph)
    outgoing = plain.outgoing()
    heads = [origins[node] for node in main_clauses(plain) if _takes_tense(plain, outgoing, node)]
    # UMR says "may" with a constant, which the canonical form turns into a modal above its verb.
    holders = {
        edge.target: edge.source for edge in graph.edges if graph.nodes[edge.target].constant
    }
    hinted = with_hints(graph, (Hint(holders.get(node, node), TENSE, tense) for node in heads))
    return hinted.then(in_fixed_order) if plain == graph else hinted


def _takes_tense(graph: Graph, outgoing: list[list[Edge]], node: int) -> bool:
    """A command has no tense, and nor has a bare name, date or noun. A hint is never replaced."""
    lists = [edge.source for edge in graph.edges if edge.target == node]
    edges = outgoing[node] + [edge for each in lists for edge in outgoing[each]]
    if any(edge.role == ":mode" and graph.nodes[edge.target].label in _MOODS for edge in edges):
        return False
    label, roles = graph.nodes[node].label, {edge.role for edge in outgoing[node]}
    if TENSE in roles or label == "date-entity":
        return False
    is_predicate = without_sense(graph.nodes[node]) != label
    return is_predicate or not roles <= _OF_NOUNS or any(e.role == ":domain" for e in edges)


def thinned(graph: Graph, chance: random.Random) -> Graph:
    """Drop some of a canonical graph's hints at random, so that a model learns to do without them.

    Half of all graphs lose every hint. The others keep what `--tense` would give, or a random
    share, or all. The other branches keep their order.
    """
    edges = [edge for edge in graph.edges if edge.role in HINTS]
    draw = chance.random()
    if draw < 0.5:
        kept = set()
    elif draw < 0.65:
        heads = main_clauses(graph)
        kept = {edge for edge in edges if edge.role == TENSE and edge.source in heads}
    else:
        share = chance.random() if draw < 0.85 else 1
        kept = {edge for edge in edges if chance.random() < share}
    if len(kept) == len(edges):
        return graph
    left = (edge for edge in graph.edges if edge.role not in HINTS or edge in kept)
    return Graph.rooted(graph.nodes, left)
