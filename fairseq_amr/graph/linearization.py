"""The simplified linearisation of Konstas et al. (2017), which sequence encoders read.

It has no variables, and no brackets round the root or a leaf. A re-entrancy repeats its node's
label, so it cannot be told from a second node with that label.

>>> from fairseq_amr.graph.line import decode_line
>>> graph = decode_line("( want :ARG0 ( boy ) :ARG1 ( go :ARG0 #1 ) )".split())
>>> print(*(token.text for token in linearize(graph)))
want :ARG0 boy :ARG1 ( go :ARG0 boy )
"""

import random
from typing import NamedTuple

from fairseq_amr.graph.graph import Edge, Graph
from fairseq_amr.graph.line import CLOSE, OPEN


class Token(NamedTuple):
    text: str
    node: int | None = None  # the one whose label this is
    parent: int | None = None  # the place of a role's source, or of the role before a label


def linearize(graph: Graph, *, shuffled: bool = False, brackets: bool = True) -> list[Token]:
    """Depth first. A node's children follow its first mention, in the annotators' order.

    That order often follows the sentence's. `shuffled` replaces it by a random one, which is drawn
    from the graph's content: a graph gets the same one every time, and however it was written.
    """
    children = graph.outgoing()
    generator = _sort_and_seed(graph, children) if shuffled else None

    tokens: list[Token] = []
    pending: list[tuple[int, Edge] | None] = []  # an edge and its source's place; None to close

    def mention(node: int, role: int | None) -> None:
        edges, children[node] = children[node], []
        if generator:
            generator.shuffle(edges)
        if brackets and edges and role is not None:
            tokens.append(Token(OPEN))
            pending.append(None)
        pending.extend((len(tokens), edge) for edge in reversed(edges))
        tokens.append(Token(graph.nodes[node].label, node, role))

    mention(0, None)
    while pending:
        if (step := pending.pop()) is None:
            tokens.append(Token(CLOSE))
        else:
            source, edge = step
            tokens.append(Token(edge.role, parent=source))
            mention(edge.target, len(tokens) - 1)
    return tokens


def _sort_and_seed(graph: Graph, children: list[list[Edge]]) -> random.Random:
    """Forget the written order, except between siblings that are alike for two levels."""
    labels = [node.label for node in graph.nodes]
    neighbourhoods = [
        (label, sorted((edge.role, labels[edge.target]) for edge in edges))
        for label, edges in zip(labels, children, strict=True)
    ]
    for edges in children:
        edges.sort(key=lambda edge: (edge.role, neighbourhoods[edge.target]))
    return random.Random(ascii(sorted(neighbourhoods)))
