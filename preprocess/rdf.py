"""A set of RDF triples as a rooted graph whose labels a sentence can copy.

An entity is one node, however many words it has, so it is copied in one step. A predicate is a node
too: as a role, one that training never saw would be unknown, and could not be said.

>>> from fairseq_amr.graph.writer import to_penman
>>> graph = graph_of([Triple("Elm_Mill", "nearestCity", "Ayr,_Ohio")])
>>> print(to_penman(graph).replace(" :", "\\n:"))
(n0 / "elm mill"
:predicate (n1 / "nearest city"
:object (n2 / "ayr, ohio"
:part1 "ayr"
:part2 "ohio")))
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from fairseq_amr.english.numbers import MONTHS
from fairseq_amr.graph.graph import Edge, Graph, Node

_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_DATE = re.compile(r"([0-9]{4})-(0[1-9]|1[0-2])-([0-3][0-9])")
_SEAM = re.compile(r",(?: |$)|[()]| (?=language$)")
_WHOLE_NUMBER = re.compile(r"(-?[0-9]+)\.0")


class Triple(NamedTuple):
    subject: str
    predicate: str
    object: str


def graph_of(triples: Sequence[Triple]) -> Graph:
    """Triples keep their direction and order. Several roots hang from an added `and`."""
    roots = _roots(triples)
    nodes = [Node("and")] if len(roots) > 1 else []
    edges: list[Edge] = []

    def add(label: str, constant: bool = False) -> int:
        nodes.append(Node(label, constant))
        return len(nodes) - 1

    entities = {}
    for name in dict.fromkeys([*roots, *(end for each in triples for end in each[::2])]):
        entities[name] = entity = add(label := _label(name))
        edges += (Edge(entity, role, add(text, True)) for role, text in _parts(label))
    if len(roots) > 1:
        edges += (Edge(0, f":op{place}", entities[name]) for place, name in enumerate(roots, 1))
    for triple in triples:
        predicate = add(_label(_HUMP.sub(" ", triple.predicate)))
        edges.append(Edge(entities[triple.subject], ":predicate", predicate))
        edges.append(Edge(predicate, ":object", entities[triple.object]))
    return Graph.rooted(nodes, edges)


def _label(name: str) -> str:
    """In lower case, because writers seldom keep the capitals of `Tomato` or `Regional_Airport`."""
    return " ".join(re.sub('[_"]', " ", name).lower().split()) or name


def _parts(label: str) -> list[tuple[str, str]]:
    """What a sentence may say in place of the whole label, each with its role.

    >>> _parts("250.0 (metres)"), _parts("elm mill")
    ([(':part1', '250'), (':part2', 'metres')], [])
    """
    if date := _DATE.fullmatch(label):
        year, month, day = date.groups()
        return [(":year", year), (":month", MONTHS[int(month) - 1]), (":day", str(int(day)))]
    pieces = filter(None, map(str.strip, _SEAM.split(label)))
    parts = [found[1] if (found := _WHOLE_NUMBER.fullmatch(each)) else each for each in pieces]
    return [(f":part{place}", part) for place, part in enumerate(parts, 1) if part != label]


def _roots(triples: Sequence[Triple]) -> list[str]:
    """The fewest subjects that reach every triple. In a cycle, every subject is also an object."""
    subjects = dict.fromkeys(triple.subject for triple in triples)
    reach = {subject: _reach(subject, triples) for subject in subjects}
    roots: list[str] = []
    for subject in sorted(subjects, key=lambda each: -len(reach[each])):
        if not any(subject in reach[root] for root in roots):
            roots.append(subject)
    return [subject for subject in subjects if subject in roots]


def _reach(start: str, triples: Sequence[Triple]) -> set[str]:
    reached = {start}
    while more := {each.object for each in triples if each.subject in reached} - reached:
        reached |= more
    return reached
