"""Links each word to one node, with no training and in near-linear time.

Where the matcher offers a node several words, or a word several nodes, the link wins whose word
stands nearest to the words of the node's neighbours in the graph.

>>> from fairseq_amr.graph.line import decode_line
>>> from fairseq_amr.grounding.matcher import Matcher
>>> line = "( chase :ARG0 ( dog :mod ( big ) ) :ARG1 ( dog :mod ( old ) ) )"
>>> found = Matcher(decode_line(line.split())).match("an old dog is chased by a big dog")
>>> nodes_of_words(found.evidence)
[None, 4, 3, None, 0, None, None, 2, 1]
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import accumulate

from fairseq_amr.graph.graph import Graph
from fairseq_amr.graph.inventory import PRONOUNS
from fairseq_amr.grounding import rules
from fairseq_amr.grounding.concepts import Concept, Kind
from fairseq_amr.grounding.evidence import Evidence
from fairseq_amr.grounding.particles import add_particles
from fairseq_amr.grounding.rules import Match

_MOST_NEIGHBOURS = 10
_BREAKS = frozenset({",", ";", ":", ".", "!", "?", "(", ")", "and", "but", "or", "because", "if"})
_BREAK_WIDTH = 3  # in words
_LEAST_PULL = 0.2  # for a link that is not sure

_Matches = Mapping[int, Sequence[Match]]  # by node


def nodes_of_words(evidence: Evidence) -> list[int | None]:
    """For each word, the node that it says. A pronoun's node gets all its mentions."""
    graph, concepts, words = evidence.outline.graph, evidence.outline.concepts, evidence.words.texts
    offers = [
        match
        for match in evidence.matches()
        if match.end > match.start and (match.is_sure or words[match.start][0].isalnum())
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
        here = self._places[match.start]
        total = 0.0
        for node, weight in self._near(match.node).items():
            candidates = others.get(node, ())
            for other in candidates:
                if distance := self._places[other.start] - here:
                    total += weight / len(candidates) / abs(distance)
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
