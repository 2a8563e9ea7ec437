"""Weighs each edge of a graph against what the sentence could say in its place.

An edge that is merely unlikely may be an annotator's choice of role, or the parser's ignorance. One
that is far less likely than a *rival* is a sign that the sentence says something else. For the edge
`sue-02 :ARG0 Ilka`, the kinds of rival are:

    exchange    sue-02 :ARG0 Odo, while Ilka takes Odo's place; both edges are weighed together
    filler      sue-02 :ARG0 Odo, and Ilka has nothing to do with the suing
    head        win-01 :ARG0 Ilka, and likewise
    role        sue-02 :ARG1 Ilka
    direction   Ilka :ARG0 sue-02
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from fairseq_amr.graph.graph import Edge
from fairseq_amr.systems.parser.biaffine.arborescence import Scores
from fairseq_amr.systems.parser.biaffine.reading import EdgeScores
from fairseq_amr.verification.placing import best_seats

_MIRRORS = {":mod": ":domain", ":domain": ":mod"}  # each is the inverse of the other
_LEAST = -30.0  # a log-probability


class Challenge(NamedTuple):
    edge: Edge
    kind: str
    rival: Edge
    margin: float  # in nats, by which the rival is likelier


def challenges(
    edges: Sequence[Edge], scores: EdgeScores, roles: Sequence[str]
) -> Iterator[Challenge]:
    """Give each edge's best rival of each kind, if that is likelier than the edge.

    `edges` are forward, between the nodes that `scores` has. `roles[0]` is the unknown one.
    """
    ids = {role: index for index, role in enumerate(roles)}
    table = _table(scores, ids)
    seats = best_seats(scores.nodes, edges, lambda s, role, t: table[s, t, ids.get(role, 0)])
    table = table[np.ix_(seats, seats)]
    joined = table[..., 0].copy()
    rows = np.array([(s, t, ids.get(role, 0)) for s, role, t in edges], dtype=int).reshape(-1, 3)
    sources, targets, kinds = rows.T
    own = table[sources, targets, kinds]

    table[sources, targets, kinds] = table[..., 0] = _LEAST  # no edge of the graph is a rival
    table[targets, sources, [ids.get(_MIRRORS.get(edge.role, ""), 0) for edge in edges]] = _LEAST
    gains = table[sources[:, None], targets, kinds[:, None]] - own[:, None]  # (edge, edge)
    are_akin = (sources[:, None] == sources) | (kinds[:, None] == kinds)
    exchanges = np.where(are_akin, gains + gains.T, _LEAST)

    for place, (edge, (s, t, r)) in enumerate(zip(edges, rows.tolist(), strict=True)):
        partner, filler, head = (
            each.argmax() for each in (exchanges[place], table[s, :, r], table[:, t, r])
        )
        forward, back = table[s, t].argmax(), table[t, s].argmax()
        for kind, rival, margin in (
            ("exchange", (s, r, targets[partner]), exchanges[place, partner]),
            ("filler", (s, r, filler), table[s, filler, r] - joined[s, t]),
            ("head", (head, r, t), table[head, t, r] - joined[s, t]),
            ("role", (s, forward, t), table[s, t, forward] - own[place]),
            ("direction", (t, back, s), table[t, s, back] - own[place]),
        ):
            if margin > 0:
                yield Challenge(
                    edge, kind, Edge(int(rival[0]), roles[rival[1]], int(rival[2])), float(margin)
                )


def _table(scores: EdgeScores, ids: dict[str, int]) -> Scores:
    """Give the log-probability of each (source, target, role). The unknown role stands for any."""
    table = scores.joined[..., None] + scores.roles
    table[..., 0] = scores.joined
    if _MIRRORS.keys() <= ids.keys():
        either = np.logaddexp(table[..., ids[":mod"]], table[..., ids[":domain"]].T)
        table[..., ids[":mod"]], table[..., ids[":domain"]] = either, either.T
    return np.maximum(table, _LEAST)
