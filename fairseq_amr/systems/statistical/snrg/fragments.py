"""The graph sides of rules. Extraction and matching enumerate the same fragments.

A fragment's node is a concept, or a nonterminal for a part of the graph that is already collapsed.
The root may have further edges; below it, a concept comes with all of its own. An edge to a node
that is said elsewhere is part of the pattern too: `#` if that node lies under the root, else `*`.

>>> from fairseq_amr.systems.statistical.tree import tree_of
>>> from fairseq_amr.graph.line import decode_line
>>> line = "( want-01 :ARG0 ( boy ) :ARG1 ( go-02 :ARG0 #1 ) )"
>>> want = tree_of(decode_line(line.split())).children[0]
>>> [each.source for each in fragments(want) if each.is_open and "go-02" in each.source]
['(X.verb :ARG1 (go-02 :ARG0 #))']
"""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from fairseq_amr.systems.statistical.tree import Concept
from fairseq_amr.systems.statistical.word_forms import phrase_class, word_class

_MOST_NODES = 4
_MOST_CHILDREN_TO_COMBINE = 8  # of a root with more, a fragment takes one


class Node(NamedTuple):
    concept: Concept
    is_terminal: bool
    depth: int


class Fragment(NamedTuple):
    source: str
    nodes: tuple[Node, ...]  # each before its children

    @property
    def is_open(self) -> bool:
        """Whether the root is a nonterminal, to which the fragment adds one edge."""
        return not self.nodes[0].is_terminal

    @property
    def children(self) -> frozenset[Concept]:
        """Those of the root that it covers."""
        return frozenset(node.concept for node in self.nodes if node.depth == 1)


def fragments(root: Concept) -> Iterator[Fragment]:
    under = set(root.top_down())

    def returns(concept: Concept) -> str:
        marks = (f" {role} {'#' if target in under else '*'}" for role, target in concept.returns)
        return "".join(marks)

    def whole(concept: Concept, depth: int, room: int) -> Iterator[Fragment]:
        yield Fragment(f"X.{phrase_class(concept)}", (Node(concept, False, depth),))
        opening = concept.key + returns(concept)
        yield from grown(opening, (Node(concept, True, depth),), concept.children, room)

    def grown(
        opening: str, nodes: tuple[Node, ...], children: Sequence[Concept], room: int
    ) -> Iterator[Fragment]:
        if not children:
            yield Fragment(f"({opening})", nodes)
        elif len(nodes) + len(children) <= room:
            child, *others = children
            for source, below in whole(child, nodes[0].depth + 1, room - len(nodes) - len(others)):
                yield from grown(f"{opening} {child.role} {source}", nodes + below, others, room)

    most = _MOST_NODES - 1 if len(root.children) <= _MOST_CHILDREN_TO_COMBINE else 1
    for size in range(most + 1):
        for chosen in combinations(root.children, size):
            yield from grown(root.key + returns(root), (Node(root, True, 0),), chosen, _MOST_NODES)
    for child in root.children:
        yield from grown(f"X.{word_class(root)}", (Node(root, False, 0),), [child], _MOST_NODES)
