"""A graph as one line of tokens, which is the only thing that stock fairseq can binarize.

A concept opens a bracket, a constant stands bare, and `#N` points back at the Nth node of the line.

>>> line = "( want :ARG0 ( boy ) :ARG1 ( go :polarity - :ARG0 #1 ) )"
>>> graph = decode_line(line.split())
>>> graph.edges[-1]
Edge(source=2, role=':ARG0', target=1)
>>> " ".join(encode_line(graph)) == line
True
"""

from collections.abc import Sequence

from fairseq_amr.english.escape import escape, unescape
from fairseq_amr.errors import InputError
from fairseq_amr.graph.graph import Edge, Graph, Node

OPEN, CLOSE, ROLE, REFERENCE = "(", ")", ":", "#"


def is_word(token: str) -> bool:
    """Whether a token of a prepared file is a label or a word, rather than structure."""
    return not token.startswith((OPEN, CLOSE, ROLE, REFERENCE))


def encode_line(graph: Graph) -> list[str]:
    tokens = [OPEN, escape(graph.nodes[0].label)]
    depth = 1
    for closed, edge, new in graph.walk():
        node = graph.nodes[edge.target]
        tokens += [CLOSE] * closed + [edge.role]
        depth -= closed
        if not new:
            tokens.append(f"{REFERENCE}{edge.target}")
        elif node.constant:
            tokens.append(escape(node.label))
        else:
            tokens += [OPEN, escape(node.label)]
            depth += 1
    return tokens + [CLOSE] * depth


def decode_line(tokens: Sequence[str]) -> Graph:
    try:
        graph = _decode(tokens)
        if encode_line(graph) == list(tokens):
            return graph
    except (IndexError, ValueError):
        pass
    raise InputError(f"not a graph as `fairseq-amr prepare` writes it: {' '.join(tokens)[:60]!r}")


def _decode(tokens: Sequence[str]) -> Graph:
    nodes: list[Node] = []
    edges: list[Edge] = []
    path: list[int] = []
    role = previous = ""
    for token in tokens:
        if token == CLOSE:
            path.pop()
        elif token.startswith(ROLE):
            role = token
        elif token.startswith(REFERENCE):
            edges.append(Edge(path[-1], role, range(len(nodes))[int(token[1:])]))
        elif token != OPEN:
            if nodes:
                edges.append(Edge(path[-1], role, len(nodes)))
            if previous == OPEN:
                path.append(len(nodes))
            nodes.append(Node(unescape(token), constant=previous != OPEN))
        previous = token
    return Graph(tuple(nodes), tuple(edges))
