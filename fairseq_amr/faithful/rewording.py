"""Rewords a graph for a model that lacks some of its roles, which it would read as nothing.

A date is spelled out as a name, so that it is copied. A preposition becomes a concept. A hint that
the model was never taught is dropped, since it would be said as a word. Millions get commas.

>>> from fairseq_amr.graph.line import decode_line, encode_line
>>> line = "( go-02 :prep-without ( hat ) :time ( date-entity :month 6 :day 15 ) )"
>>> print(*encode_line(reworded(decode_line(line.split()), {":time"}.__contains__).graph))
( go-02 :manner ( without :op1 ( hat ) ) :time ( date-entity :name ( name :op1 June :op2 15 ) ) )
"""

import re
from collections.abc import Callable

from fairseq_amr.english.numbers import MONTHS, ordinal_in_digits
from fairseq_amr.graph import inventory
from fairseq_amr.graph.draft import Draft, Traced, Vertex
from fairseq_amr.graph.graph import Graph
from fairseq_amr.graph.roles import NUMBERED_ROLE

_SPELLED = (":weekday", ":month", ":day", ":quarter", ":year", ":decade", ":century")
_ROUND_MILLIONS = re.compile("[1-9][0-9]{3,14}000")
_SUBSTITUTES = {":color": ":mod", ":size": ":mod", ":season": ":time", ":dayperiod": ":time"}


def reworded(graph: Graph, knows: Callable[[str], bool]) -> Traced:
    """Reword a graph. `knows` tells whether a model has learned a role or a constant."""
    if all(knows(e.role) and e.role not in inventory.HINTS for e in graph.edges) and not any(
        _ROUND_MILLIONS.fullmatch(node.label) for node in graph.nodes
    ):
        return Traced.of(graph)
    draft = Draft(graph)
    for vertex in draft.vertices():
        if vertex.label == "date-entity" and not all(
            knows(b.role) for b in vertex.under(*_SPELLED)
        ):
            _spell_date(vertex)
        for branch in list(vertex.branches):
            role, target = branch.role, branch.target
            if role in inventory.HINTS and not (knows(role) and knows(target.label)):
                branch.cut()
            elif role == ":quant" and _ROUND_MILLIONS.fullmatch(target.label):
                target.label = target.label if knows(target.label) else f"{int(target.label):,}"
            elif knows(role):
                continue
            elif role.startswith(":prep-") and re.fullmatch(":prep-[a-z-]+", role):
                preposition = Vertex(role.removeprefix(":prep-"), target.origin)
                branch.role = ":manner" if vertex.is_predicate else ":mod"
                branch.point_at(preposition)
                preposition.link(":op1", target)
            else:
                branch.role = _SUBSTITUTES.get(role, role)
    return draft.finish()


def unknown_roles(graph: Graph, knows: Callable[[str], bool]) -> tuple[str, ...]:
    """List the roles that a model cannot read even after rewording.

    Two are left out. A later item of a list needs no role of its own, and a hint is checked.
    """
    roles = dict.fromkeys(edge.role for edge in reworded(graph, knows).graph.edges)
    return tuple(r for r in roles if not (knows(r) or r == ":wiki" or NUMBERED_ROLE.fullmatch(r)))


def _spell_date(date: Vertex) -> None:
    name = Vertex("name", date.origin)
    for role in _SPELLED:
        branch = date.one(role)
        if branch and not branch.target.branches:
            for word in _words(role, branch.target.label, has_month=bool(name.branches)):
                part = Vertex(word, branch.target.origin, constant=True)
                name.link(f":op{len(name.branches) + 1}", part)
                if branch in date.branches:
                    branch.cut()
    if name.branches:
        date.link(":name", name)


def _words(role: str, value: str, *, has_month: bool) -> list[str]:
    """Spell one part of a date. Nothing is returned for a value that is no plain number."""
    if role == ":weekday":
        return [value.capitalize()] if value.endswith("day") else []
    if not re.fullmatch("[0-9]{1,4}", value):
        return []
    number = int(value)
    return {
        ":month": [MONTHS[number - 1].capitalize()] if 1 <= number <= len(MONTHS) else [],
        ":day": [str(number) if has_month else ordinal_in_digits(number)],
        ":quarter": [f"Q{number}"],
        ":year": [str(number)],
        ":decade": [f"{number}s"],
        ":century": [ordinal_in_digits(number), "century"],
    }[role]
