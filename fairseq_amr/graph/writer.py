"""A graph as PENMAN text. penman's own writer recurses, and a graph can be deeper than its source.

>>> from fairseq_amr.graph.line import decode_line
>>> to_penman(decode_line("( wash :ARG0 ( cat ) :ARG1 #1 :polarity - )".split()))
'(n0 / wash :ARG0 (n1 / cat) :ARG1 n1 :polarity -)'
"""

import re
from collections.abc import Sequence

from fairseq_amr.graph.graph import Graph
from fairseq_amr.graph.lexer import is_symbol, quote

_BARE_CONSTANT = re.compile(r"[-+]|-?[0-9]+(\.[0-9]+)?|imperative|expressive|interrogative")


def to_penman(graph: Graph, variables: Sequence[str] = ()) -> str:
    """Write a graph on one line. `variables` has a name for each node, if not n0, n1 and so on."""
    variables = variables or [f"n{index}" for index in range(len(graph.nodes))]

    def written(index: int) -> str:
        label, constant = graph.nodes[index]
        if constant:
            return label if _BARE_CONSTANT.fullmatch(label) else quote(label)
        return f"({variables[index]} / {label if is_symbol(label) else quote(label)}"

    parts = [written(0)]
    unclosed = sum(not node.constant for node in graph.nodes)
    for closed, edge, new in graph.walk():
        value = written(edge.target) if new else variables[edge.target]
        parts.append(f"{')' * closed} {edge.role} {value}")
        unclosed -= closed
    return "".join(parts) + ")" * unclosed
