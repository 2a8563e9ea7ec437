"""From scored edges to a graph that is valid whatever the scores.

The best tree joins all nodes, and likely edges beyond it are re-entrancies. Edges then take their
roles, surest first, such that no predicate has an argument twice, or one that PropBank denies it.
"""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from fairseq_amr.english.word_tables import arguments_of
from fairseq_amr.graph.canonical import in_fixed_order
from fairseq_amr.graph.graph import Edge, Graph, Node
from fairseq_amr.graph.line import ROLE
from fairseq_amr.graph.normalize import without_sense
from fairseq_amr.graph.roles import ARGUMENT, NUMBERED_ROLE, inverted, uninverted
from fairseq_amr.graph.values import with_legal_values
from fairseq_amr.systems.parser.biaffine.arborescence import best_parents
from fairseq_amr.systems.parser.biaffine.reading import EdgeScores

_LEAST_FOR_REENTRANCY = np.log(0.5)
_SINGLE = (":name", ":polarity", ":mode", ":polite", ":unit", ":value", ":day", ":month", ":year")
_MOST_SENSES = 100


def assemble(
    scores: EdgeScores, roles: Sequence[str], *, propbank_only: bool
) -> tuple[Graph, float]:
    """Give the graph, and the mean log-probability of its tree."""
    nodes = [in_propbank(each.node) if propbank_only else each.node for each in scores.nodes]
    parents = best_parents(scores.parents + scores.joined * (1 - np.eye(len(nodes))))
    tree = [(parent, child) for child, parent in enumerate(parents) if parent != child]
    further = [
        (one, other)
        for one, other in np.argwhere(np.triu(scores.joined > _LEAST_FOR_REENTRANCY, 1)).tolist()
        if parents[one] != other and parents[other] != one
        if not (nodes[one].constant or nodes[other].constant)
    ]

    def fits(edge: Edge) -> bool:
        return _may_have(nodes[edge.source], edge.role, propbank_only=propbank_only)

    edges = _numbered(_with_roles(scores, roles, fits, tree, further))
    # A node has the same value only once.
    distinct = {
        (*e[:2], nodes[e.target] if nodes[e.target].constant else e.target): e for e in edges
    }
    written = [
        Edge(target, inverted(role), source)
        if parents[source] == target
        else Edge(source, role, target)
        for source, role, target in distinct.values()
    ]
    root = next(child for child, parent in enumerate(parents) if parent == child)
    swap = {0: root, root: 0}
    graph = Graph.rooted(
        [nodes[swap.get(place, place)] for place in range(len(nodes))],
        [Edge(swap.get(one, one), role, swap.get(other, other)) for one, role, other in written],
    )
    score = float(scores.parents[range(len(nodes)), parents].mean())
    return in_fixed_order(with_legal_values(graph)).graph, score


def in_propbank(node: Node) -> Node:
    """Replace a roleset that PropBank lacks by the lemma's first, or by the bare lemma.

    >>> [in_propbank(Node(label)).label for label in ("sue-77", "zorb-01", "sue-02", "cat")]
    ['sue-02', 'zorb', 'sue-02', 'cat']
    """
    lemma = without_sense(node)
    if lemma == node.label or arguments_of(node.label) is not None:
        return node
    rolesets = (f"{lemma}-{sense:02}" for sense in range(_MOST_SENSES))
    return Node(next((each for each in rolesets if arguments_of(each) is not None), lemma))


def _may_have(node: Node, role: str, *, propbank_only: bool) -> bool:
    if node.constant or role == ROLE or uninverted(role):
        return False
    if not ARGUMENT.fullmatch(role):
        return True
    arguments = arguments_of(node.label)
    return not propbank_only if arguments is None else role in arguments


def _with_roles(
    scores: EdgeScores,
    roles: Sequence[str],
    fits: Callable[[Edge], bool],
    tree: list[tuple[int, int]],
    further: list[tuple[int, int]],
) -> list[Edge]:
    """Give forward edges. A re-entrancy is left out if its best role is not to be had."""
    taken: set[tuple[int, str]] = set()

    def is_allowed(edge: Edge) -> bool:
        return fits(edge) and edge[:2] not in taken

    def chances(pair: tuple[int, int]) -> np.ndarray:
        return scores.joined[pair] + np.concatenate([scores.roles[pair], scores.roles[pair[::-1]]])

    edges = []
    for pairs in (tree, further):
        for pair in sorted(pairs, key=lambda pair: -chances(pair).max()):
            ranked = (divmod(int(each), len(roles)) for each in np.argsort(-chances(pair)))
            options = (Edge(pair[back], roles[role], pair[1 - back]) for back, role in ranked)
            if pairs is tree:
                edge = next(filter(is_allowed, options), Edge(pair[0], ":mod", pair[1]))
            elif not is_allowed(edge := next(options)):
                continue
            edges.append(edge)
            if ARGUMENT.fullmatch(edge.role) or edge.role in _SINGLE:
                taken.add(edge[:2])
    return edges


def _numbered(edges: list[Edge]) -> list[Edge]:
    """Number the items of each list in the order of their words, which is that of the nodes."""
    listed: Counter[tuple[int, str]] = Counter()
    result = []
    for source, role, target in sorted(edges, key=lambda edge: edge.target):
        if numbered := NUMBERED_ROLE.fullmatch(role):
            listed[source, numbered[1]] += 1
            role = f"{numbered[1]}{listed[source, numbered[1]]}"
        result.append(Edge(source, role, target))
    return result
