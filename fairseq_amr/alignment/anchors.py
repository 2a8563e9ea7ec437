"""One word for every mention of a node, by rules alone, so that a parser can point at it.

A node that no word says shares the word of a child, or else that of its parent.

>>> from fairseq_amr.graph.line import decode_line
>>> line = "( wash-01 :ARG0 ( i ) :ARG1 ( person :ARG0-of ( teach-01 :ARG2 #1 ) ) )"
>>> anchors(decode_line(line.split()), "I wash my teacher".split())
(1, [0, 3, 3, 2])
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from fairseq_amr.alignment.links import Link
from fairseq_amr.graph.graph import Graph
from fairseq_amr.grounding.concepts import concepts_of
from fairseq_amr.grounding.rules import LIKELY, PART, SAME, matches

_SHARED, _REPEATED, _A_WORD_AWAY = 0.25, 0.45, 0.01  # what each takes from a match's strength


def anchors(graph: Graph, words: Sequence[str]) -> tuple[int, list[int]]:
    """Return the word of the root and of each edge's target. `words` must not be empty."""
    offers = offers_of(graph, words)
    places = _said(graph, offers)
    _share(graph, places)

    mentions = Counter(edge.target for edge in graph.edges)
    taken: set[int] = set()
    of_edges = []
    for source, _, target in graph.edges:
        place = places[target]
        sure = [word for word, strength in offers[target].items() if strength > LIKELY]
        if mentions[target] > 1 and sure:
            near = places[source] - 0.6  # a subject or a possessor stands before its head
            place = min(sure, key=lambda word: abs(word - near) + 3 * (word in taken))
        taken.add(place)
        of_edges.append(place)
    return places[0], of_edges


def node_words(graph: Graph, words: Sequence[str], links: Iterable[Link] = ()) -> dict[int, int]:
    """Return the word of each node. An aligner's links come before the rules' matches."""
    offers = offers_of(graph, words)
    for node, word in links:
        offers[node][word] = offers[node].get(word, 0) + SAME
    places = _said(graph, offers)
    _share(graph, places)
    return places


def offers_of(graph: Graph, words: Sequence[str]) -> dict[int, dict[int, float]]:
    """Return, for each node, the strength of each word that the rules match with it."""
    offers: dict[int, dict[int, float]] = defaultdict(dict)
    for node, start, _, strength in matches(concepts_of(graph), words):
        offers[node][start] = max(strength, offers[node].get(start, 0))
    return offers


def _said(graph: Graph, offers: dict[int, dict[int, float]]) -> dict[int, int]:
    """Give nodes their words, least ambiguous first. Later nodes prefer words near neighbours."""
    neighbours = defaultdict(list)
    for source, _, target in graph.edges:
        neighbours[source].append(target)
        neighbours[target].append(source)
    places: dict[int, int] = {}
    labels_at: dict[int, set[str]] = defaultdict(set)

    def doubt(node: int) -> tuple[bool, int, float]:
        strengths = list(offers[node].values())
        return max(strengths) <= LIKELY, sum(each > LIKELY for each in strengths), -max(strengths)

    for node in sorted(offers, key=doubt):
        label, around = graph.nodes[node].label, neighbours[node]
        near = [places[each] for each in around if each in places]
        near = near or [places[far] for each in around for far in neighbours[each] if far in places]
        worth = {}
        for word, strength in offers[node].items():
            cost = _REPEATED if label in labels_at[word] else _SHARED * bool(labels_at[word])
            distance = sum(abs(word - each) for each in near) / max(len(near), 1)
            worth[word] = strength - cost - _A_WORD_AWAY * distance
        best = max(worth, key=worth.__getitem__)
        if worth[best] > PART:
            places[node] = best
            labels_at[best].add(label)
    return places


def _share(graph: Graph, places: dict[int, int]) -> None:
    tree = [edge for _, edge, new in graph.walk() if new]
    children = defaultdict(list)
    for edge in tree:
        children[edge.source].append(edge)
    for node in reversed(range(len(graph.nodes))):
        said = [edge for edge in children[node] if edge.target in places]
        if said and node not in places:
            # A name, a relative clause or a role in `have-rel-role-91` says what the node is.
            telling = (e for e in said if e.role in (":name", ":ARG2") or e.role.endswith("-of"))
            places[node] = places[next(telling, said[0]).target]
    places.setdefault(0, 0)
    for source, _, target in tree:
        places.setdefault(target, places[source])
