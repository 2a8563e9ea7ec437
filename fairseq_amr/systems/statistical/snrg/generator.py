"""Collapses the graph from the leaves up. A cell is a concept with some of its children.

Concept rules start a cell, and glue rules add one child on either side, so every graph has a
derivation. Induced rules do either in larger steps. The reordering model scores each pair of parts
once, in the rule that brings them together. The moving distance of a rule is how far its root is
from the roots of the rules below it.

A fragment's node is a concept, or a nonterminal for a part of the graph that is already collapsed.
The root may have further edges; below it, a concept comes with all of its own. An edge to a node
that is said elsewhere is part of the pattern too: `#` if that node lies under the root, else `*`.

>>> from fairseq_amr.systems.statistical.tree import tree_of
>>> from fairseq_amr.graph.line import decode_line
>>> line = "( want-01 :ARG0 ( boy ) :ARG1 ( go-02 :ARG0 #1 ) )"
>>> want = tree_of(decode_line(line.split())).children[0]
>>> [each.source for each in fragments(want) if each.is_open and "go-02" in each.source]
['(X.verb :ARG1 (go-02 :ARG0 #))']

An induced rule is a fragment with its words, where those are one unbroken phrase.
Song et al. get rules with nonterminals by subtracting one phrase pair from another that holds it.
Giving each fragment a slot for the phrase of each nonterminal makes the same rules directly.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations, pairwise
from typing import NamedTuple

from fairseq_amr.faithful.pausing import give_way
from fairseq_amr.systems.statistical import rules
from fairseq_amr.systems.statistical.examples import Example, Layout
from fairseq_amr.systems.statistical.generator import Grammar, InducedGenerator, Search, Training
from fairseq_amr.systems.statistical.lexicon import Choices
from fairseq_amr.systems.statistical.ordering import (
    FORBIDDEN,
    Ordering,
    Precedence,
    best_orders,
    train_ordering,
)
from fairseq_amr.systems.statistical.rules import Rule, RuleCounts, RuleTable, filler, said, slot
from fairseq_amr.systems.statistical.search.cube_pruning import search_forest
from fairseq_amr.systems.statistical.search.forest import Cell, Edge, Symbol
from fairseq_amr.systems.statistical.tree import Concept
from fairseq_amr.systems.statistical.word_forms import phrase_class, word_class

_MOST_NODES = 4
_MOST_CHILDREN_TO_COMBINE = 8  # of a root with more, a fragment takes one
_Children = frozenset[Concept]

_MOST_FREE_CHILDREN = 3  # more join their head only in the reordering model's best order
_MOST_RULES = 8  # for one fragment
_GLUE = tuple(Rule(((a, ()), (b, ())), {"glue": 1.0}) for a, b in ((0, 1), (1, 0)))


class Node(NamedTuple):
    concept: Concept
    is_terminal: bool
    depth: int


class Fragment(NamedTuple):
    source: str
    nodes: tuple[Node, ...]  # each before its children

    @property
    def is_open(self) -> bool:
        """Whether the root is a nonterminal, to which the fragment adds one edge."""
        return not self.nodes[0].is_terminal

    @property
    def children(self) -> frozenset[Concept]:
        """Those of the root that it covers."""
        return frozenset(node.concept for node in self.nodes if node.depth == 1)


def fragments(root: Concept) -> Iterator[Fragment]:
    under = set(root.top_down())

    def returns(concept: Concept) -> str:
        marks = (f" {role} {'#' if target in under else '*'}" for role, target in concept.returns)
        return "".join(marks)

    def whole(concept: Concept, depth: int, room: int) -> Iterator[Fragment]:
        yield Fragment(f"X.{phrase_class(concept)}", (Node(concept, False, depth),))
        opening = concept.key + returns(concept)
        yield from grown(opening, (Node(concept, True, depth),), concept.children, room)

    def grown(
        opening: str, nodes: tuple[Node, ...], children: Sequence[Concept], room: int
    ) -> Iterator[Fragment]:
        if not children:
            yield Fragment(f"({opening})", nodes)
        elif len(nodes) + len(children) <= room:
            child, *others = children
            for source, below in whole(child, nodes[0].depth + 1, room - len(nodes) - len(others)):
                yield from grown(f"{opening} {child.role} {source}", nodes + below, others, room)

    most = _MOST_NODES - 1 if len(root.children) <= _MOST_CHILDREN_TO_COMBINE else 1
    for size in range(most + 1):
        for chosen in combinations(root.children, size):
            yield from grown(root.key + returns(root), (Node(root, True, 0),), chosen, _MOST_NODES)
    for child in root.children:
        yield from grown(f"X.{word_class(root)}", (Node(root, False, 0),), [child], _MOST_NODES)


def extract(examples: Iterable[Example], layouts: Iterable[Layout]) -> RuleCounts:
    counts = RuleCounts()
    for example, layout in zip(examples, layouts, strict=True):
        for root in layout:
            for fragment in fragments(root):
                if fragment.children and _is_unbroken(fragment, layout):
                    counts.add(fragment.source, _template(root, fragment, example, layout))
    return counts


def _is_unbroken(fragment: Fragment, layout: Layout) -> bool:
    root, *others = (node.concept for node in fragment.nodes)
    if not all(each.parent and each in layout[each.parent].attachments for each in others):
        return False
    places = [layout[root].order.index(part) for part in (root, *fragment.children)]
    return fragment.is_open or max(places) - min(places) < len(places)


def _template(head: Concept, fragment: Fragment, example: Example, layout: Layout) -> list[str]:
    numbers = {node.concept: number for number, node in enumerate(fragment.nodes)}
    pieces = []
    for part in filter(numbers.__contains__, layout[head].order):
        if part is head:
            words = example.form(head) if fragment.nodes[numbers[head]].is_terminal else ()
            pieces.append(said(numbers[head], words) or slot(numbers[head]))
        else:
            _, before, after = layout[head].attachments[part]
            pieces += (filler(*before), *_template(part, fragment, example, layout), filler(*after))
    return pieces


class Snrg(InducedGenerator):
    WEIGHTS = InducedGenerator.WEIGHTS | rules.WEIGHTS | {"reordering": 0.6, "moving distance": 0.0}
    WEIGHTS |= {"glue": -2.0, "induced": 0.0, "open": 0.0}

    def __init__(self, grammar: Grammar) -> None:
        super().__init__(grammar)
        self._rules, self._ordering = RuleTable(grammar["rules"]), Ordering(grammar["ordering"])

    @classmethod
    def _induce(cls, training: Training) -> Grammar:
        induced = extract(training.examples, training.layouts).stored()
        return {"rules": induced, "ordering": train_ordering(training.phrases())}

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
        cells: dict[_Children, Cell] = defaultdict(Cell)
        cells[frozenset()] = choices[head].cell("concept")
        for inner, added in _steps(head, precedence[head]):
            give_way()
            if inner is not None and inner not in cells:
                continue
            held = inner or frozenset()
            for fragment in matches[inner is not None, added]:
                parts = [
                    choices[c] if is_terminal else whole[c] if depth else cells[held]
                    for c, is_terminal, depth in fragment.nodes
                ]
                for rule in _rules(fragment, table):
                    order = _reordering(fragment, rule, held, precedence)
                    if order is not None and (applied := rule.apply(parts)):
                        cells[added | held].edges.append(_edge(fragment, *applied, order))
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
    features |= {kind: 1, "open": fragment.is_open, "reordering": order}
    features["moving distance"] = distance
    return Edge(symbols, features, kind, fragment.source)
