"""The tense that a graph's own time words imply: tomorrow, next week, in three days, a year ago.

>>> from fairseq_amr.graph.line import decode_line
>>> line = "( and :op1 ( rain-01 :time ( night :mod ( last ) ) ) :op2 ( go :time ( tomorrow ) ) )"
>>> list(implied_tenses(decode_line(line.split())))
[Implied(node=1, tense='past', time=2), Implied(node=4, tense='future', time=5)]

Only words that count from the moment of speaking imply one. A date does not, and nor does "the
next day", which belongs to stories.
"""

from collections.abc import Iterator
from typing import NamedTuple

from fairseq_amr.english.words import word_set
from fairseq_amr.graph.graph import Edge, Graph
from fairseq_amr.graph.roles import NUMBERED_ROLE

_DAYS = {"tomorrow": "future", "yesterday": "past"}
_SIDES = {"after": "future", "before": "past"}  # of now, or of one of those days
_NEIGHBOURS = {"next": "future", "last": "past"}
_PERIODS = word_set("""
    week weekend fortnight month quarter season semester term year decade century
    spring summer autumn fall winter
""")
_TIMES_OF_DAY = word_set("date-entity morning noon afternoon evening night midnight")


class Implied(NamedTuple):
    node: int  # the event
    tense: str
    time: int  # the top of the time's phrase


def implied_tenses(graph: Graph) -> Iterator[Implied]:
    """Yield the tense of each event of a canonical graph that has a time word and no `:tense`."""
    outgoing = graph.outgoing()
    hinted = {edge.source for edge in graph.edges if edge.role == ":tense"}
    for source, role, time in graph.edges:
        is_event = role == ":time" and graph.nodes[source].label not in _TIMES_OF_DAY
        if is_event and (tense := _tense_of(graph, outgoing, time)):
            is_list = graph.nodes[source].label in ("and", "or")
            items = (e.target for e in outgoing[source] if NUMBERED_ROLE.fullmatch(e.role))
            events = items if is_list else [source]
            yield from (Implied(each, tense, time) for each in events if each not in hinted)


def _tense_of(graph: Graph, outgoing: list[list[Edge]], time: int) -> str | None:
    label = graph.nodes[time].label
    roles = {edge.role for edge in outgoing[time]}
    below = {graph.nodes[edge.target].label for edge in outgoing[time]}
    day = next((_DAYS[each] for each in _DAYS if each in below | {label}), None)
    if label in _SIDES:  # "in three days", "the day before yesterday"
        is_counted = "now" in below and ":quant" in roles
        return _SIDES[label] if is_counted or day == _SIDES[label] else None
    if day and (label in _DAYS or label in _TIMES_OF_DAY):
        return day
    is_named = label == "date-entity" and not roles.isdisjoint({":weekday", ":month", ":season"})
    is_night = "night" in below | {label} and "last" in below
    if (label in _PERIODS or is_named or is_night) and roles.isdisjoint({":part-of", ":poss"}):
        return next((_NEIGHBOURS[each] for each in _NEIGHBOURS if each in below), None)
    return None
