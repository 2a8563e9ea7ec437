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

from fairseq_amr.graph import inventory
from fairseq_amr.graph.draft import Draft, Traced, Vertex
from fairseq_amr.graph.graph import Graph
from fairseq_amr.graph.literals import Literal, literals
from fairseq_amr.graph.literals_of_lists import counted_lists
from fairseq_amr.graph.roles import NUMBERED_ROLE
from fairseq_amr.limits import MAX_LABEL_CHARACTERS

Knows = Callable[[str], bool]  # whether a model has learned a role or a label

_ROUND_MILLIONS = re.compile("[1-9][0-9]{3,14}000")
_LONG_NUMBER = re.compile("[1-9][0-9]{4,14}")
_SUM_IN_DIGITS = re.compile(r"[0-9]{4,}|[0-9]+\.[0-9]+")
_SUBSTITUTES = {":color": ":mod", ":size": ":mod", ":season": ":time", ":dayperiod": ":time"}


def reworded(graph: Graph, knows: Knows, *, copies_literals: bool = False) -> Traced:
    """Reword a graph.

    `copies_literals` is for a model that copies whole labels. It also gets the literals whose
    roles it knows, but whose labels are not their English: "18:30", "kilometer-per-hour".
    It gets a list of counted things whole, or else each count together with its noun.
    """
    has_all_roles = all(knows(e.role) and e.role not in inventory.HINTS for e in graph.edges)
    copied = {
        node: literal
        for node, literal in literals(graph).items()
        if _is_unreadable(graph, node, literal, knows)
        or (copies_literals and _is_awkward(graph, node, literal))
    }
    if copies_literals:
        copied |= counted_lists(graph)
    if has_all_roles and not copied:
        return Traced.of(graph)
    draft = Draft(graph)
    quantities = {edge.target for edge in graph.edges if edge.role == ":quant"}
    for vertex in draft.vertices():
        if literal := copied.get(vertex.origin):
            _write_out(vertex, literal, is_quantity=vertex.origin in quantities)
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


def _is_unreadable(graph: Graph, node: int, literal: Literal, knows: Knows) -> bool:
    label, constant = graph.nodes[node]
    if constant:
        return bool(_ROUND_MILLIONS.fullmatch(label)) and not knows(label)
    roles = {edge.role for edge in literal.edges} - inventory.HINTS.keys()
    fits = knows(":name") and len(literal.wordings[0]) <= MAX_LABEL_CHARACTERS
    return fits and not all(knows(role) or NUMBERED_ROLE.fullmatch(role) for role in roles)


def _is_awkward(graph: Graph, node: int, literal: Literal) -> bool:
    """Tell the kinds that read better when copied, as judged on dev with the `default` model.

    It says counts, days and plain measures well itself, and puts them in better places.
    """
    concept, constant = graph.nodes[node]
    if constant:
        return bool(_LONG_NUMBER.fullmatch(concept))
    values = [(edge.role, graph.nodes[edge.target].label) for edge in literal.edges]
    roles = {role for role, _ in values}
    if concept == "date-entity":
        return ":time" in roles or {":weekday", ":dayperiod"} <= roles
    if concept == "monetary-quantity":
        return any(_SUM_IN_DIGITS.fullmatch(label) for _, label in values)
    has_compound_unit = any(role == ":unit" and "-" in label for role, label in values)
    is_bare_range = concept in ("between", "value-interval") and roles == {":op1", ":op2"}
    is_plural = concept in ("multiple", "few", "several", "many", "couple")  # "a few days"
    is_range = ":op2" in roles and not is_bare_range
    return has_compound_unit or is_plural or is_range or ":scale" in roles


def _write_out(vertex: Vertex, literal: Literal, *, is_quantity: bool) -> None:
    # The model would put a second full stop after "p.m.".
    wording = next((each for each in literal.wordings if ".m." not in each), literal.wordings[0])
    for branch in list(vertex.branches):
        if (vertex.origin, branch.role, branch.target.origin) in literal.edges:
            branch.cut()
    if vertex.constant:
        vertex.label = wording
        return
    if vertex.label == "multiple" and is_quantity:
        has_unit = any(edge.role == ":unit" for edge in literal.edges)  # "decades before"
        vertex.label = wording if has_unit else f"{wording} of"  # or it says "hundreds birds"
        return
    if not vertex.label.endswith(("-entity", "-quantity")):
        vertex.label = "thing"
    name = vertex.link(":name", Vertex("name", vertex.origin))
    is_day = vertex.label == "date-entity" and all(edge.role != ":time" for edge in literal.edges)
    # A day gets the right preposition more often if the model sees the month's name.
    for number, text in enumerate(wording.split() if is_day else [wording], 1):
        name.link(f":op{number}", Vertex(text, vertex.origin, constant=True))


def _replace_roles(vertex: Vertex, knows: Knows) -> None:
    for branch in list(vertex.branches):
        role, target = branch.role, branch.target
        if role in inventory.HINTS and not (knows(role) and knows(target.label)):
            branch.cut()
        elif knows(role):
            continue
        elif role.startswith(":prep-") and re.fullmatch(":prep-[a-z-]+", role):
            preposition = Vertex(role.removeprefix(":prep-"), target.origin)
            branch.role = ":manner" if vertex.is_predicate else ":mod"
            branch.point_at(preposition)
            preposition.link(":op1", target)
        else:
            branch.role = _SUBSTITUTES.get(role, role)
