"""What a sentence has to say for its graph.

>>> from fairseq_amr.graph.line import decode_line
>>> line = "( eat-01 :polarity - :ARG0 ( person :name ( name :op1 Ada ) ) :ARG1 ( fig :quant 2 ) )"
>>> [(item.kind, item.text) for item in content_of(decode_line(line.split()))]
[('negation', 'eat'), ('number', '2'), ('name', 'Ada'), ('concept', 'eat'), ('concept', 'fig')]
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from fairseq_amr.graph import inventory
from fairseq_amr.graph.graph import Edge, Graph
from fairseq_amr.graph.normalize import without_sense
from fairseq_amr.graph.parser import looks_like_variable
from fairseq_amr.graph.roles import uninverted
from fairseq_amr.graph.time_words import implied_tenses
from fairseq_amr.graph.values import role_of_value
from fairseq_amr.grounding import wordings

# English says these with grammar, or not at all.
_GRAMMATICAL = frozenset({"name", "person", "thing", "and", "slash", "this", "that", "include"})
_NO_WORDS = inventory.FEATURE_ROLES | {":li", ":polite"}
_NUMBER = re.compile(
    r"[-+]?(\.[0-9]+|[0-9][0-9,]*(\.[0-9]+)?)|[0-9]+/[0-9]+|[0-9]+(:[0-9]{2}){1,2}"
)


class Item(NamedTuple):
    kind: str  # concept, pronoun, name, number, negation, bound, unit, relation or hint
    text: str  # for a negation, the concept that is negated
    nodes: tuple[int, ...]  # a name has those of its parts, and a negation its `-`
    role: str = ""  # of the edge that it comes from, if it is a constant or a role
    head: int = -1  # that edge's source
    turn: float = 0.0  # its place among the graph's items with this text, from 0 to 1


def content_of(graph: Graph) -> list[Item]:
    """List the items of a graph, which need not have senses."""
    outgoing = graph.outgoing()
    labels = [without_sense(node) for node in graph.nodes]
    items = [item for edge in graph.edges for item in _of_edge(graph, outgoing, edge)]
    items += (Item("hint", tense, (time,), ":time", n) for n, tense, time in implied_tenses(graph))
    for edges in outgoing:
        if parts := tuple(edge.target for edge in edges if _is_name_part(graph, edge)):
            items.append(Item("name", " ".join(labels[part] for part in parts), parts))
    for node, label in enumerate(labels):
        # The type of a named entity is rarely said: "Paris", not "the city Paris".
        is_named = any(edge.role == ":name" for edge in outgoing[node])
        if not (graph.nodes[node].constant or is_named) and (kind := _kind(label.lower())):
            items.append(Item(kind, "percent" if kind == "unit" else label, (node,)))
    totals, earlier = Counter(item.text for item in items), Counter[str]()
    for place, item in enumerate(items):
        items[place] = item._replace(turn=earlier[item.text] / max(totals[item.text] - 1, 1))
        earlier[item.text] += 1
    return items


def _is_name_part(graph: Graph, edge: Edge) -> bool:
    is_word = edge.role.startswith(":op") and graph.nodes[edge.target].constant
    return is_word and graph.nodes[edge.source].label == "name"


def _of_edge(graph: Graph, outgoing: list[list[Edge]], edge: Edge) -> Iterator[Item]:
    source, role, target = edge
    label, constant = graph.nodes[target]
    forward = uninverted(role) or role
    if forward in wordings.RELATIONS or forward.startswith(":prep-"):
        ends = (target, source) if forward == role else (source, target)
        yield Item("relation", forward, ends[:1], forward, ends[1])
    if not constant or _is_name_part(graph, edge):
        return
    meant = role_of_value(graph.nodes[source], role)
    if (meant, label) == (":polarity", "-"):
        if meant != role:  # have-polarity-91 negates its :ARG1
            source = next((e.target for e in outgoing[source] if e.role == ":ARG1"), source)
        yield Item("negation", without_sense(graph.nodes[source]), (target,), meant, source)
    elif label in inventory.HINTS.get(role, ()):
        yield Item("hint", label, (target,), role, source)
    elif label == inventory.QUESTION or (role, label) == (":mode", "interrogative"):
        yield Item("relation", inventory.QUESTION, (target,))
    elif meant in _NO_WORDS or label in ("-", "+"):
        return
    elif _NUMBER.fullmatch(label):
        yield Item("number", label, (target,), meant, source)
    elif role in (":mod", ":degree") and label.isalpha() and label.islower():
        return  # a concept that was written without its variable
    elif label.strip() and (role == ":value" or not looks_like_variable(label)):
        # A quoted string, an address or a code.
        yield Item("name", label, (target,), meant, source)


def _kind(label: str) -> str | None:
    if label == "percentage-entity":
        return "unit"
    if label in wordings.BOUNDS:
        return "bound"
    if label in wordings.RELATIONS:
        return "relation"
    if label in inventory.PRONOUNS:
        return "pronoun"
    is_silent = label in _GRAMMATICAL or not label.strip()
    return None if is_silent or inventory.is_structure(label) else "concept"
