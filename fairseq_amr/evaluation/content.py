"""What a sentence has to say for its graph: content concepts, names, numbers and negations.

>>> from fairseq_amr.graph.line import decode_line
>>> line = "( eat-01 :polarity - :ARG0 ( person :name ( name :op1 Ada ) ) :ARG1 ( fig :quant 2 ) )"
>>> [(item.kind, item.text) for item in content_of(decode_line(line.split()))]
[('negation', 'eat'), ('number', '2'), ('name', 'Ada'), ('concept', 'eat'), ('concept', 'fig')]
"""

import re
from collections import defaultdict
from typing import NamedTuple

from fairseq_amr.graph.graph import Graph
from fairseq_amr.graph.normalize import without_sense

# Concepts that English says with grammar or function words, or often not at all.
_ABSTRACT = re.compile(
    r".*-9[0-9]|.*-(entity|quantity|interval)|(amr|umr)-.*|multi-sentence|name|person|thing"
    r"|and|or|slash|contrast-01|cause-01|possible-01|obligate-01|recommend-01|resemble-01"
    r"|relative-position|more|most|this|that|i|you|he|she|it|we|they"
)
_SILENT_ROLES = (":wiki", ":li")


class Item(NamedTuple):
    kind: str  # concept, name, number or negation
    text: str  # for a negation, the concept that is negated
    role: str = ""  # for a number, which decides how it may be said


def content_of(graph: Graph) -> list[Item]:
    return [item for item, _ in content_with_nodes(graph)]


def content_with_nodes(graph: Graph) -> list[tuple[Item, tuple[int, ...]]]:
    """A name has the nodes of its parts, and a negation its `-`."""
    items: list[tuple[Item, tuple[int, ...]]] = []
    name_parts = defaultdict(list)
    for source, role, target in graph.edges:
        label, constant = graph.nodes[target]
        if not constant or role in _SILENT_ROLES:
            continue
        if graph.nodes[source].label == "name" and role.startswith(":op"):
            name_parts[source].append(target)
        elif (role, label) == (":polarity", "-"):
            items.append((Item("negation", without_sense(graph.nodes[source])), (target,)))
        elif re.match(r"[-+.]?[0-9]", label):
            items.append((Item("number", label, role), (target,)))
    for parts in name_parts.values():
        name = " ".join(graph.nodes[part].label for part in parts)
        items.append((Item("name", name), tuple(parts)))

    # The type of a named entity is rarely said: "Paris", not "the city Paris".
    named = {edge.source for edge in graph.edges if edge.role == ":name"}
    for index, node in enumerate(graph.nodes):
        if not (node.constant or index in named or _ABSTRACT.fullmatch(node.label)):
            items.append((Item("concept", without_sense(node)), (index,)))
    return items
