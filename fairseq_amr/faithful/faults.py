"""What is wrong with a sentence, as far as its words show. Faithful search ranks by it."""

import re
from typing import NamedTuple

from fairseq_amr.evaluation.content import Item, content_of
from fairseq_amr.evaluation.coverage import times_said
from fairseq_amr.evaluation.facts import are_stated, negations_in
from fairseq_amr.evaluation.invention import invented
from fairseq_amr.graph.graph import Graph, Node
from fairseq_amr.text.negation import NEGATOR
from fairseq_amr.text.stems import stem

# Most models see no senses, but only its sense shows that such a concept is grammar.
_GRAMMAR = re.compile(
    r"(have|be|request|rate|instead|ack\w*)-[a-z-]+|include|regardless|byline|street-address"
    r"|contrast|cause|possible|obligate|recommend|resemble"
)
_LOOP = re.compile(r"\b(\w+(?:\W+\w+){0,7}?)(?:\W+\1\b){2}")  # the same words three times running
_IMPLIES_NEGATION = re.compile(
    r"request-confirmation|truth-value|instead-of|amr-choice|lack|(?<!\S)0(?!\S)"
)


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
        negated = [item.text.casefold() for item in self._items if item.kind == "negation"]
        self._negated = set(map(stem, negated))
        self._most_negations = (
            len(negated)
            + len(NEGATOR.findall(self._labels.casefold()))
            + len(_IMPLIES_NEGATION.findall(self._labels))
        )

    def __call__(self, sentence: str) -> Faults:
        verdicts = zip(self._items, are_stated(self._items, sentence), strict=True)
        missing = [item for item, is_stated in verdicts if not is_stated]
        concepts = [item.text for item in missing if item.kind == "concept"]
        free, affixed = negations_in(self._items, sentence.replace(" nor ", " or "))
        negations = free + sum(affixed[each] for each in self._negated)
        added = len(invented(self._graph, sentence)) + (negations > self._most_negations)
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
