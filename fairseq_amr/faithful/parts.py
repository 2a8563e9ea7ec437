"""The sentences of a `multi-sentence` graph, which a model says better one by one.

A node that an earlier sentence has said comes back with nothing below it but its name.

>>> from fairseq_amr.graph.line import decode_line, encode_line
>>> line = "( multi-sentence :snt2 ( nap :ARG0 ( cat :mod ( old ) ) ) :snt1 ( eat :ARG0 #2 ) )"
>>> [" ".join(encode_line(part)) for part in parts_of(decode_line(line.split()))]
['( eat :ARG0 ( cat :mod ( old ) ) )', '( nap :ARG0 ( cat ) )']
"""

import re

from fairseq_amr.graph.graph import Edge, Graph

_SENTENCE = re.compile(r":snt([0-9]{1,6})")
_MOST_GROWTH = 4


def parts_of(graph: Graph) -> list[Graph]:
    """The graph itself, unless it falls apart cleanly."""
    if graph.nodes[0].label != "multi-sentence":
        return [graph]
    outgoing = graph.outgoing()
    tops = {edge.target for edge in outgoing[0]}
    if (
        not (tops and all(_SENTENCE.fullmatch(edge.role) for edge in outgoing[0]))
        or any(edge.target == 0 for edge in graph.edges)
        or any(graph.nodes[top].constant for top in tops)
    ):
        return [graph]
    said: set[int] = set()
    parts, room = [], _MOST_GROWTH * len(graph.nodes)
    for first in sorted(outgoing[0], key=lambda edge: int(edge.role.removeprefix(":snt"))):
        numbers, edges, pending = {first.target: 0}, [], [first.target]
        for node in pending:
            # Another sentence's top is said in its own turn.
            brief = node != first.target and (node in said or node in tops)
            for source, role, target in outgoing[node]:
                if brief and role != ":name" and graph.nodes[source].label != "name":
                    continue
                if target not in numbers:
                    numbers[target] = len(numbers)
                    pending.append(target)
                edges.append(Edge(numbers[source], role, numbers[target]))
        said |= numbers.keys()
        parts.append(Graph.rooted([graph.nodes[node] for node in numbers], edges))
        if (room := room - len(numbers)) < 0:
            return [graph]
    return parts
