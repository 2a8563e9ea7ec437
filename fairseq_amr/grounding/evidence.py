"""One sentence beside one graph: what every kind of match needs to know of the two."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple, TypeVar

from fairseq_amr.english.numerals import Numeral, numerals_in
from fairseq_amr.english.sentence import Words
from fairseq_amr.english.stems import lemmas
from fairseq_amr.graph.graph import Edge, Graph
from fairseq_amr.grounding.concepts import concepts_of
from fairseq_amr.grounding.rules import LIKELY, SAME, Match
from fairseq_amr.grounding.vocabulary import is_light
from fairseq_amr.grounding.wordings import Phrase, Wording

_MOST_PLACES = 50  # of one phrase that are tried
_QUESTIONS = ("amr-unknown", "amr-choice", "interrogative", "request-confirmation")
_MOST_SPANS = 16
_T = TypeVar("_T")
_NEAREST = 40  # nodes that stand for a branch


class Span(NamedTuple):
    """Words that say something, and how sure that is: above `LIKELY`, they can be nothing else."""

    start: int
    end: int
    strength: float = SAME

    @property
    def places(self) -> range:
        return range(self.start, self.end)


def in_turn(spans: Sequence[_T], turn: float) -> Sequence[_T]:
    """Return a window on many equal spans: the early ones if `Item.turn` is near 0, and the
    late ones if it is near 1. This keeps the work linear where a graph repeats itself.
    """
    first = int(turn * max(len(spans) - _MOST_SPANS, 0))
    return spans[first : first + _MOST_SPANS]


class GraphIndex:
    """A graph, indexed for the questions that matching asks of it."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.concepts = concepts_of(graph)
        self.outgoing = graph.outgoing()
        self.incoming: list[list[Edge]] = [[] for _ in graph.nodes]
        for edge in graph.edges:
            self.incoming[edge.target].append(edge)
        self.labels = {concept.text for concept in self.concepts}
        self.counts = Counter(edge.role for edge in graph.edges)  # of each role and each label
        self.counts.update(concept.text for concept in self.concepts)
        self.asks = not self.labels.isdisjoint(_QUESTIONS)

    def label(self, node: int) -> str:
        return self.concepts[node].text if node >= 0 else ""

    def child(self, node: int, role: str) -> int | None:
        return next((edge.target for edge in self.outgoing[node] if edge.role == role), None)

    def branch(self, top: int, avoiding: int = -1) -> set[int]:
        """Return a node and the nearest of those below it."""
        queue, seen = [top], {top, avoiding}
        for node in islice(queue, _NEAREST):
            for edge in self.outgoing[node][:_NEAREST]:
                if edge.target not in seen:
                    seen.add(edge.target)
                    queue.append(edge.target)
        return set(queue)


class Evidence:
    """Collects the matches of a sentence, so that later ones can depend on earlier ones."""

    def __init__(self, index: GraphIndex, sentence: str) -> None:
        self.index = index
        self.words = Words(sentence)
        self.spans: dict[int, list[Span]] = defaultdict(list)  # by node
        self.owners: dict[int, set[int]] = defaultdict(set)  # by word: the nodes it surely says
        self.explained: set[int] = set()  # the words that some node or role may account for

    def record(self, nodes: Iterable[int], spans: Iterable[Span]) -> None:
        nodes = tuple(nodes)
        for span in spans:
            self.explained.update(span.places)
            for node in nodes:
                self.spans[node].append(span)
            if span.strength > LIKELY:
                for place in span.places:
                    self.owners[place].update(nodes)

    def unexplained(self, spans: Iterable[Span]) -> Iterator[Span]:
        return (span for span in spans if self.explained.isdisjoint(span.places))

    def is_spare(self, place: int) -> bool:
        """Tell whether a place holds a content word that nothing in the graph accounts for."""
        word = self.words[place]
        return place not in self.explained and word.isalpha() and not is_light(word)

    def matches(self) -> list[Match]:
        return [Match(node, *span) for node, spans in self.spans.items() for span in spans]

    @cached_property
    def numerals(self) -> list[Numeral]:
        return numerals_in(self.words)

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places = defaultdict(list)
        for place, word in enumerate(self.words):
            forms = {word, *lemmas(word)} if len(word) > 2 else {word}
            for form in forms | {word.lstrip("0123456789.,") or word}:  # the unit of "5mg"
                places[form].append(place)
        return places

    def find(self, phrases: Iterable[Phrase], strength: float = SAME) -> Iterator[Span]:
        """Yield the spans of these phrases. The first word of each may be inflected."""
        for first, *rest in phrases:
            for start in self._places.get(first, ())[:_MOST_PLACES]:
                if self.words.has(start + 1, rest):
                    yield Span(start, start + 1 + len(rest), strength)

    def find_wording(self, wording: Wording) -> list[Span]:
        return [*self.find(wording.sure), *self.find(wording.likely, LIKELY)]
