"""Each concept of the spanning tree is a cell, whose edges are the rules that fit it."""

from collections.abc import Iterator
from functools import partial

from fairseq_amr.systems.statistical import rules
from fairseq_amr.systems.statistical.attachments import Attachments, train_attachments
from fairseq_amr.systems.statistical.generator import Grammar, InducedGenerator, Search, Training
from fairseq_amr.systems.statistical.lexicon import Choices
from fairseq_amr.systems.statistical.ordering import Ordering, train_ordering
from fairseq_amr.systems.statistical.rules import RuleTable
from fairseq_amr.systems.statistical.search.cube_pruning import search_forest
from fairseq_amr.systems.statistical.search.forest import Cell, Edge
from fairseq_amr.systems.statistical.tree import Concept
from fairseq_amr.systems.statistical.tree_to_string.extraction import extract, source_of
from fairseq_amr.systems.statistical.tree_to_string.handwritten import list_rules, pass_through
from fairseq_amr.systems.statistical.tree_to_string.synthetic import synthetic_rules

_ORDERS = 4
_ABSTRACT_RULES = 6


class TreeToString(InducedGenerator):
    WEIGHTS = (
        InducedGenerator.WEIGHTS
        | rules.WEIGHTS
        | {"attachment": 0.6, "order": 0.6, "synthetic": 0.0, "abstract": -1.5, "handwritten": -1.0}
    )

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
        tables = extract(training.examples, training.layouts)
        grammar: Grammar = {kind: tables[kind].stored() for kind in tables if kind in wanted}
        if "synthetic" in wanted:
            grammar["synthetic"] = {
                "ordering": train_ordering(training.phrases()),
                "attachments": train_attachments(training.phrases()),
            }
        return grammar

    def _plan(self, tree: Concept, choices: dict[Concept, Choices]) -> Search:
        cells: dict[Concept, Cell] = {}
        for head in reversed(tree.top_down()):
            cell = cells[head] = Cell(self._edges(head, choices[head], cells))
            if not cell.edges:
                symbols = pass_through(head, choices[head].cell(), cells)
                source = source_of(head, head.key)
                cell.edges.append(Edge(symbols, {"handwritten": 1}, "handwritten", source))
        return partial(search_forest, cells[tree])

    def _edges(self, head: Concept, choices: Choices, cells: dict[Concept, Cell]) -> Iterator[Edge]:
        source, slots = source_of(head, head.key), [cells[child] for child in head.children]
        for rule in self._basic[source]:
            if applied := rule.apply([choices, *slots]):
                yield Edge(*applied, "basic", source)
        for symbols in list_rules(head, cells):
            yield Edge(symbols, {"handwritten": 1}, "handwritten", source)
        orders = self._synthetic[0].best_orders(head, _ORDERS) if self._synthetic else []
        for tag, words in choices.by_tag().items():
            abstract = source_of(head, tag)
            for rule in self._abstract[abstract][:_ABSTRACT_RULES]:
                if applied := rule.apply([words, *slots]):
                    yield Edge(applied[0], applied[1] | {"abstract": 1}, "abstract", abstract)
            if self._synthetic:
                parts = {head: words, **dict(zip(head.children, slots, strict=True))}
                for symbols, features in synthetic_rules(
                    head, tag, parts, orders, self._synthetic[1]
                ):
                    yield Edge(symbols, features | {"synthetic": 1}, "synthetic", source)
