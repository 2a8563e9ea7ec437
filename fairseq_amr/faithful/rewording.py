"""Rewords a graph for a model that would read some of it as nothing, or copy it as it stands.

A literal that the model cannot say is written by rule and becomes a name, so that it is copied. A
preposition becomes a concept. A hint that the model was never taught is dropped, since it would be
said as a word.

>>> from fairseq_amr.graph.line import decode_line
>>> line = "( go-02 :prep-without ( hat ) :time ( date-entity :month 6 :day 15 ) )"
>>> graph = reworded(decode_line(line.split()), {":time", ":name"}.__contains__).graph
>>> [node.label for node in graph.nodes]
['go-02', 'without', 'hat', 'date-entity', 'name', 'June', '15']
"""

import re
from collections.abc import Callable
from functools import partial

from fairseq_amr.graph import inventory
from fairseq_amr.graph.copied_labels import (
    PREPOSITION,
    awkward_literals,
    spell_preposition,
    written_out,
)
from fairseq_amr.graph.draft import Traced, Vertex
from fairseq_amr.graph.graph import Graph
from fairseq_amr.graph.literals import Literal, literals
from fairseq_amr.graph.roles import NUMBERED_ROLE
from fairseq_amr.limits import MAX_LABEL_CHARACTERS

Knows = Callable[[str], bool]  # whether a model has learned a role or a label

_ROUND_MILLIONS = re.compile("[1-9][0-9]{3,14}000")
_SUBSTITUTES = {":color": ":mod", ":size": ":mod", ":season": ":time", ":dayperiod": ":time"}


def reworded(graph: Graph, knows: Knows, *, copies_literals: bool = False) -> Traced:
    """Reword a graph. With `copies_literals`, it gets what such a model is trained on."""
    if copies_literals:
        knows = partial(_knows_but_for_prepositions, knows)
    has_all_roles = all(knows(e.role) and e.role not in inventory.HINTS for e in graph.edges)
    found = literals(graph)
    copied = {n: each for n, each in found.items() if _is_unreadable(graph, n, each, knows)}
    if copies_literals:
        copied |= awkward_literals(graph, found)
    if has_all_roles and not copied:
        return Traced.of(graph)
    draft = written_out(graph, copied)
    for vertex in draft.vertices():
        _replace_roles(vertex, knows)
    return draft.finish()


def unknown_roles(graph: Graph, knows: Knows) -> tuple[str, ...]:
    """List the roles that a model cannot read even after rewording.

    Two are left out. A later item of a list needs no role of its own, and a hint is checked.
    """
    if all(knows(edge.role) for edge in graph.edges):
        return ()
    roles = dict.fromkeys(edge.role for edge in reworded(graph, knows).graph.edges)
    return tuple(r for r in roles if not (knows(r) or r == ":wiki" or NUMBERED_ROLE.fullmatch(r)))


def _knows_but_for_prepositions(knows: Knows, token: str) -> bool:
    return knows(token) and not PREPOSITION.fullmatch(token)


def _is_unreadable(graph: Graph, node: int, literal: Literal, knows: Knows) -> bool:
    label, constant = graph.nodes[node]
    if constant:
        return bool(_ROUND_MILLIONS.fullmatch(label)) and not knows(label)
    roles = {edge.role for edge in literal.edges} - inventory.HINTS.keys()
    fits = knows(":name") and len(literal.wordings[0]) <= MAX_LABEL_CHARACTERS
    return fits and not all(knows(role) or NUMBERED_ROLE.fullmatch(role) for role in roles)


def _replace_roles(vertex: Vertex, knows: Knows) -> None:
    for branch in list(vertex.branches):
        role, target = branch.role, branch.target
        if role in inventory.HINTS and not (knows(role) and knows(target.label)):
            branch.cut()
        elif knows(role):
            continue
        elif PREPOSITION.fullmatch(role):
            spell_preposition(branch)
        else:
            branch.role = _SUBSTITUTES.get(role, role)
