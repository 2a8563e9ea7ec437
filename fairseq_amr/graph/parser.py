"""From PENMAN text to a `Graph`.

penman builds the tree. Its interpretation of the tree is not used, because that turns inverse roles
round and merges nodes that share a variable.

>>> graph, _ = parse_lines([(1, "(w / want-01 :ARG0 (b / boy) :ARG1 (g / go-02 :ARG0 b))")])
>>> graph.edges[-1]
Edge(source=2, role=':ARG0', target=1)
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import penman

from fairseq_amr.errors import InputError
from fairseq_amr.graph.graph import Edge, Graph, Node
from fairseq_amr.graph.lexer import Token, tokenize, unquote
from fairseq_amr.graph.roles import canonical_role, in_numeric_order
from fairseq_amr.graph.values import checked, role_of_value

_NUMBERED_VARIABLE = re.compile(r"[a-z]{1,2}[0-9]+|s[0-9]+[a-z][0-9]*")  # AMR's and UMR's
_ROMAN_ONE = (":mod", "i")  # as in "clause i": the one letter that may stand undefined


class Remark(NamedTuple):
    """Something odd in a graph whose meaning is clear all the same."""

    line: int
    message: str


def parse_lines(lines: Iterable[tuple[int, str]]) -> tuple[Graph, list[Remark]]:
    """The one graph in these numbered lines."""
    builder = _read(tokenize(lines))
    return builder.finish()[0], builder.remarks


def looks_like_variable(constant: str) -> bool:
    return _NUMBERED_VARIABLE.fullmatch(constant) is not None


def _read(tokens: Sequence[Token]) -> "_Builder":
    # Given as a list, because penman would split a string at U+0085 and its kin.
    (tree,) = penman.iterparse([" ".join(token.text for token in tokens)])
    builder = _Builder(tokens)
    builder.add_node(tree.node)
    return builder


class _Builder:
    def __init__(self, tokens: Sequence[Token]) -> None:
        # penman's tree has no positions, but it has nodes and roles in the order of the tokens.
        self._node_lines = (token.line for token in tokens if token.kind == "open")
        self._role_lines = (token.line for token in tokens if token.kind == "role")
        self._nodes: list[Node] = []
        self._branches: list[tuple[int, str, int | str, int]] = []  # source, role, value, line
        self._definitions: dict[str, list[tuple[int, int]]] = defaultdict(list)  # node, line
        self._stand_ins: dict[int, tuple[str, int]] = {}  # for `(g)`: its variable and line
        self.remarks: list[Remark] = []

    def add_node(self, node: Any) -> None:
        variable, branches = node
        index, line = len(self._nodes), next(self._node_lines)
        if branches and branches[0][0] == "/":
            (_, concept), *branches = branches
            self._nodes.append(Node(unquote(concept)))
            self._definitions[variable].append((index, line))
        else:
            self._nodes.append(Node(variable))
            self._stand_ins[index] = variable, line
        for role, value in branches:
            target = value if isinstance(value, str) else len(self._nodes)
            self._branches.append((index, canonical_role(role), target, next(self._role_lines)))
            if not isinstance(value, str):
                self.add_node(value)

    def finish(self) -> tuple[Graph, list[int]]:
        """Return the graph, and the node that each role leads to, in the order of the tokens."""
        edges, merged = [], self._merged()
        for written, role, value, line in self._branches:
            source = merged.get(written, written)
            target = value if isinstance(value, int) else self._resolve(source, role, value, line)
            edges.append(Edge(source, role, merged.get(target, target)))
            self._check_value(edges[-1], line)
        for variable, definitions in self._definitions.items():
            if len(definitions) > 1:
                message = f"variable {variable!r} is defined again; read as a separate node"
                self.remarks.append(Remark(definitions[1][1], message))
        graph, numbers = Graph.renumbered(self._nodes, in_numeric_order(edges))
        return graph, [numbers[edge.target] for edge in edges]

    def _merged(self) -> dict[int, int]:
        """Map each node that was written without a concept to the one that defines its variable."""
        merged = {index: self._defined(*mention) for index, mention in self._stand_ins.items()}
        if 0 in merged:  # the root has to stay node 0
            root = merged[0]
            self._nodes[0] = self._nodes[root]
            return {root: 0} | {old: 0 if new == root else new for old, new in merged.items()}
        return merged

    def _defined(self, variable: str, line: int) -> int:
        (node, first), *others = self._definitions[variable]
        if others:
            lines = f"lines {first} and {others[0][1]}"
            cause = f"variable {variable!r} is ambiguous: it is defined on {lines}"
            raise InputError(cause, line=line)
        return node

    def _check_value(self, edge: Edge, line: int) -> None:
        role = role_of_value(self._nodes[edge.source], edge.role)
        try:
            self._nodes[edge.target] = checked(role, self._nodes[edge.target])
        except InputError as error:
            raise InputError(error.cause, line=line) from None

    def _resolve(self, source: int, role: str, value: str, line: int) -> int:
        """The node that a bare value stands for: one defined elsewhere, or a new constant."""
        if value in self._definitions:
            return self._defined(value, line)
        numbered = looks_like_variable(value)
        is_letter = re.fullmatch("[a-z]", value) and (role, value) != _ROMAN_ONE
        if is_letter or (numbered and re.fullmatch(r":ARG\d+(-of)?", role)):
            cause = f"variable {value!r} is never defined; if it is a constant, put it in quotes"
            raise InputError(cause, line=line)
        if numbered and self._nodes[source].label != "name":
            message = f"{value!r} looks like a variable but is never defined; read as a constant"
            self.remarks.append(Remark(line, message))
        self._nodes.append(Node(unquote(value), constant=True))
        return len(self._nodes) - 1


class Mention(NamedTuple):
    node: int
    path: tuple[int, ...]  # from the root, which of each node's branches to take, counted from 0
    is_reference: bool  # a variable, not a concept or a constant
    line: int  # counted from 0
    end: int  # the column after the concept, constant or variable
    marker: str  # such as `~e.3`, if it stands there


def mentions(penman: str) -> list[Mention]:
    """List, in the order of the text, where it names each node. Alignment files point at those.

    A `Graph` sorts `:opN` edges and numbers a node at its first mention, so its order can differ.

    >>> [(m.node, m.path) for m in mentions("(a / and :op2 (b / bee~e.2) :op1 (c / cat :mod b))")]
    [(0, ()), (2, (0,)), (1, (1,)), (2, (1, 0))]
    """
    tokens = tokenize(enumerate(penman.split("\n")))
    graph, targets = _read(tokens).finish()
    nodes = iter([0, *targets])
    found = []
    path: list[int] = []  # for each open node, its current branch
    for (before, token), (_, following) in pairwise(pairwise(tokens)):
        is_stand_in = before.kind == "open" and following.kind != "slash"
        if token.kind == "role":
            path[-1] += 1
        elif token.kind == "close":
            path.pop()
        elif is_stand_in or (token.kind != "open" and before.kind in ("slash", "role")):
            node = next(nodes)
            is_reference = before.kind != "slash" and not graph.nodes[node].constant
            found.append(
                Mention(node, tuple(path), is_reference, token.line, token.end, token.marker)
            )
            if before.kind != "role":
                path.append(-1)
    return found
