"""Which node each word of a sentence came from, and what the sentence left unsaid."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from fairseq_amr.evaluation.content import content_of
from fairseq_amr.evaluation.coverage import unsaid
from fairseq_amr.graph.graph import Graph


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

    def to_json(self) -> dict[str, Any]:
        return {
            "faithful": self.faithful,
            "words": [word._asdict() for word in self.words],
            "unsaid": [each._asdict() for each in self.unsaid],
        }


def report_on(graph: Graph, sentence: str) -> Report:
    return Report(
        (), tuple(Unsaid(i.kind, i.text, ()) for i in unsaid(content_of(graph), sentence))
    )
