"""Ties each node of a given graph to a word, so that the parser can score the graph's edges.

Rules place most nodes. The parser's own nodes show where the rest are said, such as `cause-01` at
"so". Nodes with the same label may then trade words, since a sentence need only fit one way.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import combinations

from fairseq_amr.alignment.anchors import node_words
from fairseq_amr.alignment.links import Link
from fairseq_amr.english.negation import negated_base
from fairseq_amr.graph.graph import Edge, Graph, Node
from fairseq_amr.graph.normalize import without_sense
from fairseq_amr.graph.roles import ARGUMENT
from fairseq_amr.systems.parser.biaffine.pairs import Placed

_MOST_ROUNDS = 4
_SAME_START = 3  # letters
_NEGATIVE_PRONOUNS = ("nobody", "nothing", "nowhere", "none")


def place(
    graph: Graph, edges: Sequence[Edge], words: Sequence[str], own: Sequence[Placed]
) -> list[Placed]:
    """Give each node its word, from the graph's forward `edges` and the parser's `own` nodes."""
    guesses = node_words(graph, words)
    # These go where the name is.
    named = {end for edge in edges if edge.role == ":name" for end in (edge.source, edge.target)}
    said = defaultdict(list)
    for number, each in enumerate(own):
        said[_kind(each.node)].append(number)
    offers = [
        (abs(own[number].word - guesses[node]), node, number)
        for node, label in enumerate(graph.nodes)
        for number in said[_kind(label)]
    ]
    matched: dict[int, int] = {}
    for _, node, number in sorted(offers):
        if node not in matched and number not in matched.values():
            matched[node] = number
    links = [Link(node, own[number].word) for node, number in matched.items() if node not in named]
    places, labels = node_words(graph, words, links), list(graph.nodes)
    for head, role, value in edges:
        if role == ":polarity" and _negates_itself(words[places[head]].lower(), labels[head]):
            places[value] = places[head]
    for node in {edge.source for edge in edges if ARGUMENT.fullmatch(edge.role)} & matched.keys():
        if without_sense(labels[node]) == labels[node].label:  # the graph has no senses
            labels[node] = own[matched[node]].node
    return [Placed(places[node], label) for node, label in enumerate(labels)]


def best_seats(
    nodes: Sequence[Placed], edges: Sequence[Edge], score: Callable[[int, str, int], float]
) -> list[int]:
    """Let twins trade places while the edges' scores gain. Give each node's seat among `nodes`."""
    seats, twins, touching = list(range(len(nodes))), defaultdict(list), defaultdict(set)
    for number, each in enumerate(nodes):
        twins[each.node].append(number)
    for edge in edges:
        touching[edge.source].add(edge)
        touching[edge.target].add(edge)

    def total(some: set[Edge]) -> float:
        return sum(score(seats[one], role, seats[other]) for one, role, other in sorted(some))

    for _ in range(_MOST_ROUNDS):
        before = list(seats)
        for one, other in (pair for each in twins.values() for pair in combinations(each, 2)):
            concerned = touching[one] | touching[other]
            so_far = total(concerned)
            seats[one], seats[other] = seats[other], seats[one]
            if total(concerned) <= so_far:
                seats[one], seats[other] = seats[other], seats[one]
        if seats == before:
            break
    return seats


def _negates_itself(word: str, concept: Node) -> bool:
    """
    >>> [_negates_itself(word, Node("form-01")) for word in ("unformed", "formless", "formed")]
    [True, True, False]
    """
    base = negated_base(word) or ""
    return word in _NEGATIVE_PRONOUNS or base[:_SAME_START] == concept.label[:_SAME_START]


def _kind(node: Node) -> tuple[str, bool]:
    return without_sense(node).lower(), node.constant
