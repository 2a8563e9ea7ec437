"""Where PENMAN text names each node of its graph, which is how alignment files point at nodes.

A `Graph` numbers its nodes by a walk that sorts `:opN` edges and enters a node at its first
mention, so its order need not be that of the text.

>>> [(m.node, m.path) for m in mentions("(a / and :op2 (b / bee~e.2) :op1 (c / cat :ARG0-of b))")]
[(0, ()), (2, (0,)), (1, (1,)), (2, (1, 0))]
"""

from itertools import pairwise
from typing import NamedTuple

from fairseq_amr.graph.lexer import tokenize
from fairseq_amr.graph.parser import branch_targets


class Mention(NamedTuple):
    node: int
    path: tuple[int, ...]  # from the root, which of each node's branches to take, counted from 0
    is_reference: bool  # a bare variable, not a concept or a constant
    line: int  # counted from 0
    end: int  # the column after the concept, constant or variable
    marker: str  # such as `~e.3`, if it stands there


def mentions(penman: str) -> list[Mention]:
    """In the order of the text."""
    tokens = tokenize(enumerate(penman.split("\n")))
    graph, targets = branch_targets(tokens)
    nodes = iter([0, *targets])
    found = []
    path: list[int] = []  # for each open node, its current branch
    for before, token in pairwise(tokens):
        if token.kind == "role":
            path[-1] += 1
        elif token.kind == "close":
            path.pop()
        elif token.kind != "open" and before.kind in ("slash", "role"):
            node = next(nodes)
            is_reference = before.kind == "role" and not graph.nodes[node].constant
            found.append(
                Mention(node, tuple(path), is_reference, token.line, token.end, token.marker)
            )
            if before.kind == "slash":
                path.append(-1)
    return found
