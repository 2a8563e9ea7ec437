"""Lists of counted things as literals, for a model that would give a count to the wrong noun.

>>> from fairseq_amr.graph.line import decode_line
>>> line = "( and :op1 ( fig :quant 1 ) :op2 ( pear :quant 5 ) :op3 ( loaf :quant 2 ) )"
>>> counted_lists(decode_line(line.split()))[0].wordings
('one fig, five pears and two loaves',)
"""

from collections import Counter
from collections.abc import Sequence

from fairseq_amr.english.units import things
from fairseq_amr.graph.graph import Edge, Graph
from fairseq_amr.graph.inventory import HINTS
from fairseq_amr.graph.literals import Literal

_FEWEST_ITEMS, _MOST_ITEMS = 3, 40  # the wording has to fit a label


def counted_lists(graph: Graph) -> dict[int, Literal]:
    """Find, by node, each list whose items are all just a count and a noun, in a canonical graph.

    Of any other list, each such item is a literal by itself.
    """
    found: dict[int, Literal] = {}
    if all(edge.role != f":op{_FEWEST_ITEMS}" for edge in graph.edges):
        return found
    outgoing, mentions = graph.outgoing(), Counter(edge.target for edge in graph.edges)
    for node, (conjunction, _) in enumerate(graph.nodes):
        edges = [edge for edge in outgoing[node] if edge.role.startswith(":op")]
        if conjunction not in ("and", "or") or len(edges) < _FEWEST_ITEMS:
            continue
        nodes = (edge.target for edge in edges if edge.target)
        items = {n: each for n in nodes if (each := _counted(graph, n, outgoing[n]))}
        if len(items) == len(edges) <= _MOST_ITEMS and all(mentions[n] == 1 for n in items):
            said = frozenset(edges).union(*(item.edges for item in items.values()))
            found[node] = Literal((_joined(list(items.values()), conjunction),), said)
        else:
            found |= items
    return found


def _counted(graph: Graph, node: int, edges: Sequence[Edge]) -> Literal | None:
    spoken = [edge for edge in edges if edge.role not in HINTS]
    if [edge.role for edge in spoken] != [":quant"] or not graph.nodes[spoken[0].target].constant:
        return None
    wordings = things(graph.nodes[spoken[0].target].label, graph.nodes[node].label)
    return Literal(wordings, frozenset(edges)) if wordings else None


def _joined(items: Sequence[Literal], conjunction: str) -> str:
    """Write every count in digits if any needs them."""
    in_digits = any(item.wordings[0][0].isdigit() for item in items)
    *others, last = (
        next(each for each in item.wordings if each[0].isdigit() == in_digits) for item in items
    )
    return f"{', '.join(others)} {conjunction} {last}"
