"""Each concept of the spanning tree is a cell, whose edges are the rules that fit it.

- A *basic* rule is a concept's phrase in a training sentence, with a slot for each child's phrase.
- An *abstract* rule also has a slot for the concept's words, and is found by their part of speech.
- A *synthetic* rule is put together for the concept at hand: its words, an order, and the fillers
  around each child. Its score sums over those choices, so the k best orders are found first, and
  the fillers stay packed in cells.
- *Handwritten* rules say lists of any length, and are the last resort for all else. Dates and names
  need none, since each is one concept with its text ready.
"""

from collections.abc import Iterable, Iterator
from functools import partial

from fairseq_amr.faithful.pausing import give_way
from fairseq_amr.systems.statistical import rules
from fairseq_amr.systems.statistical.examples import Example, Layout, Phrase
from fairseq_amr.systems.statistical.generator import Grammar, InducedGenerator, Search, Training
from fairseq_amr.systems.statistical.lexicon import Choices
from fairseq_amr.systems.statistical.ordering import (
    Attachments,
    Order,
    Ordering,
    train_attachments,
    train_ordering,
)
from fairseq_amr.systems.statistical.rules import RuleCounts, RuleTable, filler, said, slot
from fairseq_amr.systems.statistical.search.cube_pruning import search_forest
from fairseq_amr.systems.statistical.search.forest import Cell, Edge, Symbol
from fairseq_amr.systems.statistical.tree import TOP, Concept
from fairseq_amr.systems.statistical.word_forms import CONJUNCTIONS, phrase_class

_ORDERS = 4
_ABSTRACT_RULES = 6
_FILLINGS = 7
_BEFORE_THE_HEAD = (TOP, ":ARG0", ":domain", ":polarity", ":poss", ":quant", ":degree", ":mod")


class TreeToString(InducedGenerator):
    WEIGHTS = InducedGenerator.WEIGHTS | rules.WEIGHTS | {"attachment": 0.6, "order": 0.6}
    WEIGHTS |= {"synthetic": 0.0, "abstract": -1.5, "handwritten": -1.0}

    def __init__(self, grammar: Grammar) -> None:
        super().__init__(grammar)
        self._basic = RuleTable(grammar.get("basic", {}))
        self._abstract = RuleTable(grammar.get("abstract", {}))
        self._synthetic = None
        if stored := grammar.get("synthetic"):
            self._synthetic = Ordering(stored["ordering"]), Attachments(stored["attachments"])

    @classmethod
    def _induce(cls, training: Training) -> Grammar:
        wanted = training.options.rules
        tables, grammar = extract(training.examples, training.layouts), Grammar()
        for kind in ("basic", "abstract"):
            if kind in wanted:
                grammar[kind] = tables[kind].stored()
        if "synthetic" in wanted:
            grammar["synthetic"] = {
                "ordering": train_ordering(training.phrases()),
                "attachments": train_attachments(training.phrases()),
            }
        return grammar

    def _plan(self, tree: Concept, choices: dict[Concept, Choices]) -> Search:
        cells: dict[Concept, Cell] = {}
        for head in reversed(tree.top_down()):
            give_way()
            cell = cells[head] = Cell(self._edges(head, choices[head], cells))
            if not cell.edges:
                symbols = _pass_through(head, choices[head].cell(), cells)
                source = _source_of(head, head.key)
                cell.edges.append(Edge(symbols, {"handwritten": 1}, "handwritten", source))
        return partial(search_forest, cells[tree])

    def _edges(self, head: Concept, choices: Choices, cells: dict[Concept, Cell]) -> Iterator[Edge]:
        source, slots = _source_of(head, head.key), [cells[child] for child in head.children]
        for rule in self._basic[source]:
            if applied := rule.apply([choices, *slots]):
                yield Edge(*applied, "basic", source)
        for symbols in _list_rules(head, cells):
            yield Edge(symbols, {"handwritten": 1}, "handwritten", source)
        orders = self._synthetic[0].best_orders(head, _ORDERS) if self._synthetic else []
        for tag, words in choices.by_tag().items():
            abstract = _source_of(head, tag)
            for rule in self._abstract[abstract][:_ABSTRACT_RULES]:
                if applied := rule.apply([words, *slots]):
                    yield Edge(applied[0], applied[1] | {"abstract": 1}, "abstract", abstract)
            if self._synthetic:
                parts = {head: words, **dict(zip(head.children, slots, strict=True))}
                yield from _synthetic(head, tag, parts, orders, self._synthetic[1])


def _source_of(head: Concept, name: str) -> str:
    """A rule's left side. A slot takes only children of the class that it was seen with."""
    return " ".join([name, *(f"{child.role} {phrase_class(child)}" for child in head.children)])


def extract(examples: Iterable[Example], layouts: Iterable[Layout]) -> dict[str, RuleCounts]:
    basic, abstract = RuleCounts(), RuleCounts()
    for example, layout in zip(examples, layouts, strict=True):
        for head, phrase in layout.items():
            if phrase.is_whole:
                basic.add(
                    _source_of(head, head.key), _template(phrase, said(0, example.form(head)))
                )
            if phrase.is_whole and head.children:
                abstract.add(_source_of(head, phrase.tag), _template(phrase, slot(0)))
    return {"basic": basic, "abstract": abstract}


def _template(phrase: Phrase, own: str) -> list[str]:
    pieces = []
    for part in phrase.order:
        if part is phrase.head:
            pieces.append(own)
        else:
            _, before, after = phrase.attachments[part]
            pieces += (filler(*before), slot(phrase.head.children.index(part) + 1), filler(*after))
    return pieces


def _synthetic(
    head: Concept, tag: str, cells: dict[Concept, Cell], orders: list[Order], model: Attachments
) -> Iterator[Edge]:
    """`cells` has the children's phrases, and for the head its words of this tag."""
    attached: dict[tuple[Concept, bool], Cell] = {}
    for child in head.children:
        for (is_left, before, after), score in model.ranked(child, head, tag):
            cell = attached.setdefault((child, is_left), Cell())
            if len(cell.edges) < _FILLINGS:
                cell.edges.append(Edge([*before, cells[child], *after], {"attachment": score}))
    source = _source_of(head, head.key)
    for score, parts in orders:
        centre = parts.index(head)
        symbols: list[Symbol] = [
            cells[head] if part is head else attached[part, place < centre]
            for place, part in enumerate(parts)
        ]
        yield Edge(symbols, {"order": score, "synthetic": 1}, "synthetic", source)


def _list_rules(head: Concept, cells: dict[Concept, Cell]) -> Iterator[list[Symbol]]:
    if len(head.children) < 2 or not all(child.is_listed for child in head.children):
        return
    if head.key in CONJUNCTIONS:
        between, lasts = ",", [[head.key], [",", head.key]]
    elif head.key == "multi-sentence":
        between, lasts = ".", [["."]]
    else:
        return
    *others, final = (cells[child] for child in head.children)
    opening = [symbol for other in others for symbol in (other, between)][:-1]
    yield from ([*opening, *last, final] for last in lasts)


def _pass_through(head: Concept, words: Cell, cells: dict[Concept, Cell]) -> list[Symbol]:
    before = [child for role in _BEFORE_THE_HEAD for child in head.children if child.role == role]
    after = [child for child in head.children if child not in before]
    return [*(cells[child] for child in before), words, *(cells[child] for child in after)]
