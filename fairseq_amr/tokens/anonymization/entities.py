"""Replaces a graph's names, dates and quantities by placeholders. It needs no sentence.

>>> from fairseq_amr.graph.line import decode_line, encode_line
>>> line = "( visit :ARG1 ( city :name ( name :op1 New :op2 York ) :mod ( old ) ) :quant 3 )"
>>> anonymous = anonymize(decode_line(line.split()))
>>> print(*encode_line(anonymous.graph))
( visit :ARG1 ( location_0 :mod ( old ) ) :quant quantity_0 )
>>> anonymous.values
{'location_0': 'New York', 'quantity_0': '3'}
"""

import re
from collections import Counter
from typing import NamedTuple

from fairseq_amr.graph.graph import Edge, Graph, Node
from fairseq_amr.tokens.anonymization.placeholders import DATE_PARTS, QUANTITY, Placeholder

_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")
_OPERAND = re.compile(r":op[0-9]+")
# AMR's types of named entity, in three classes. All the rest are "other".
_TYPES = {
    "person": "person family animal language nationality ethnic-group regional-group "
    "religious-group political-movement",
    "organization": "organization company government-organization military criminal-organization "
    "political-party market-sector school university research-institute team league",
    "location": "location city city-district county state province territory country local-region "
    "country-region world-region continent ocean sea lake river gulf bay strait canal peninsula "
    "mountain volcano valley canyon island desert forest moon planet star constellation facility "
    "airport station port tunnel bridge road railway-line building theater museum palace hotel "
    "worship-place market sports-facility park zoo amusement-park",
}
_CLASSES = {each: kind for kind, types in _TYPES.items() for each in types.split()}


class Entity(NamedTuple):
    placeholder: Placeholder
    value: str
    nodes: tuple[int, ...]  # those of the original graph that spell the value


class Anonymous(NamedTuple):
    graph: Graph
    entities: list[Entity]

    @property
    def values(self) -> dict[str, str]:
        return {entity.placeholder.label: entity.value for entity in self.entities}


def anonymize(graph: Graph) -> Anonymous:
    children = graph.outgoing()
    arrivals = {edge.target: edge for edge in reversed(graph.edges)}
    nodes, entities = list(graph.nodes), []
    dropped: set[Edge] = set()
    name_parts: set[int] = set()
    counts: Counter[str] = Counter()
    for index, node in enumerate(graph.nodes):
        parts: tuple[int, ...] = (index,)
        kind = _kind_of_number(graph, index, arrivals)
        if name := next(
            (edge for edge in children[index] if _is_name(graph, edge, children)), None
        ):
            kind = _CLASSES.get(node.label, "other")
            parts = tuple(edge.target for edge in children[name.target])
            dropped.add(name)
            name_parts.update(parts)
        elif index not in name_parts and Placeholder.parse(node.label):
            kind = "other"  # or it would be taken for one of ours
        if kind:
            placeholder = Placeholder(kind, counts[kind])
            counts[kind] += 1
            nodes[index] = Node(placeholder.label, node.constant)
            value = " ".join(graph.nodes[part].label for part in parts)
            entities.append(Entity(placeholder, value, parts))
    return Anonymous(Graph.rooted(nodes, (e for e in graph.edges if e not in dropped)), entities)


def _is_name(graph: Graph, edge: Edge, children: list[list[Edge]]) -> bool:
    """Whether the edge leads to a name that is nothing but its words."""
    if edge.role != ":name" or not (parts := children[edge.target]):
        return False
    return all(_OPERAND.fullmatch(role) and graph.nodes[part].constant for _, role, part in parts)


def _kind_of_number(graph: Graph, index: int, arrivals: dict[int, Edge]) -> str | None:
    node = graph.nodes[index]
    if not (node.constant and _NUMBER.fullmatch(node.label)):
        return None
    source, role, _ = arrivals[index]
    parent = graph.nodes[source].label
    if parent == "date-entity" and role[1:] in DATE_PARTS:
        return role[1:]
    # As in `:quant (more-than :op1 5)`.
    bounds = _OPERAND.fullmatch(role) and source in arrivals and arrivals[source].role == ":quant"
    is_quantity = role == ":quant" or bounds or (parent, role) == ("percentage-entity", ":value")
    return QUANTITY if is_quantity else None
