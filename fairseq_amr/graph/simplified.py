"""Graphs with no variables, senses or quotes, as in the silver data of Song et al. (2018).

>>> [node.label for node in parse_simplified("like :arg0 ( cat :mod old ) :arg1 tea").nodes]
['like', 'cat', 'old', 'tea']
"""

import re

from fairseq_amr.errors import InputError
from fairseq_amr.graph.graph import Edge, Graph, Node
from fairseq_amr.graph.inventory import HINTS
from fairseq_amr.graph.roles import canonical_role, in_numeric_order
from fairseq_amr.graph.values import checked, role_of_value

_ROLE = re.compile(r":[A-Za-z][\w-]*")
_NUMBER_OR_SIGN = re.compile(r"[-+]|[-+]?[0-9].*")


def parse_simplified(text: str) -> Graph:
    tokens = iter(text.split())
    nodes = [Node(_label(next(tokens, None)))]
    edges = []
    path = [0]
    for token in tokens:
        if token == ")" and len(path) > 1:
            path.pop()
            continue
        if not _ROLE.fullmatch(token):
            raise InputError(f"expected a role in a graph without variables, found {token[:40]!r}")
        role, value = canonical_role(token), next(tokens, None)
        edges.append(Edge(path[-1], role, len(nodes)))
        if value == "(":
            path.append(len(nodes))
            nodes.append(Node(_label(next(tokens, None))))
        else:
            label = _label(value)
            # The format does not mark constants, but AMR has them only in these places.
            named = nodes[path[-1]].label == "name" or role in (":mode", ":wiki", ":value", *HINTS)
            label = checked(role_of_value(nodes[path[-1]], role), Node(label, constant=True)).label
            nodes.append(Node(label, named or bool(_NUMBER_OR_SIGN.fullmatch(label))))
    if len(path) > 1:
        raise InputError(f"the graph is never closed: {len(path) - 1} ')' missing")
    return Graph.rooted(nodes, in_numeric_order(edges))


def _label(token: str | None) -> str:
    if token is None or token in ("(", ")") or _ROLE.fullmatch(token):
        raise InputError(f"expected a concept or a value, found {token or 'nothing'!r}")
    return token
