"""Which challenged edges are doubted, and how a doubt is put to the user."""

from collections.abc import Sequence

from fairseq_amr.graph.graph import Edge, Graph
from fairseq_amr.graph.roles import ARGUMENT, NUMBERED_ROLE, in_numeric_order, uninverted
from fairseq_amr.grounding.report import Doubt
from fairseq_amr.verification.weighing import Challenge

# The margin in nats that a rival of each kind needs, against an argument, a negation and any other
# edge. They were chosen with `benchmarks/verification.py` on the dev sets, for the built-in parser.
_THRESHOLDS = {
    "exchange": (3.5, 9.0, 9.0),
    "filler": (9.0, 9.0, 11.0),
    "head": (8.0, 1.0, 6.0),
    "role": (13.0, 12.0, 18.0),
    "direction": (9.0, 12.0, 18.0),
}
_MOST_SHOWN = 3  # items of a list


def suspicion_of(challenges: Sequence[Challenge]) -> float:
    """Tell how far the strongest challenge is past its threshold, or how far short of it."""
    return max(map(_excess, challenges), default=-max(map(max, _THRESHOLDS.values())))


def doubts_of(graph: Graph, challenges: Sequence[Challenge]) -> list[Doubt]:
    """List the edges that lose a challenge, the worst first."""
    doubts: dict[Edge, Doubt] = {}
    lost = (each for each in challenges if _excess(each) > 0)
    for each in sorted(lost, key=lambda each: (-_excess(each), each.edge.role)):
        edge = _as_numbered(graph, each.edge)
        doubts.setdefault(edge, Doubt(*edge, _message(graph, edge, each.rival)))
    return list(doubts.values())


def _excess(challenge: Challenge) -> float:
    role = challenge.edge.role
    column = 0 if ARGUMENT.fullmatch(role) else 1 if role == ":polarity" else 2
    return challenge.margin - _THRESHOLDS[challenge.kind][column]


def _as_numbered(graph: Graph, edge: Edge) -> Edge:
    """Give an item of a list the number that it has in the graph."""
    if not NUMBERED_ROLE.fullmatch(edge.role):
        return edge
    roles = (
        uninverted(e.role) or e.role
        for e in graph.edges
        if {e.source, e.target} == {edge.source, edge.target}
    )
    return edge._replace(role=next(filter(NUMBERED_ROLE.fullmatch, roles), edge.role))


def _message(graph: Graph, edge: Edge, rival: Edge) -> str:
    """
    >>> from fairseq_amr.graph.line import decode_line
    >>> line = "( sue-02 :ARG0 ( person :name ( name :op1 Ilka ) ) :ARG1 ( firm ) )"
    >>> _message(decode_line(line.split()), Edge(0, ":ARG0", 1), Edge(0, ":ARG0", 4))
    ':ARG0 of sue-02 is Ilka, but the sentence makes it firm'
    """
    head, filler = _called(graph, edge.source), _called(graph, edge.target)
    claim = f"{edge.role} of {head} is {filler}"
    has_moved = rival.target == edge.target and rival.source != edge.source
    if (edge.role, filler) == (":polarity", "-") and has_moved:
        negated = _other(graph, rival.source, head)
        return f"the graph negates {head}, but the sentence negates {negated}"
    if (rival.source, rival.target) == (edge.source, edge.target):
        return f"{claim}, but the sentence makes that its {rival.role}"
    if (rival.target, rival.source) == (edge.source, edge.target):
        return f"{claim}, but the sentence makes {head} the {rival.role} of {filler}"
    if rival.source == edge.source:
        return f"{claim}, but the sentence makes it {_other(graph, rival.target, filler)}"
    return f"{claim}, but the sentence gives that to {_other(graph, rival.source, head)}"


def _other(graph: Graph, node: int, than: str) -> str:
    called = _called(graph, node)
    return f"another {called}" if called == than else called


def _called(graph: Graph, node: int, *, lists: bool = True) -> str:
    """Call a node by its name, a list by its items, and anything else by its label."""
    outgoing, label = graph.outgoing(), graph.nodes[node].label
    name = next((edge.target for edge in outgoing[node] if edge.role == ":name"), node)
    items = [e.target for e in in_numeric_order(outgoing[name]) if NUMBERED_ROLE.fullmatch(e.role)]
    if items and graph.nodes[name].label == "name":
        return " ".join(graph.nodes[each].label for each in items)
    if lists and label in ("and", "or") and len(items) > 1:
        shown = [_called(graph, each, lists=False) for each in items[:_MOST_SHOWN]]
        return f" {label} ".join(shown + ["..."] * (len(items) > _MOST_SHOWN))
    return label
