"""The tree of concepts from which every statistical system starts.

It is the breadth-first spanning tree of Flanigan et al. (2016), which visits siblings in the order
of their roles. An edge that the tree leaves out is kept as a *return*, unless it leads to a
pronoun: English may say that again, so it gets a leaf of its own. A name or a date is one concept,
and grammar such as `:mode` is part of its node's key. Above the root stands a concept for the
sentence, which its final mark says.

>>> from fairseq_amr.graph.line import decode_line
>>> line = "( want-01 :ARG1 ( see-01 :ARG0 ( i ) :ARG1 ( city :name ( name :op1 Oslo ) ) )"
>>> line += " :ARG0 #2 )"
>>> print(tree_of(decode_line(line.split())))
(. :top (want-01 :ARG0 i :ARG1 (see-01 :ARG0 ~i :ARG1 @city)))
"""

import re
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from fairseq_amr.english.numbers import MONTHS, ordinal_in_digits
from fairseq_amr.graph.graph import Graph
from fairseq_amr.graph.inventory import PRONOUNS
from fairseq_amr.graph.normalize import without_sense
from fairseq_amr.graph.roles import NUMBERED_ROLE
from fairseq_amr.systems.statistical.tokens import DATE, NAME, NUMBER

TOP = ":top"
NEGATION = "-"
ORDINAL = "ordinal"  # the mark of a number that gives a rank
MOST_CONCEPTS = 120  # in one sentence; it bounds the searches that are worse than linear

_BLANK = '""'
_MARKS = (":mode", ":refer-number", ":refer-person", ":aspect", ":modal-strength", ":tense")
_IGNORED = (":wiki", ":li")
_WORDLIKE = re.compile(r"[a-z]+(-[a-z]+)*|[-+]|[0-9]|1[0-2]")
_DATE_PARTS = {":month": r"0?[1-9]|1[0-2]", ":day": r"[0-9]{1,2}", ":year": r"[0-9]{3,4}"}


class Return(NamedTuple):
    role: str
    target: "Concept"


@dataclass(eq=False, repr=False, kw_only=True)
class Concept:
    label: str  # with its sense; `@city` for a named city, `~i` for a further mention of `i`
    lemma: str  # or a placeholder
    text: str | None = None  # what the placeholder stands for
    marks: tuple[str, ...] = ()  # such as "plural" and "imperative"
    is_constant: bool = False
    nodes: tuple[int, ...] = ()  # of the graph: its own, then those of its name or date
    role: str = ""  # the items of a list are :op1, any number of :op2, and :opN
    written: int = 0  # the place of its edge in the graph
    parent: "Concept | None" = None
    children: list["Concept"] = field(default_factory=list)
    unsaid: list["Concept"] = field(default_factory=list)  # children that were dropped
    returns: list[Return] = field(default_factory=list)

    @property
    def key(self) -> str:
        """What rules match."""
        return "/".join((self.label, *self.marks))

    @property
    def is_frame(self) -> bool:
        return self.text is None and not self.is_constant and self.label[-1].isdigit()

    @property
    def is_negation(self) -> bool:
        return self.label == NEGATION and self.role == ":polarity"

    @property
    def is_listed(self) -> bool:
        return self.role.startswith((":op", ":snt")) and self.role[-1] in "12N"

    def top_down(self) -> list["Concept"]:
        """This concept and all below it, each before its children."""
        concepts = [self]
        for concept in concepts:
            concepts += concept.children
        return concepts

    def adopt(self, child: "Concept", role: str) -> None:
        child.parent, child.role = self, role
        self.children.append(child)

    def __str__(self) -> str:
        children = "".join(f" {child.role} {child}" for child in self.children)
        return f"({self.key}{children})" if children else self.key


def tree_of(graph: Graph) -> Concept:
    return _sentence(_spanning_tree(graph))


def trees_of(graph: Graph) -> list[Concept]:
    """`tree_of`, but cut into several sentences if it has over `MOST_CONCEPTS`."""
    root = _spanning_tree(graph)
    roots = [root]
    sizes: dict[Concept, int] = {}
    for concept in reversed(root.top_down()):
        groups: list[list[Concept]] = [[]]
        for child in sorted(concept.children, key=lambda each: _distance(each, sizes)):
            if sum(sizes[each] for each in (*groups[-1], child)) >= MOST_CONCEPTS:
                groups.append([])
            groups[-1].append(child)
        concept.children = [child for child in concept.children if child in groups[0]]
        if len(groups) > 1 and len(items := [c for c in concept.children if c.is_listed]) > 1:
            items[-1].role = items[-1].role[:-1] + "N"
        sizes[concept] = 1 + sum(sizes[child] for child in groups[0])
        roots += (group[0] if len(group) == 1 else _list_of(group) for group in groups[1:])
    return [_sentence(each) for each in sorted(roots, key=lambda each: each.written)]


def _distance(child: Concept, sizes: dict[Concept, int]) -> int:
    """The nearest children stay with their head. The items of a list keep their order."""
    return 0 if child.is_negation else MOST_CONCEPTS + 1 if child.is_listed else sizes[child]


def _list_of(items: list[Concept]) -> Concept:
    conjunction = Concept(label="and", lemma="and", written=items[0].written)
    for item, role in zip(items, _list_roles(":op", len(items)), strict=True):
        conjunction.adopt(item, role)
    return conjunction


def _list_roles(stem: str, count: int) -> list[str]:
    return [f"{stem}1", *[f"{stem}2"] * (count - 2), f"{stem}N"][:count]


