"""AMR graphs in the JSON of the shared tasks on Meaning Representation Parsing (MRP).

Concepts are `nodes`, and constants are a node's `properties` and `values`. The tasks' own files
keep each edge as the PENMAN had it, `ARG0-of` included. Parsers may turn them all forwards, and
then some have to be inverted again, so that the top leads to every node.

>>> from fairseq_amr.graph.writer import to_penman
>>> nodes = [{"id": 4, "label": "cat"}, {"id": 7, "label": "nap-01"}]
>>> edges = [{"source": 7, "target": 4, "label": "ARG0"}]
>>> to_penman(mrp_graph({"tops": [4], "nodes": nodes, "edges": edges}))
'(n0 / cat :ARG0-of (n1 / nap-01))'
"""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping
from typing import Any

from fairseq_amr.errors import InputError
from fairseq_amr.graph.graph import Edge, Graph, Node
from fairseq_amr.graph.lexer import is_symbol
from fairseq_amr.graph.roles import canonical_role, inverted


def is_mrp(names: Container[str]) -> bool:
    """Tell whether a record with these fields is meant as MRP."""
    return "nodes" in names and ("tops" in names or "framework" in names)


def mrp_graph(record: Mapping[str, Any]) -> Graph:
    """Raises InputError unless the record is one connected AMR graph."""
    if (framework := record.get("framework") or "amr") != "amr":
        raise InputError(f"this MRP graph's framework is {framework!r}, and only 'amr' can be read")
    concepts = _listed(record, "nodes", dict)
    tops = _listed(record, "tops", (int, str))
    if len(tops) != 1:
        raise InputError(f'an MRP graph needs one node in "tops", but this has {len(tops)}')
    concepts = sorted(
        concepts, key=lambda node: str(node.get("id")) != str(tops[0])
    )  # the top first
    places = {_text(node, "id", "node"): place for place, node in enumerate(concepts)}
    if len(places) < len(concepts):
        raise InputError("two nodes of the MRP graph have the same id")

    def place_of(name: str) -> int:
        if name not in places:
            raise InputError(f"the MRP graph refers to node {name[:40]}, which it does not have")
        return places[name]

    top = place_of(str(tops[0]))
    nodes = [Node(_text(node, "label", "node")) for node in concepts]
    edges = []
    for place, node in enumerate(concepts):
        for role, value in _properties(node):
            edges.append(Edge(place, role, len(nodes)))
            nodes.append(Node(value, constant=True))
    for edge in _listed(record, "edges", dict):
        source, target = (place_of(_text(edge, end, "edge")) for end in ("source", "target"))
        edges.append(Edge(source, _role(_text(edge, "label", "edge")), target))
    graph, kept = Graph.renumbered(nodes, _leading_from(top, edges))
    if lost := [node.label for place, node in enumerate(nodes) if place not in kept]:
        raise InputError(f"the MRP graph is not connected: no edge leads to {lost[0][:40]!r}")
    return graph


def _leading_from(top: int, edges: list[Edge]) -> list[Edge]:
    """Invert an edge only if nothing else leads to its source."""
    leaving, arriving = defaultdict(list), defaultdict(list)
    for place, edge in enumerate(edges):
        leaving[edge.source].append(edge.target)
        arriving[edge.target].append(place)
    reached: set[int] = set()
    backwards: list[int] = []  # the edges that arrive at a reached node, nearest to the top first

    def reach(start: int) -> None:
        queue = [start]
        for node in queue:
            if node not in reached:
                reached.add(node)
                queue += leaving[node]
                backwards.extend(arriving[node])

    reach(top)
    turned = list(edges)
    for place in backwards:
        source, role, target = edges[place]
        if source not in reached:
            turned[place] = Edge(target, inverted(role), source)
            reach(source)
    return turned


def _properties(node: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    names, values = _listed(node, "properties", str), _listed(node, "values", (str, int, float))
    if len(names) != len(values):
        raise InputError(f'MRP node {node["id"]} needs as many "values" as "properties"')
    return zip(map(_role, names), map(str, values), strict=True)


def _role(label: str) -> str:
    if not is_symbol(name := label.removeprefix(":")):
        raise InputError(f"{label[:40]!r} in the MRP graph cannot be a role")
    return canonical_role(f":{name}")


def _listed(record: Mapping[str, Any], key: str, kind: type | tuple[type, ...]) -> list[Any]:
    items = record.get(key) or []
    if not (isinstance(items, list) and all(isinstance(item, kind) for item in items)):
        raise InputError(f'"{key}" of the MRP graph is not a list of the kind that MRP defines')
    return items


def _text(record: Mapping[str, Any], key: str, noun: str) -> str:
    if not isinstance(value := record.get(key), str | int | float) or value == "":
        raise InputError(f'the MRP graph has no "{key}" for one of its {noun}s')
    return str(value)
