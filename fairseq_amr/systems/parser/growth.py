"""A graph grown from a sentence one edge at a time, top down, as a stack-pointer parser does.

The *trail* leads from above the root to the latest node. A move hangs a node from a concept on the
trail and ties it to a word, so brackets are never said, and any run of moves is a graph. A
re-entrancy is a node said `AGAIN`.

>>> from fairseq_amr.graph.line import decode_line
>>> graph = decode_line("( want-01 :ARG0 ( boy ) :ARG1 ( go-02 :ARG0 #1 ) )".split())
>>> moves = moves_of(graph, "Boys want to go".split())
>>> [(move.depth, move.word, move.stem, move.kind == AGAIN) for move in moves]
[(0, 1, 'want', False), (1, 0, 'boy', False), (1, 3, 'go', False), (2, 0, 'boy', True)]
>>> Growth.of(moves).graph() == graph
True
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import reduce
from typing import NamedTuple

from fairseq_amr.alignment.anchors import anchors
from fairseq_amr.graph.graph import Edge, Graph, Node
from fairseq_amr.graph.roles import NUMBERED_ROLE

CONSTANT, AGAIN, PLAIN, FIRST_SENSE = range(4)  # the kinds of node; `-02` is FIRST_SENSE + 2
NUM_KINDS = FIRST_SENSE + 100
UNSAID, SAID_ELSEWHERE, SAID_HERE = range(3)

_SENSE = re.compile(r"(.*\D)-([0-9]{2})")


class Move(NamedTuple):
    depth: int  # the parent's place on the trail
    word: int
    stem: str  # the label without its sense
    kind: int
    role: str  # every `:opN` is `:op1` here, and is numbered by its place among its siblings


class Growth(NamedTuple):
    """Moves are counted from 1, since 0 stands above the root."""

    moves: tuple[Move, ...] = ()
    parents: tuple[int, ...] = ()
    trail: tuple[int, ...] = (0,)

    @classmethod
    def of(cls, moves: Iterable[Move]) -> "Growth":
        return reduce(cls.after, moves, cls())

    def after(self, move: Move) -> "Growth":
        trail = (*self.trail[: move.depth + 1], len(self.moves) + 1)
        return Growth((*self.moves, move), (*self.parents, self.trail[move.depth]), trail)

    def children(self, depth: int) -> list[Move]:
        parent = self.trail[depth]
        return [move for move, each in zip(self.moves, self.parents, strict=True) if each == parent]

    def said(self, stem: str, word: int) -> int:
        """Whether there is a concept with this stem, and whether at this word."""
        words = [move.word for move in self.moves if move.stem == stem and move.kind >= PLAIN]
        return bool(words) + (word in words)

    def graph(self) -> Graph:
        nodes: list[Node] = []
        edges: dict[Edge, None] = {}
        node_of = [-1]
        concepts: dict[str, dict[int, int]] = defaultdict(dict)  # by stem, each node's word
        listed: Counter[tuple[int, str]] = Counter()
        for (_, word, stem, kind, role), parent in zip(self.moves, self.parents, strict=True):
            if kind == AGAIN:
                node = min((abs(at - word), -each, each) for each, at in concepts[stem].items())[2]
            else:
                node = len(nodes)
                sense = f"-{kind - FIRST_SENSE:02}" if kind >= FIRST_SENSE else ""
                nodes.append(Node(stem + sense, kind == CONSTANT))
                if kind != CONSTANT:
                    concepts[stem][node] = word
            node_of.append(node)
            if parent and node != node_of[parent]:
                if numbered := NUMBERED_ROLE.fullmatch(role):
                    listed[parent, role] += 1
                    role = f"{numbered[1]}{listed[parent, role]}"
                edges[Edge(node_of[parent], role, node)] = None
        return Graph.rooted(nodes, edges)


def stem_and_kind(node: Node) -> tuple[str, int]:
    if node.constant:
        return node.label, CONSTANT
    found = _SENSE.fullmatch(node.label)
    return (found[1], FIRST_SENSE + int(found[2])) if found else (node.label, PLAIN)


def moves_of(graph: Graph, words: Sequence[str]) -> list[Move]:
    """Siblings come in the order of their words."""
    root, of_edges = anchors(graph, words)
    children = defaultdict(list)
    for (source, role, target), word in zip(graph.edges, of_edges, strict=True):
        numbered = NUMBERED_ROLE.fullmatch(role)
        children[source].append((word, f"{numbered[1]}1" if numbered else role, target))
    moves, seen = [], set()
    pending = [(0, root, "", 0)]
    while pending:
        depth, word, role, node = pending.pop()
        stem, kind = stem_and_kind(graph.nodes[node])
        moves.append(Move(depth, word, stem, AGAIN if node in seen else kind, role))
        if node not in seen:
            seen.add(node)
            pending += [(depth + 1, *child) for child in sorted(children[node], reverse=True)]
    return moves