def _sentence(root: Concept) -> Concept:
    cues = {cue for concept in root.top_down() for cue in (concept.lemma, *concept.marks)}
    asks = cues & {"amr-unknown", "interrogative", "amr-choice", "request-confirmation"}
    mark = "?" if asks else "!" if "expressive" in cues else "."
    sentence = Concept(label=mark, lemma=mark, is_constant=True)
    sentence.adopt(root, TOP)
    return sentence


class _Arc(NamedTuple):
    role: str
    target: int
    written: int


def _spanning_tree(graph: Graph) -> Concept:
    arcs: dict[int, list[_Arc]] = defaultdict(list)
    for written, (source, role, target) in enumerate(graph.edges, 1):
        arcs[source].append(_Arc(role, target, written))
    concepts: dict[int, Concept] = {}
    pending: deque[tuple[Concept, list[_Arc]]] = deque()

    def visit(node: int) -> Concept:
        concepts[node], onward = _concept(graph, node, arcs)
        pending.append((concepts[node], onward))
        return concepts[node]

    root = visit(0)
    while pending:
        parent, onward = pending.popleft()
        for role, target, written in _in_order(graph, onward):
            if (first := concepts.get(target)) is None:
                child = visit(target)
            elif first.lemma in PRONOUNS:
                child = Concept(label=f"~{first.label}", lemma=first.lemma, nodes=(target,))
            else:
                parent.returns.append(Return(role, first))
                continue
            child.written = written
            parent.adopt(child, role)
            if (parent.label, role) == ("ordinal-entity", ":value"):
                _make_ordinal(child)
    return root


def _make_ordinal(number: Concept) -> None:
    number.marks += (ORDINAL,)
    if number.text == "-1":
        number.label, number.lemma, number.text = "-1", "-1", None
    elif number.text and re.fullmatch("[0-9]+", number.text):
        number.text = ordinal_in_digits(number.text)


def _in_order(graph: Graph, arcs: list[_Arc]) -> Iterator[_Arc]:
    """By role, and never as written, since annotators tend to write in the sentence's order."""
    lists = defaultdict(list)
    keyed = []
    for arc in arcs:
        if listed := NUMBERED_ROLE.fullmatch(arc.role):
            lists[listed[1]].append((int(listed[2]), arc))
        else:
            keyed.append(((arc.role, graph.nodes[arc.target].label, 0), arc))
    for stem, items in lists.items():
        roles = _list_roles(stem, len(items))
        if len(items) == 1 and items[0][0] > 1:  # "And so it ends" has only an :op2
            roles = [f"{stem}N"]
        for place, (role, (_, arc)) in enumerate(zip(roles, sorted(items), strict=True)):
            keyed.append(((role, "", place), arc._replace(role=role)))
    return (arc for _, arc in sorted(keyed))


def _concept(graph: Graph, node: int, arcs: dict[int, list[_Arc]]) -> tuple[Concept, list[_Arc]]:
    """A node's concept, and those of its edges that the concept does not cover."""
    label, is_constant = graph.nodes[node]
    lemma = without_sense(graph.nodes[node]).strip() or _BLANK
    concept = Concept(label=label, lemma=lemma, is_constant=is_constant, nodes=(node,))
    if not _WORDLIKE.fullmatch(lemma):
        concept.text = lemma
        concept.label = concept.lemma = NUMBER if re.match(r"[-+.]?[0-9]", lemma) else NAME
    onward, marks = [], []
    date: dict[str, int] = {}
    for arc in arcs[node]:
        value, is_value = graph.nodes[arc.target]
        parts = _name_parts(graph, arcs[arc.target]) if arc.role == ":name" else []
        if is_value and arc.role in _MARKS and re.fullmatch(r"[\w-]+", value):
            marks.append(value)
        elif parts and concept.text is None:
            concept.text = " ".join(graph.nodes[part].label for part in parts).strip() or _BLANK
            concept.label, concept.lemma, concept.nodes = f"@{lemma}", NAME, (node, *parts)
        elif is_value and label == "date-entity" and _is_date_part(arc.role, value, date):
            date[arc.role] = int(value)
            concept.nodes += (arc.target,)
        elif not (is_value and arc.role in _IGNORED):
            onward.append(arc)
    if date:
        concept.label, concept.lemma, concept.text = f"@{lemma}", DATE, _date(date)
    concept.marks = tuple(sorted(marks))
    return concept, onward


def _name_parts(graph: Graph, arcs: list[_Arc]) -> list[int]:
    """The words of a name, if it is nothing but words."""
    is_plain = all(arc.role.startswith(":op") and graph.nodes[arc.target].constant for arc in arcs)
    return [arc.target for arc in _in_order(graph, arcs)] if is_plain else []


def _is_date_part(role: str, value: str, date: dict[str, int]) -> bool:
    return role in _DATE_PARTS and role not in date and bool(re.fullmatch(_DATE_PARTS[role], value))


def _date(parts: dict[str, int]) -> str:
    """
    >>> _date({":year": 2005, ":month": 3, ":day": 9}), _date({":year": 2005, ":month": 3})
    ('March 9, 2005', 'March 2005')
    """
    month = MONTHS[parts[":month"] - 1].capitalize() if ":month" in parts else ""
    if parts.keys() == {":day", ":year"}:
        return f"day {parts[':day']} of {parts[':year']}"
    numbers = ", ".join(str(parts[role]) for role in (":day", ":year") if role in parts)
    return f"{month} {numbers}".strip()
