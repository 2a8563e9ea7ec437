"""Which node each word of a sentence came from, what the sentence left unsaid, and what it added.

It is read from the text, so it serves every system.

>>> from fairseq_amr.graph.line import decode_line
>>> graph = decode_line("( eat-01 :polarity - :ARG0 ( mouse :quant 2 ) )".split())
>>> report = report_on(graph, "Mice never ate.")
>>> [(word.text, word.node) for word in report.words]
[('Mice', 2), ('never', 1), ('ate', 0), ('.', None)]
>>> report.unsaid
(Unsaid(kind='number', text='2', nodes=(3,)),)
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from fairseq_amr.graph.graph import Graph
from fairseq_amr.grounding.additions import Addition
from fairseq_amr.grounding.matcher import Matcher
from fairseq_amr.grounding.nearness import nodes_of_words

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


class Word(NamedTuple):
    text: str
    start: int  # in code points of the sentence
    end: int
    node: int | None  # None for a word of grammar, a punctuation mark, or one that nothing explains


class Unsaid(NamedTuple):
    kind: str  # as for an `Item`
    text: str
    nodes: tuple[int, ...]


@dataclass(frozen=True)
class Report:
    """Nodes are numbered as `fairseq-amr check --json` lists them."""

    words: tuple[Word, ...] = ()
    unsaid: tuple[Unsaid, ...] = ()
    added: tuple[Addition, ...] = ()

    @property
    def faithful(self) -> bool:
        """Tell whether nothing is missing, added or looping, as far as words can show."""
        return not (self.unsaid or self.added)

    def _complaint(self) -> str:
        """Say why it is not faithful."""
        lacks = _listed([_LACKS.get(u.kind, "{!r}").format(u.text) for u in self.unsaid])
        adds = _listed([_ADDS.get(a.kind, "{!r}").format(a.text) for a in self.added])
        faults = [f"lacks {lacks}"] * bool(lacks) + [f"adds {adds}"] * bool(adds)
        return f"the sentence {'; it '.join(faults)}"

    def to_json(self) -> dict[str, Any]:
        return {
            "faithful": self.faithful,
            "words": [word._asdict() for word in self.words],
            "unsaid": [each._asdict() for each in self.unsaid],
            "added": [each._asdict() for each in self.added],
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
    shift = 0
    for sentence, report in parts:
        words += (w._replace(start=w.start + shift, end=w.end + shift) for w in report.words)
        if report.words and report.words[-1].end < len(sentence):
            words.append(Word(".", shift + len(sentence) - 1, shift + len(sentence), None))
        added += (a._replace(start=a.start + shift, end=a.end + shift) for a in report.added)
        unsaid += report.unsaid
        shift += len(sentence) + bool(sentence)
    return Report(tuple(words), tuple(dict.fromkeys(unsaid)), tuple(added))


def _listed(faults: list[str]) -> str:
    others = len(faults) - _MOST_NAMED
    return ", ".join(faults[:_MOST_NAMED]) + (f" and {others} more" if others > 0 else "")
