"""Links by the rules alone, for one pair, with no training and in near-linear time.

Where the rules offer a node several words, or a word several nodes, the link wins whose word stands
nearest to the words of the node's neighbours in the graph.

>>> from fairseq_amr.graph.line import decode_line
>>> line = "( chase :ARG0 ( dog :mod ( big ) ) :ARG1 ( dog :mod ( old ) ) )"
>>> nodes_of_words(decode_line(line.split()), "an old dog is chased by a big dog".split())
[None, 4, 3, None, 0, None, None, 2, 1]
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import accumulate

from fairseq_amr.alignment import rules
from fairseq_amr.alignment.concepts import PRONOUNS, Concept, Kind, concepts_of
from fairseq_amr.alignment.particles import add_particles
from fairseq_amr.alignment.rules import Match
from fairseq_amr.graph.graph import Graph

_MOST_REPEATS = 12  # of one word, that a node may choose among
_MOST_NEIGHBOURS = 10
_BREAKS = frozenset({",", ";", ":", ".", "!", "?", "(", ")", "and", "but", "or", "because", "if"})
_BREAK_WIDTH = 3  # in words
_BEFORE_THEIR_NEGATOR = frozenset({"possible", "recommend", "obligate"})  # "could not"
_LEAST_PULL = 0.2  # for a link that no sure rule backs

_Matches = Mapping[int, Sequence[Match]]  # by node


def nodes_of_words(graph: Graph, words: Sequence[str]) -> list[int | None]:
    """For each word, the node that it says. A pronoun's node gets all its mentions."""
    concepts = concepts_of(graph)
    offers = [
        match
        for match in rules.matches(concepts, words, most_repeats=_MOST_REPEATS)
        if match.is_sure or (match.strength == rules.LIKELY and words[match.start][0].isalnum())
    ]
    field = _Field(graph, concepts, words)
    guesses = defaultdict(list)
    for match in offers:
        if match.is_sure:
            guesses[match.node].append(match)
    # The second round knows where the neighbours went in the first.
    chosen = field.choose(offers, field.choose(offers, guesses))
    owners = {word: m.node for (m,) in chosen.values() for word in range(m.start, m.end)}
    for node, (match,) in chosen.items():
        add_particles(concepts[node], words, range(match.start, match.end), owners)
    mentions = [m for m in offers if concepts[m.node].text in PRONOUNS and m.start not in owners]
    for match in sorted(mentions, key=lambda each: -field.pull(each, chosen)):
        owners.setdefault(match.start, match.node)
    return [owners.get(word) for word in range(len(words))]


class _Field:
    """How strongly a node's neighbours draw it to each place in the sentence."""

    def __init__(self, graph: Graph, concepts: Sequence[Concept], words: Sequence[str]) -> None:
        self._concepts = concepts
        self._places = list(accumulate(_BREAK_WIDTH if w.lower() in _BREAKS else 1 for w in words))
        self._adjacent: list[list[int]] = [[] for _ in concepts]
        for source, role, target in graph.edges:
            if role != ":wiki":
                self._adjacent[source].append(target)
                self._adjacent[target].append(source)
        self._neighbours: dict[int, dict[int, float]] = {}

    def choose(self, offers: Sequence[Match], others: _Matches) -> dict[int, list[Match]]:
        """At most one match a node and one node a word, best first."""
        of_node = Counter(match.node for match in offers)
        of_word = Counter(word for match in offers for word in range(match.start, match.end))

        def rank(match: Match) -> tuple[float, float]:
            if match.is_sure and of_node[match.node] == of_word[match.start] == 1:
                return _tier(match), 0
            return _tier(match), self.pull(match, others)

        chosen: dict[int, list[Match]] = {}
        taken: set[int] = set()
        ranked = sorted(((rank(m), m) for m in offers), key=lambda each: each[0], reverse=True)
        for (_, pull), match in ranked:
            span = range(match.start, match.end)
            is_free = match.node not in chosen and taken.isdisjoint(span)
            if is_free and (match.is_sure or pull >= _LEAST_PULL):
                chosen[match.node] = [match]
                taken.update(span)
        return chosen

    def pull(self, match: Match, others: _Matches) -> float:
        concept, here = self._concepts[match.node], self._places[match.start]
        total = 0.0
        for node, weight in self._near(match.node).items():
            candidates = others.get(node, ())
            for other in candidates:
                if distance := self._places[other.start] - here:
                    share = weight / len(candidates) / abs(distance)
                    if concept.text == "-" and node == concept.parent:
                        # "wants not to go" negates the verb that follows.
                        is_modal = self._concepts[node].text in _BEFORE_THEIR_NEGATOR
                        share *= 4 if distance > 0 or is_modal else 1
                    total += share
        return total

    def _near(self, node: int) -> dict[int, float]:
        """The closest nodes, with weights that halve at each step through a spoken node."""
        if node not in self._neighbours:
            found, queue = {node: 2.0}, [node]
            for current in queue:
                is_silent = self._concepts[current].kind in (Kind.SILENT, Kind.TYPE)
                weight = min(found[current] * (0.9 if is_silent else 0.5), 1)
                for other in self._adjacent[current]:
                    if len(found) > _MOST_NEIGHBOURS:
                        break
                    if other not in found:
                        found[other] = weight
                        queue.append(other)
            del found[node]
            self._neighbours[node] = found
        return self._neighbours[node]


def _tier(match: Match) -> float:
    """Inflections, cues and derived words rank alike, so that nearness decides among them."""
    if not match.is_sure:
        return 0
    return (2 if match.strength >= rules.DERIVED else 1) + min(match.end - match.start, 8) / 4
