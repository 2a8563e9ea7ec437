"""The sentences of a `multi-sentence` graph, which a model says better one by one.

>>> from fairseq_amr.graph.line import decode_line, encode_line
>>> line = "( multi-sentence :snt2 ( nap :ARG0 ( cat ) ) :snt1 ( eat :ARG0 #2 ) )"
>>> [" ".join(encode_line(part)) for part in parts_of(decode_line(line.split()))]
['( eat :ARG0 ( cat ) )', '( nap :ARG0 ( cat ) )']
"""

import re

from fairseq_amr.graph.graph import Edge, Graph

_SENTENCE = re.compile(r":snt([0-9]{1,6})")
_MOST_GROWTH = 2  # a shared node is said in each part, with all that is below it


def parts_of(graph: Graph) -> list[Graph]:
    """The graph itself, unless it falls apart cleanly."""
    tops = [edge for edge in graph.edges if edge.source == 0]
    places = [_SENTENCE.fullmatch(edge.role) for edge in tops]
    if (
        graph.nodes[0].label != "multi-sentence"
        or not (tops and all(places))
        or any(edge.target == 0 for edge in graph.edges)
        or any(graph.nodes[edge.target].constant for edge in tops)
    ):
        return [graph]
    parts, room = [], _MOST_GROWTH * len(graph.nodes)
    for edge in sorted(tops, key=lambda each: int(each.role.removeprefix(":snt"))):
        parts.append(_below(graph, edge.target))
        if (room := room - len(parts[-1].nodes)) < 0:
            return [graph]
    return parts


def _below(graph: Graph, top: int) -> Graph:
    swap = {0: top, top: 0}
    nodes = [graph.nodes[swap.get(index, index)] for index in range(len(graph.nodes))]
    edges = [Edge(swap.get(s, s), role, swap.get(t, t)) for s, role, t in graph.edges]
    return Graph.rooted(nodes, edges)
