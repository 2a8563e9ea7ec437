"""Collapses the graph from the leaves up. A cell is a concept with some of its children.

Concept rules start a cell, and glue rules add one child on either side, so every graph has a
derivation. Induced rules do either in larger steps. The reordering model scores each pair of parts
once, in the rule that brings them together. The moving distance of a rule is how far its root is
from the roots of the rules below it.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations, pairwise

from fairseq_amr.systems.statistical import rules
from fairseq_amr.systems.statistical.generator import Grammar, InducedGenerator, Search, Training
from fairseq_amr.systems.statistical.lexicon import Choices
from fairseq_amr.systems.statistical.ordering import (
    FORBIDDEN,
    Ordering,
    Precedence,
    best_orders,
    train_ordering,
)
from fairseq_amr.systems.statistical.rules import Rule, RuleTable
from fairseq_amr.systems.statistical.search.cube_pruning import search_forest
from fairseq_amr.systems.statistical.search.forest import Cell, Edge, Symbol
from fairseq_amr.systems.statistical.snrg.extraction import extract
from fairseq_amr.systems.statistical.snrg.fragments import Fragment, fragments
from fairseq_amr.systems.statistical.tree import Concept

_Children = frozenset[Concept]

_MOST_FREE_CHILDREN = 3  # more join their head only in the reordering model's best order
_MOST_RULES = 8  # for one fragment
_GLUE = tuple(Rule(((a, ()), (b, ())), {"glue": 1.0}) for a, b in ((0, 1), (1, 0)))


class Snrg(InducedGenerator):
    WEIGHTS = (
        InducedGenerator.WEIGHTS
        | rules.WEIGHTS
        | {"reordering": 0.6, "moving distance": 0.0, "glue": -2.0, "induced": 0.0, "open": 0.0}
    )

    def __init__(self, grammar: Grammar) -> None:
        super().__init__(grammar)
        self._rules, self._ordering = RuleTable(grammar["rules"]), Ordering(grammar["ordering"])

    @classmethod
    def _induce(cls, training: Training) -> Grammar:
        return {
            "rules": extract(training.examples, training.layouts).stored(),
            "ordering": train_ordering(training.phrases()),
        }

    def _plan(self, tree: Concept, choices: dict[Concept, Choices]) -> Search:
        precedence = {head: self._ordering.precedence(head) for head in tree.top_down()}
        return partial(search_forest, forest(tree, self._rules, choices, precedence))


def forest(
    tree: Concept,
    table: RuleTable,
    choices: dict[Concept, Choices],
    precedence: dict[Concept, Precedence],
) -> Cell:
    whole: dict[Concept, Cell] = {}
    for head in reversed(tree.top_down()):
        matches = defaultdict(list)
        for fragment in fragments(head):
            matches[fragment.is_open, fragment.children].append(fragment)
        cells: dict[_Children, Cell] = defaultdict(
            Cell, {frozenset(): choices[head].cell("concept")}
        )
        for inner, added in _steps(head, precedence[head]):
            if inner is not None and inner not in cells:
                continue
            for fragment in matches[inner is not None, added]:
                parts = [
                    choices[c]
                    if is_terminal
                    else whole[c]
                    if depth
                    else cells[inner or frozenset()]
                    for c, is_terminal, depth in fragment.nodes
                ]
                for rule in _rules(fragment, table):
                    order = _reordering(fragment, rule, inner or frozenset(), precedence)
                    if order is not None and (applied := rule.apply(parts)):
                        cell = cells[added.union(inner or ())]
                        cell.edges.append(_edge(fragment, *applied, order))
        whole[head] = cells[frozenset(head.children)]
    return whole[tree]


def _steps(head: Concept, precedence: Precedence) -> Iterator[tuple[_Children | None, _Children]]:
    """The children that a rule's root already has, or None for a terminal, and those it adds."""
    children = head.children
    if len(children) <= _MOST_FREE_CHILDREN:
        sizes = range(len(children) + 1)
        for chosen in (frozenset(each) for size in sizes for each in combinations(children, size)):
            yield None, chosen
            yield from ((chosen - {each}, frozenset([each])) for each in children if each in chosen)
        return
    order = best_orders([head, *children], precedence, 1)[0].parts
    left, right = order[: order.index(head)][::-1], order[order.index(head) + 1 :]
    outward = (*left[:1], *right, *left[1:])
    for inner, outer in pairwise(frozenset(outward[:size]) for size in range(len(children) + 1)):
        yield from ((None, outer), (inner, outer - inner))


def _rules(fragment: Fragment, table: RuleTable) -> Sequence[Rule]:
    is_one_edge = not any(node.is_terminal for node in fragment.nodes)
    return table[fragment.source][:_MOST_RULES] + _GLUE * is_one_edge


def _reordering(
    fragment: Fragment, rule: Rule, inner: _Children, precedence: dict[Concept, Precedence]
) -> float | None:
    """None if the rule would change the order of a list."""
    root = fragment.nodes[0].concept
    row = [fragment.nodes[number].concept for number, _ in rule.pieces if number >= 0]
    held = [child for child in root.children if child in inner]
    scores = []
    for one, other in combinations(row, 2):
        head = one if other.parent is one else one.parent
        head = other if one.parent is other else head
        scores.append(precedence[head].get((one, other), 0.0) if head in precedence else 0.0)
        if root in (one, other):
            pairs = ((each, other) if one is root else (one, each) for each in held)
            scores += (precedence[root].get(pair, 0.0) for pair in pairs)
    return None if FORBIDDEN in scores else sum(scores)


def _edge(
    fragment: Fragment, symbols: list[Symbol], features: dict[str, float], order: float
) -> Edge:
    distance = sum(depth for _, is_terminal, depth in fragment.nodes if not is_terminal)
    kind = "glue" if "glue" in features else "induced"
    features |= {
        kind: 1,
        "open": fragment.is_open,
        "reordering": order,
        "moving distance": distance,
    }
    return Edge(symbols, features, kind, fragment.source)
