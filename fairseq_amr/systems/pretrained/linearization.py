"""A graph as the shortest sequence that a pretrained encoder can read it from.

There are no brackets. Each role takes one position, which also says how many levels the walk has
climbed to reach it and whether its target has been met before. Labels are written as English.

>>> from fairseq_amr.graph.line import decode_line
>>> line = "( give-up :ARG0 ( person :name ( name :op1 Ada :op2 King ) ) :polarity - )"
>>> [(each.role, each.climb, each.text) for each in linearize(decode_line(line.split()))]
... # doctest: +NORMALIZE_WHITESPACE
[('', 0, 'give up'), (':ARG0', 0, 'person'), (':name', 0, ''), ('', 0, 'Ada'), ('', 0, 'King'),
 (':polarity', 2, 'not')]
"""

from collections import Counter
from typing import NamedTuple

from fairseq_amr.graph.graph import Edge, Graph, Node
from fairseq_amr.graph.roles import in_numeric_order
from fairseq_amr.graph.writer import to_penman


class Mention(NamedTuple):
    """One mention of a node."""

    node: int
    text: str
    edge: Edge | None = None  # None for the root
    role: str = ""  # empty where none is written
    climb: int = 0
    repeated: bool = False
    in_name: bool = False


def linearize(graph: Graph) -> list[Mention]:
    graph = Graph.rooted(graph.nodes, in_numeric_order(graph.edges))
    names = plain_names(graph)
    mentions = [Mention(0, _wording(graph.nodes[0], ""))]
    depths, depth = {0: 0}, 0
    for _, edge, new in graph.walk():
        source, role, target = edge
        text = "" if new and target in names else _wording(graph.nodes[target], role)
        if source in names:
            mentions.append(Mention(target, text, edge, in_name=True))
            continue
        mentions.append(Mention(target, text, edge, role, depth - depths[source], repeated=not new))
        depth = depths[source] + 1
        depths.setdefault(target, depth)
    return mentions


def as_penman(graph: Graph) -> list[Mention]:
    """Write PENMAN on one line, with the variables that annotators choose, as amrlib does."""
    used = Counter[str]()
    variables = []
    for label, constant in graph.nodes:
        letter = label[0] if label[:1].isascii() and label[:1].islower() else "x"
        used[letter] += not constant
        variables.append(letter if used[letter] == 1 else f"{letter}{used[letter]}")
    return [Mention(0, to_penman(graph, variables))]


def plain_names(graph: Graph) -> set[int]:
    """The `name` nodes that hold nothing but their words."""
    nodes, edges = graph.nodes, graph.edges
    named = {e.target for e in edges if e.role == ":name" and nodes[e.target].label == "name"}
    others = {e.source for e in edges if not (e.role[:3] == ":op" and nodes[e.target].constant)}
    return (named & {edge.source for edge in edges}) - others - {0}


def _wording(node: Node, role: str) -> str:
    if node.constant:
        return "not" if (role, node.label) == (":polarity", "-") else node.label
    return label_words(node.label)


def label_words(label: str) -> str:
    if label == "i":
        return "I"
    return (
        label.replace("-", " ") if label.islower() and label.replace("-", "").isalpha() else label
    )
