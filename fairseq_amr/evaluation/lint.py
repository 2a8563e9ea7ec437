r"""Finds what is well-formed PENMAN and yet wrong AMR, or does not fit its sentence.

>>> from fairseq_amr.graph.line import decode_line
>>> graph = decode_line("( sleep-01 :ARG4 ( cat :quant 2 ) )".split())
>>> print(*lint(graph, ["Three cats sleep."]), sep="\n")
sleep-01 has no :ARG4; it takes :ARG0, :ARG1, :ARG2
only the graph has the number 2
only the sentence has the number Three
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from fairseq_amr.english.numbers import WEEKDAYS
from fairseq_amr.english.word_tables import arguments_of
from fairseq_amr.graph import inventory
from fairseq_amr.graph.graph import Graph
from fairseq_amr.graph.normalize import without_sense
from fairseq_amr.graph.roles import ARGUMENT, uninverted
from fairseq_amr.grounding.matcher import Matcher

_FACTS = ("name", "number", "negation")
# Each of these frames says nothing unless it has one of these arguments.
_NEEDED = {
    "have-degree-91": (":ARG2", ":ARG3"),
    "have-org-role-91": (":ARG1", ":ARG2", ":ARG3"),
    "have-polarity-91": (":ARG2",),
    "have-quant-91": (":ARG1", ":ARG2"),
    "have-rel-role-91": (":ARG2", ":ARG3"),
    "include-91": (":ARG2",),
    "rate-entity-91": (":ARG1", ":ARG2", ":ARG3", ":ARG4"),
}
_DATE_VALUES = {
    ":day": ("0?[1-9]|[12][0-9]|3[01]", "a number from 1 to 31"),
    ":month": ("0?[1-9]|1[0-2]", "a number from 1 to 12"),
    ":quarter": ("[1-4]", "a number from 1 to 4"),
    ":year": ("-?[0-9]+", "a whole number"),
    ":year2": ("[0-9]+", "a whole number"),
    ":decade": ("[0-9]*0", "a year that ends in 0"),
    ":century": ("-?[0-9]{1,2}", "a number of one or two digits"),
    ":weekday": ("|".join(WEEKDAYS), "a day such as monday"),
    ":time": ("([01]?[0-9]|2[0-4])(:[0-5][0-9]){1,2}", 'a time such as "16:30"'),
}


def lint(graph: Graph, sentences: Iterable[str]) -> list[str]:
    """List the findings for a graph and its sentences, each as a message."""
    findings = [*_of_frames(graph), *_of_dates(graph)]
    if sentences := list(filter(None, sentences)):
        matcher = Matcher(graph)
        findings += (finding for each in sentences for finding in _of_sentence(matcher, each))
    return list(dict.fromkeys(findings))


def _of_frames(graph: Graph) -> Iterator[str]:
    arguments: dict[int, Counter[str]] = defaultdict(Counter)
    for source, role, target in graph.edges:
        forward = uninverted(role)
        if ARGUMENT.fullmatch(forward or role):
            arguments[target if forward else source][forward or role] += 1
    for number, node in enumerate(graph.nodes):
        label, given = node.label, arguments[number]
        if without_sense(node) == label:
            if given:
                yield f"{label} has {min(given)}, but no sense number"
        elif (legal := arguments_of(label)) is None:
            yield f"{label} is no PropBank roleset"
        else:
            takes = ", ".join(legal) or "none"
            yield from (f"{label} has no {r}; it takes {takes}" for r in given if r not in legal)
        yield from (f"{label} has {role} twice" for role, count in given.items() if count > 1)
        if label in _NEEDED and given.keys().isdisjoint(_NEEDED[label]):
            yield f"{label} needs {' or '.join(_NEEDED[label])}"


def _of_dates(graph: Graph) -> Iterator[str]:
    for source, role, target in graph.edges:
        holder, (value, is_constant) = graph.nodes[source].label, graph.nodes[target]
        if holder != "date-entity":
            if role in inventory.DATE_ROLES - {":time"}:
                yield f"{role} belongs on a date-entity, not on {holder}"
        elif role in _DATE_VALUES and (is_constant or role == ":weekday"):
            pattern, wanted = _DATE_VALUES[role]
            is_open = value in ("and", "or", "between", inventory.QUESTION, "amr-choice")
            if not (is_open or re.fullmatch(pattern, value)):
                yield f"{role} must be {wanted}, not {value}"


def _of_sentence(matcher: Matcher, sentence: str) -> Iterator[str]:
    found = matcher.match(sentence)
    for item in found.unsaid():
        if item.kind in _FACTS:
            kind = "negation of" if item.kind == "negation" else item.kind
            yield f"only the graph has the {kind} {item.text}"
    for each in found.added:
        if each.kind in _FACTS:
            yield f"only the sentence has the {each.kind} {each.text}"
