"""Weighs each edge of a graph against what the sentence could say in its place.

An edge has three kinds of rival: another filler of its role, another head for its target, and
another role between the same two nodes. An edge that is merely unlikely may be an annotator's
choice. One that is far less likely than a rival is a sign that the sentence says something else.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fairseq_amr.graph.graph import Edge
from fairseq_amr.systems.parser.biaffine.reading import EdgeScores
from fairseq_amr.verification.placing import best_seats

_MIRRORS = {":mod": ":domain", ":domain": ":mod"}  # each is the inverse of the other
_LEAST = -30.0  # a log-probability


class Weighed(NamedTuple):
    edge: Edge
    score: float  # its log-probability
    rivals: tuple[tuple[Edge, float], ...]  # the likeliest of each kind, with its own


def weigh(edges: Sequence[Edge], scores: EdgeScores, roles: Sequence[str]) -> list[Weighed]:
    """`edges` are forward, between the nodes that `scores` has. `roles[0]` is the unknown one."""
    ids = {role: index for index, role in enumerate(roles)}
    table = scores.joined[..., None] + scores.roles  # (source, target, role)
    table[..., 0] = scores.joined  # any role may be the unknown one
    if _MIRRORS.keys() <= ids.keys():
        either = np.logaddexp(table[..., ids[":mod"]], table[..., ids[":domain"]].T)
        table[..., ids[":mod"]], table[..., ids[":domain"]] = either, either.T
    table = np.maximum(table, _LEAST)
    seats = best_seats(scores.nodes, edges, lambda s, role, t: table[s, t, ids.get(role, 0)])
    table = table[np.ix_(seats, seats)]

    own = [float(table[source, target, ids.get(role, 0)]) for source, role, target in edges]
    table[..., 0] = _LEAST
    for source, role, target in edges:  # no edge of the graph is a rival
        table[source, target, ids.get(role, 0)] = _LEAST
        table[target, source, ids.get(_MIRRORS.get(role, ""), 0)] = _LEAST

    def rivals(source: int, role: str, target: int) -> tuple[tuple[Edge, float], ...]:
        index = ids.get(role, 0)
        found = (
            (source, int(table[source, :, index].argmax()), index),
            (int(table[:, target, index].argmax()), target, index),
            (source, target, int(table[source, target].argmax()) if index else 0),
            (target, source, int(table[target, source].argmax()) if index else 0),
        )
        return tuple((Edge(s, roles[r], t), float(table[s, t, r])) for s, t, r in found)

    return [Weighed(edge, score, rivals(*edge)) for edge, score in zip(edges, own, strict=True)]
