"""What is wrong with a sentence, as far as its words show. Faithful search ranks by it."""

import re
from typing import NamedTuple

from fairseq_amr.evaluation.content import Item, content_of
from fairseq_amr.evaluation.coverage import times_said, unsaid
from fairseq_amr.evaluation.invention import invented
from fairseq_amr.graph.graph import Graph, Node
from fairseq_amr.text.negation import NEGATOR

# Most models see no senses, but only its sense shows that such a concept is grammar.
_GRAMMAR = re.compile(
    r"(have|be|request|rate|instead|ack\w*)-[a-z-]+|include|regardless|byline|street-address"
    r"|contrast|cause|possible|obligate|recommend|resemble"
)
_LOOP = re.compile(r"\b(\w+(?:\W+\w+){0,7}?)(?:\W+\1\b){2}")  # the same words three times running
_IMPLIES_NEGATION = re.compile(r"request-confirmation|truth-value|instead-of|amr-choice|lack|zero")


class Faults(NamedTuple):
    grave: int  # names, numbers and negations that are missing or added, and loops
    concepts: list[str]  # that are missing


class Judge:
    """
    >>> from fairseq_amr.graph.line import decode_line
    >>> judge = Judge(decode_line("( eat :polarity - :ARG1 ( fig :quant 2 ) )".split()))
    >>> judge("Don't eat two figs."), judge("Ada eats two.")
    (Faults(grave=0, concepts=[]), Faults(grave=2, concepts=['fig']))
    """

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._items = content_of(with_grammar_marked(graph))
        self._labels = " ".join(node.label for node in graph.nodes)
        self._may_negate = bool(
            any(node.label == "-" for node in graph.nodes)
            or NEGATOR.search(self._labels.casefold())
            or _IMPLIES_NEGATION.search(self._labels)
        )

    def __call__(self, sentence: str) -> Faults:
        missing = unsaid(self._items, sentence)
        concepts = [item.text for item in missing if item.kind == "concept"]
        added = len(invented(self._graph, sentence))
        added += not self._may_negate and bool(NEGATOR.search(sentence.casefold()))
        return Faults(len(missing) - len(concepts) + added + self._loops(sentence), concepts)

    def _loops(self, sentence: str) -> bool:
        """A graph can ask for "ha ha ha"."""
        return any(
            times_said(Item("concept", found[1].split()[-1]), self._labels) < 3
            for found in _LOOP.finditer(sentence.casefold())
        )


def with_grammar_marked(graph: Graph) -> Graph:
    """The graph as `content_of` needs it, whether or not it has senses."""
    nodes = (
        Node(f"{label}-91") if not constant and _GRAMMAR.fullmatch(label) else Node(label, constant)
        for label, constant in graph.nodes
    )
    return Graph(tuple(nodes), graph.edges)
