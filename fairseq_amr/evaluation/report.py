"""Which node each word of a sentence came from, and what the sentence left unsaid.

It is read from the text, so it serves every system.

>>> from fairseq_amr.graph.line import decode_line
>>> graph = decode_line("( eat-01 :polarity - :ARG0 ( mouse :quant 2 ) )".split())
>>> report = report_on(graph, "Mice never ate.")
>>> [(word.text, word.node) for word in report.words]
[('Mice', 2), ('never', 1), ('ate', 0), ('.', None)]
>>> report.unsaid
(Unsaid(kind='number', text='2', nodes=(3,)),)
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from fairseq_amr.alignment.nearness import nodes_of_words
from fairseq_amr.evaluation.content import content_with_nodes
from fairseq_amr.evaluation.facts import are_stated
from fairseq_amr.graph.graph import Graph
from fairseq_amr.text.negation import negated_base
from fairseq_amr.text.words import surface_words

_WORDINGS = {"name": "the name {!r}", "number": "the number {}", "negation": "the negation of {!r}"}


class Word(NamedTuple):
    text: str
    start: int  # in code points of the sentence
    end: int
    node: int | None  # None for a word of grammar, a punctuation mark, or one that nothing explains


class Unsaid(NamedTuple):
    kind: str  # concept, name, number or negation
    text: str
    nodes: tuple[int, ...]


@dataclass(frozen=True)
class Report:
    """Nodes are numbered as `fairseq-amr check --json` lists them."""

    words: tuple[Word, ...] = ()
    unsaid: tuple[Unsaid, ...] = ()

    @property
    def faithful(self) -> bool:
        """Whether every name, number and negation is said."""
        return all(each.kind == "concept" for each in self.unsaid)

    def _complaint(self) -> str:
        """Why it is not faithful."""
        lacks = (_WORDINGS[u.kind].format(u.text) for u in self.unsaid if u.kind in _WORDINGS)
        return f"the sentence lacks {', '.join(lacks)}"

    def to_json(self) -> dict[str, Any]:
        return {
            "faithful": self.faithful,
            "words": [word._asdict() for word in self.words],
            "unsaid": [each._asdict() for each in self.unsaid],
        }


def report_on(graph: Graph, sentence: str) -> Report:
    texts = surface_words(sentence)
    words, end = [], 0
    for text, node in zip(texts, nodes_of_words(graph, texts), strict=True):
        start = sentence.index(text, end)
        end = start + len(text)
        words.append(Word(text, start, end, node))
    return Report(tuple(words), tuple(_unsaid(graph, sentence, words)))


def _unsaid(graph: Graph, sentence: str, words: Sequence[Word]) -> Iterator[Unsaid]:
    content = content_with_nodes(graph)
    said = are_stated([item for item, _ in content], sentence)
    negations = [place for place, (item, _) in enumerate(content) if item.kind == "negation"]
    if lacking := sum(not said[place] for place in negations):
        # That tells how many negations are missing, and the links know which.
        shown = _negations_shown(graph, words)
        negations.sort(key=lambda place: (content[place][1][0] in shown, said[place]))
        for rank, place in enumerate(negations):
            said[place] = rank >= lacking
    for (item, nodes), is_said in zip(content, said, strict=True):
        if not is_said:
            yield Unsaid(item.kind, item.text, nodes)


def _negations_shown(graph: Graph, words: Sequence[Word]) -> set[int]:
    """The `-` nodes that have a word, or an affix on the word of what they negate."""
    linked = {word.node: word.text.lower() for word in words}

    def has_affix(node: int) -> bool:
        word = linked.get(node, "")
        return bool(negated_base(word)) and word[:4] != graph.nodes[node].label[:4]

    negated = (edge for edge in graph.edges if edge.role == ":polarity")
    return {target for source, _, target in negated if target in linked or has_affix(source)}
