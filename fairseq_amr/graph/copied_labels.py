"""Literals and prepositions as labels, for a model that copies labels and would say these badly.

Rules write the literal, and it becomes a name: `date-entity :time "16:30"` is then
`date-entity :name (name :op1 "4:30 pm")`. Training pairs get the wording of their own sentence, so
that the model learns where such a name goes, and with which preposition. Each `:prep-` role is too
rare to be learned, so its preposition becomes a concept.

>>> from fairseq_amr.graph.line import decode_line
>>> graph = decode_line("( go-02 :time ( date-entity :time 16:30 ) )".split())
>>> [node.label for node in as_said(graph, "We go at 4:30 p.m.").nodes]
['go-02', 'date-entity', 'name', '4:30 p.m.']
"""

import re
from collections.abc import Mapping

from fairseq_amr.graph.draft import Branch, Draft, Vertex
from fairseq_amr.graph.graph import Graph
from fairseq_amr.graph.literals import Literal, literals, nationality
from fairseq_amr.graph.literals_of_lists import counted_lists
from fairseq_amr.graph.roles import NUMBERED_ROLE

PREPOSITION = re.compile(":(prep|conj)-[a-z-]+")
_ADVERBS = ("after", "before")  # as literals, these count from now: "three weeks ago"
_RANGES = ("between", "value-interval")
_LONG_NUMBER = re.compile("[1-9][0-9]{4,14}")
_SUM_IN_DIGITS = re.compile(r"[0-9]{4,}|[0-9]+\.[0-9]+")
_LARGE_RANK = re.compile("2[1-9]|[3-9][0-9]|[1-9][0-9]{2,}")
_SPELLED_BY_RULE = frozenset({":time", ":decade", ":century", ":quarter"})  # of a date


def awkward_literals(graph: Graph, found: Mapping[int, Literal]) -> dict[int, Literal]:
    """Choose the literals whose labels are not their English: "18:30", "kilometer-per-hour".

    Nationalities are added, and lists of counted things: whole, or else each count and its noun.
    """
    quantities = _quantities(graph)
    awkward = {
        node: each
        for node, each in found.items()
        if _is_awkward(graph, node, each, is_quantity=node in quantities)
    }
    qualified = {edge.source for edge in graph.edges if not NUMBERED_ROLE.fullmatch(edge.role)}
    for edge in graph.edges:
        is_plain_name = edge.role == ":name" and edge.target not in qualified
        if is_plain_name and (adjective := nationality(graph, edge.source)):
            awkward[edge.source] = Literal((adjective,), frozenset([edge]))
    return awkward | counted_lists(graph)


def as_said(graph: Graph, sentence: str) -> Graph:
    """Write out the prepositions, and the awkward literals that a sentence words by rule."""
    said = {
        node: literal._replace(wordings=(wording,))
        for node, literal in awkward_literals(graph, literals(graph)).items()
        if (wording := literal.written_in(sentence)) and wording in sentence
    }
    if not (said or any(PREPOSITION.fullmatch(edge.role) for edge in graph.edges)):
        return graph
    draft = written_out(graph, said)
    for vertex in draft.vertices():
        for branch in [each for each in vertex.branches if PREPOSITION.fullmatch(each.role)]:
            spell_preposition(branch)
    return draft.finish().graph


def spell_preposition(branch: Branch) -> None:
    """Turn `:prep-without X` into `:manner (without :op1 X)`."""
    target = branch.target
    preposition = Vertex(branch.role.partition("-")[2], target.origin)
    branch.role = ":manner" if branch.source.is_predicate else ":mod"
    branch.point_at(preposition)
    preposition.link(":op1", target)


def written_out(graph: Graph, chosen: Mapping[int, Literal]) -> Draft:
    """Give a draft of the graph in which these literals are labels."""
    draft = Draft(graph)
    quantities = _quantities(graph)
    for vertex in draft.vertices():
        if literal := chosen.get(vertex.origin):
            _write_out(vertex, literal, is_quantity=vertex.origin in quantities)
    return draft


def _quantities(graph: Graph) -> set[int]:
    return {edge.target for edge in graph.edges if edge.role == ":quant"}


def _is_awkward(graph: Graph, node: int, literal: Literal, *, is_quantity: bool) -> bool:
    """A model says counts, days and plain measures well itself, and puts them in better places."""
    concept, constant = graph.nodes[node]
    if constant:
        return bool(_LONG_NUMBER.fullmatch(concept))
    values = [(edge.role, graph.nodes[edge.target].label) for edge in literal.edges]
    roles = {role for role, _ in values}
    if concept == "date-entity":
        return bool(roles & _SPELLED_BY_RULE) or {":weekday", ":dayperiod"} <= roles
    if concept == "ordinal-entity":
        return any(_LARGE_RANK.fullmatch(label) for _, label in values)
    if concept in ("score-entity", *_ADVERBS):
        return True
    if concept == "monetary-quantity":
        return any(_SUM_IN_DIGITS.fullmatch(label) for _, label in values)
    has_compound_unit = any(role == ":unit" and "-" in label for role, label in values)
    is_bare_range = concept in _RANGES and roles == {":op1", ":op2"}
    is_plural = concept in ("multiple", "few", "several", "many", "couple")  # "a few days"
    is_range = ":op2" in roles and (is_quantity or not is_bare_range)
    return has_compound_unit or is_plural or is_range or ":scale" in roles


def _write_out(vertex: Vertex, literal: Literal, *, is_quantity: bool) -> None:
    # The model would put a second full stop after "p.m.".
    wording = next((each for each in literal.wordings if ".m." not in each), literal.wordings[0])
    for branch in list(vertex.branches):
        if (vertex.origin, branch.role, branch.target.origin) in literal.edges:
            branch.cut()
    if vertex.constant or vertex.label in ("country", *_ADVERBS):
        vertex.label = wording
        return
    if vertex.label in _RANGES and is_quantity and len(literal.edges) == 2:  # it stands as a count
        vertex.label, vertex.constant = wording, not vertex.branches and len(vertex.arrivals) == 1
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
