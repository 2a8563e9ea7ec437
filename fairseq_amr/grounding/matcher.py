"""The one matcher: which words of a sentence say which item of a graph, and how surely.

Steering, ranking, coverage, the report and the silver filter all read its result. It matches the
canonical graph, so a UMR negation or a reified condition has to be said like any other.

>>> from fairseq_amr.graph.line import decode_line
>>> matcher = Matcher(decode_line("( die-01 :polarity - :ARG1 ( fig :quant 2 ) )".split()))
>>> found = matcher.match("The death of three figs in Rome.")
>>> [item.text for item in found.unsaid()], [each.text for each in found.added]
(['die', '2'], ['three', 'Rome'])
"""

from collections.abc import Iterable
from functools import cached_property
from weakref import WeakKeyDictionary

from fairseq_amr.graph.canonical import canonical
from fairseq_amr.graph.graph import Graph
from fairseq_amr.grounding import wordings
from fairseq_amr.grounding.additions import Addition, additions, spare_words
from fairseq_amr.grounding.content import Item, content_of
from fairseq_amr.grounding.evidence import Evidence, GraphIndex, Span, in_turn
from fairseq_amr.grounding.implied import is_implied
from fairseq_amr.grounding.inflections import Inflections
from fairseq_amr.grounding.lexical import Names, record_concepts, record_guesses
from fairseq_amr.grounding.negations import Negations
from fairseq_amr.grounding.obedience import is_obeyed
from fairseq_amr.grounding.quantities import Quantities, counted_by
from fairseq_amr.grounding.relations import bound_spans, relation_spans
from fairseq_amr.grounding.rules import LIKELY, SAME


class Matcher:
    """Matches sentences against one graph.

    Attributes:
        items: what the graph asks of a sentence, with the nodes of its canonical form.
        origins: for each of those nodes, the node of the graph as it was given.
    """

    def __init__(self, graph: Graph) -> None:
        plain, self.origins = canonical(graph)
        self.index = GraphIndex(plain)
        self.items = content_of(plain)

    def match(self, sentence: str) -> "Grounding":
        return Grounding(Evidence(self.index, sentence), self.items)


_matchers: WeakKeyDictionary[Graph, Matcher] = WeakKeyDictionary()


def matcher_of(graph: Graph) -> Matcher:
    """Give a matcher that all steps of a search share, for as long as the graph is in use."""
    return _matchers.get(graph) or _matchers.setdefault(graph, Matcher(graph))


class Grounding:
    """What one sentence says of a graph. Each kind of item is matched with the earlier ones known.

    Attributes:
        strengths: for each item, that of its best match, or 0.
    """

    def __init__(self, evidence: Evidence, items: list[Item]) -> None:
        self.evidence, self._items = evidence, items
        self.strengths = dict.fromkeys(items, 0.0)
        self._offers: dict[Item, list[Span]] = {}  # every numeral that could say a number
        record_concepts(evidence)
        self._match_names()
        self._match_concepts()
        self._match_numbers()
        self._match_percent_signs()
        for item in self._of_kind("bound"):
            self._record_best(item, bound_spans(evidence, item))
        for item in self._of_kind("relation"):
            self._record_best(item, relation_spans(evidence, item))
        self._negations = Negations(evidence, self._of_kind("negation"))
        for item, span in self._negations.spans.items():
            self._record(item, [span])
        for item in self._of_kind("hint"):
            self.strengths[item] = SAME * is_obeyed(self.forms, item)

    def unsaid(self, *, strict: bool = False) -> list[Item]:
        """List the items with no match, or if `strict`, with none that is sure."""
        too_weak = LIKELY if strict else 0
        return [item for item, strength in self.strengths.items() if strength <= too_weak]

    @cached_property
    def forms(self) -> Inflections:
        return Inflections(self.evidence)

    @cached_property
    def added(self) -> list[Addition]:
        """List what the sentence says and the graph does not, in the sentence's order."""
        return additions(self.evidence, self._negations.added())

    def times_said(self, items: Iterable[Item]) -> int:
        """Count the places that surely say any of these items."""
        spans: list[Span] = []
        for item in items:
            spans += self.evidence.spans.get(item.nodes[0], ())
            spans += self._offers.get(item, ())
        return len({span.end for span in spans if span.strength > LIKELY and span.places})

    def spare_words(self) -> list[int]:
        """List the places of the content words that no node explains."""
        return spare_words(self.evidence)

    def _of_kind(self, kind: str) -> list[Item]:
        return [item for item in self._items if item.kind == kind]

    def _rate(self, item: Item, spans: Iterable[Span]) -> None:
        self.strengths[item] = max((span.strength for span in spans), default=0.0)

    def _record_best(self, item: Item, spans: list[Span]) -> None:
        """All of the spans are explained, but a weak one is linked only if none is sure."""
        self.evidence.record((), spans)
        self._record(item, [span for span in spans if span.strength > LIKELY] or spans)

    def _record(self, item: Item, spans: list[Span]) -> None:
        spans = list(in_turn(spans, item.turn))
        self._rate(item, spans)
        is_role = item.kind == "relation" and item.role  # its node has words of its own
        if len(item.nodes) > 1:
            for span in spans:  # word by word, where the name has one for each part
                if len(span.places) == len(item.nodes):
                    for node, place in zip(item.nodes, span.places, strict=True):
                        self.evidence.record([node], [Span(place, place + 1, span.strength)])
                else:
                    self.evidence.record(item.nodes, [span])
        else:
            self.evidence.record(() if is_role else item.nodes, spans)

    def _match_concepts(self) -> None:
        evidence, items = self.evidence, self._of_kind("concept")
        record_guesses(evidence, [i.nodes[0] for i in items if i.nodes[0] not in evidence.spans])
        for item in items + self._of_kind("pronoun"):
            self._rate(item, evidence.spans.get(item.nodes[0], ()))
            if not self.strengths[item] and is_implied(evidence, item.nodes[0]):
                self.strengths[item] = LIKELY

    def _match_names(self) -> None:
        if items := self._of_kind("name"):
            names = Names(self.evidence)
            for item in items:
                self._record(item, names.spans(item))
            for spans in names.found.values():  # a name may stand any number of times
                self.evidence.record((), spans)

    def _match_numbers(self) -> None:
        """Each count needs a numeral of its own. Two dates may share one, as in a range."""
        evidence, offers = self.evidence, self._offers
        if items := self._of_kind("number"):
            quantities = Quantities(evidence, items)
            offers.update((item, quantities.spans(item)) for item in items)
        ranked = [(span, item) for item in items for span in offers[item]]
        taken: set[int] = set()
        for span, item in sorted(ranked, key=lambda each: -each[0].strength):
            if not self.strengths[item] and taken.isdisjoint(span.places):
                taken.update(span.places)
                self._record(item, [span])
        for item in items:
            is_count = counted_by(evidence.index, item) is not None
            if not (is_count or self.strengths[item]):
                self._record(item, offers[item][:1])
            may_repeat = not is_count or len(evidence.index.incoming[item.head]) > 1
            if self.strengths[item] and may_repeat:
                evidence.record((), offers[item])

    def _match_percent_signs(self) -> None:
        evidence = self.evidence
        for item in self._of_kind("unit"):
            value = evidence.index.child(item.nodes[0], ":value")
            signs = list(evidence.find(wordings.PERCENT))
            self._record(item, signs)
            if not signs and value is not None:  # "half"
                self._rate(item, evidence.spans.get(value, ()))
