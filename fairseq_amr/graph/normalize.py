"""Takes out of a graph what a generator should not say."""

import re

from fairseq_amr.graph.graph import Graph, Node

_SENSE = re.compile(r"(?<=\D)-[0-9]{2,3}$")


def without_sense(node: Node) -> str:
    """
    >>> without_sense(Node("want-01")), without_sense(Node("COVID-19", constant=True))
    ('want', 'COVID-19')
    """
    is_name = node.constant or node.label.isupper()  # such as the concept F-16
    return node.label if is_name else _SENSE.sub("", node.label)


def normalize(graph: Graph, *, keep_senses: bool = False, lowercase: bool = False) -> Graph:
    """Drop `:wiki` links and, unless they are kept, senses."""
    return normalize_numbered(graph, keep_senses=keep_senses, lowercase=lowercase)[0]


def normalize_numbered(
    graph: Graph, *, keep_senses: bool = False, lowercase: bool = False
) -> tuple[Graph, dict[int, int]]:
    """`normalize`, and the new number of each node that it kept."""
    nodes = []
    for node in graph.nodes:
        label = node.label if keep_senses else without_sense(node)
        nodes.append(Node(label.lower() if lowercase else label, node.constant))
    edges = [e for e in graph.edges if e.role != ":wiki" or not nodes[e.target].constant]
    return Graph.renumbered(nodes, edges)
