"""Which node each word of a sentence came from, what the sentence left unsaid, and what it added.

It is read from the text, so it serves every system.

>>> from fairseq_amr.graph.line import decode_line
>>> graph = decode_line("( eat-01 :polarity - :ARG0 ( mouse :quant 2 ) )".split())
>>> report = report_on(graph, "Mice never ate.")
>>> [(word.text, word.node) for word in report.words]
[('Mice', 2), ('never', 1), ('ate', 0), ('.', None)]
>>> report.unsaid
(Unsaid(kind='number', text='2', nodes=(3,)),)

Linking words to nodes needs no training and takes near-linear time.
Where the matcher offers a node several words, or a word several nodes, the link wins whose word
stands nearest to the words of the node's neighbours in the graph.

>>> line = "( chase :ARG0 ( dog :mod ( big ) ) :ARG1 ( dog :mod ( old ) ) )"
>>> found = Matcher(decode_line(line.split())).match("an old dog is chased by a big dog")
>>> nodes_of_words(found.evidence)
[None, 4, 3, None, 0, None, None, 2, 1]
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from fairseq_amr.graph.graph import Graph
from fairseq_amr.graph.inventory import PRONOUNS
from fairseq_amr.grounding import rules
from fairseq_amr.grounding.additions import Addition
from fairseq_amr.grounding.concepts import Concept, Kind, add_particles
from fairseq_amr.grounding.evidence import Evidence
from fairseq_amr.grounding.matcher import Matcher
from fairseq_amr.grounding.rules import Match

WORDS, RELATIONS = "words", "relations"  # the checks

_LACKS = {
    "name": "the name {!r}",
    "number": "the number {}",
    "negation": "the negation of {!r}",
    "hint": "the {} form",
}
_ADDS = {
    "name": "the name {!r}",
    "number": "the number {}",
    "loop": "the loop {!r:.40}",
    "roles": "{!r}, with its roles exchanged",
}
_MOST_NAMED = 6  # faults of each sort in a complaint
_MOST_NEIGHBOURS = 10
_BREAKS = frozenset({",", ";", ":", ".", "!", "?", "(", ")", "and", "but", "or", "because", "if"})
_BREAK_WIDTH = 3  # in words
_LEAST_PULL = 0.2  # for a link that is not sure

_Matches = Mapping[int, Sequence[Match]]  # by node


class Word(NamedTuple):
    text: str
    start: int  # in code points of the sentence
    end: int
    node: int | None  # None for a word of grammar, a punctuation mark, or one that nothing explains


class Unsaid(NamedTuple):
    kind: str  # as for an `Item`
    text: str
    nodes: tuple[int, ...]


class Doubt(NamedTuple):
    """An edge of the graph that the sentence seems not to say. An inverse one is turned round."""

    source: int
    role: str
    target: int
    message: str


@dataclass(frozen=True)
class Report:
    """Nodes are numbered as `fairseq-amr check --json` lists them."""

    words: tuple[Word, ...] = ()
    unsaid: tuple[Unsaid, ...] = ()
    added: tuple[Addition, ...] = ()
    doubted: tuple[Doubt, ...] = ()  # the worst first
    checks: tuple[str, ...] = (WORDS,)  # those that ran

    @property
    def faithful(self) -> bool:
        """Tell whether nothing is missing, added or doubted, as far as the `checks` can show."""
        return not (self.unsaid or self.added or self.doubted)

    def _complaint(self) -> str:
        """Say why it is not faithful."""
        lacks = _listed([_LACKS.get(u.kind, "{!r}").format(u.text) for u in self.unsaid])
        adds = _listed([_ADDS.get(a.kind, "{!r}").format(a.text) for a in self.added])
        faults = [f"lacks {lacks}"] * bool(lacks) + [f"adds {adds}"] * bool(adds)
        of_words = [f"the sentence {'; it '.join(faults)}"] * bool(faults)
        return "; ".join([*of_words, *(each.message for each in self.doubted[:_MOST_NAMED])])

    def to_json(self) -> dict[str, object]:
        return {
            "faithful": self.faithful,
            "words": [word._asdict() for word in self.words],
            "unsaid": [each._asdict() for each in self.unsaid],
            "added": [each._asdict() for each in self.added],
            "doubted": [each._asdict() for each in self.doubted],
            "checks": list(self.checks),
        }


def report_on(graph: Graph, sentence: str, origins: Sequence[int] | None = None) -> Report:
    """Report on a sentence. `origins` renumbers the nodes, if the graph is not the user's own."""
    matcher = Matcher(graph)
    found = matcher.match(sentence)
    numbers = [origins[node] for node in matcher.origins] if origins else matcher.origins
    texts, starts = found.evidence.words.texts, found.evidence.words.starts
    words = (
        Word(text, start, start + len(text), None if node is None else numbers[node])
        for text, start, node in zip(texts, starts, nodes_of_words(found.evidence), strict=True)
    )
    unsaid = (
        Unsaid(item.kind, item.text, tuple(numbers[node] for node in item.nodes))
        for item in found.unsaid()
    )
    return Report(tuple(words), tuple(unsaid), tuple(found.added))


def joined(parts: Iterable[tuple[str, Report]]) -> Report:
    """Join the reports on sentences that stand in a row, each with any full stop that it got."""
    words: list[Word] = []
    unsaid: list[Unsaid] = []
    added: list[Addition] = []
    doubted: list[Doubt] = []
    checks: list[tuple[str, ...]] = []
    shift = 0
    for sentence, report in parts:
        words += (w._replace(start=w.start + shift, end=w.end + shift) for w in report.words)
        if report.words and report.words[-1].end < len(sentence):
            words.append(Word(".", shift + len(sentence) - 1, shift + len(sentence), None))
        added += (a._replace(start=a.start + shift, end=a.end + shift) for a in report.added)
        unsaid += report.unsaid
        doubted += report.doubted
        checks.append(report.checks)
        shift += len(sentence) + bool(sentence)
    of_all = min(checks, key=len, default=(WORDS,))
    return Report(tuple(words), tuple(dict.fromkeys(unsaid)), tuple(added), tuple(doubted), of_all)


def _listed(faults: list[str]) -> str:
    others = len(faults) - _MOST_NAMED
    return ", ".join(faults[:_MOST_NAMED]) + (f" and {others} more" if others > 0 else "")


def nodes_of_words(evidence: Evidence) -> list[int | None]:
    """For each word, the node that it says. A pronoun's node gets all its mentions."""
    graph, concepts, words = evidence.index.graph, evidence.index.concepts, evidence.words.texts
    offers = [
        match
        for match in evidence.matches()
        if match.end > match.start and (match.is_sure or words[match.start][0].isalnum())
    ]
    nearness = _Nearness(graph, concepts, words)
    guesses = defaultdict(list)
    for match in offers:
        if match.is_sure:
            guesses[match.node].append(match)
    # The second round knows where the neighbours went in the first.
    chosen = nearness.choose(offers, nearness.choose(offers, guesses))
    owners = {word: m.node for (m,) in chosen.values() for word in range(m.start, m.end)}
    for node, (match,) in chosen.items():
        add_particles(concepts[node], words, range(match.start, match.end), owners)
    mentions = [m for m in offers if concepts[m.node].text in PRONOUNS and m.start not in owners]
    for match in sorted(mentions, key=lambda each: -nearness.pull(each, chosen)):
        owners.setdefault(match.start, match.node)
    return [owners.get(word) for word in range(len(words))]


class _Nearness:
    """Scores a match by how near its word stands to the words of its node's graph neighbours."""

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
        """The closest nodes, with weights that halve at each step through a node with a word."""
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
