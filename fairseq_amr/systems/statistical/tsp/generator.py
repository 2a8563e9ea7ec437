"""A city is a fragment with an order of its concepts; the shortest tour is the sentence's order.

A fragment is one concept, or two or three connected ones that training said in one unbroken phrase.
The tour needs no weights. The language model then chooses, along it, among each city's phrases and
the fillers between cities.

Two classifiers judge a pair of concepts: whether they are adjacent, and the fillers between them.
Both see the two concepts and the path between them. The tree's root stands for both ends of the
sentence, since its mark comes last.
"""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import combinations, pairwise

import numpy as np

from fairseq_amr.faithful.pausing import give_way
from fairseq_amr.systems.statistical import rules
from fairseq_amr.systems.statistical.classifier import (
    Case,
    Classifier,
    of_common_classes,
    train_classifier,
)
from fairseq_amr.systems.statistical.examples import Example
from fairseq_amr.systems.statistical.generator import Grammar, InducedGenerator, Search, Training
from fairseq_amr.systems.statistical.lexicon import Choices
from fairseq_amr.systems.statistical.rules import RuleCounts, RuleTable, filler, said
from fairseq_amr.systems.statistical.search.cube_pruning import search_forest
from fairseq_amr.systems.statistical.search.forest import Cell, Edge
from fairseq_amr.systems.statistical.stored import Classifiers
from fairseq_amr.systems.statistical.tokens import Words
from fairseq_amr.systems.statistical.tree import Concept
from fairseq_amr.systems.statistical.tsp.tour import shortest_tour, solver_module
from fairseq_amr.systems.statistical.word_forms import phrase_class, word_class

_NEXT, _APART = "next", "apart"
_NEAR_RIVALS, _FAR_RIVALS = 5, 2  # wrong steps to learn from, for each right one
_MOST_FILLINGS, _OFFERED_FILLINGS = 150, 8
_MOST_CHILDREN = 8


def train_transitions(examples: Sequence[Example]) -> Classifiers:
    steps: list[Case] = []
    fillings: list[Case] = []
    sampler = random.Random(1)
    for example in examples:
        paths, spans = Paths(example.tree), example.spans
        row = sorted(spans.keys() - {example.tree}, key=lambda concept: spans[concept].start)
        for one, other in pairwise([example.tree, *row, example.tree]):
            features = paths.features(one, other)
            steps.append((features, _NEXT))
            start = spans[one].stop if one.parent else 0
            stop = spans[other].start if other in spans else len(example.words)
            fillings.append((features, " ".join(example.words[start:stop])))
            rivals = [each for each in (*row, example.tree) if each not in (one, other)]
            sampler.shuffle(rivals)
            rivals.sort(key=lambda each: paths.length(one, each))
            far = rivals[_NEAR_RIVALS:]
            for rival in rivals[:_NEAR_RIVALS] + sampler.sample(far, min(len(far), _FAR_RIVALS)):
                steps.append((paths.features(one, rival), _APART))
    return {
        "steps": train_classifier(steps, (_NEXT, _APART)),
        "fillings": train_classifier(of_common_classes(fillings, _MOST_FILLINGS), ("",)),
    }


class Transitions:
    def __init__(self, stored: Classifiers) -> None:
        self._steps, self._fillings = Classifier(stored["steps"]), Classifier(stored["fillings"])

    def costs(self, paths: "Paths", concepts: Sequence[Concept]) -> np.ndarray:
        """(from, to): the negative log-probability that the second comes next."""
        rows = []
        for one in concepts:
            give_way()
            inputs = [paths.features(one, other) for other in concepts]
            rows.append(-self._steps.predict_all(inputs, _NEXT))
        return np.stack(rows)

    def fillings(self, paths: "Paths", one: Concept, other: Concept) -> list[tuple[Words, float]]:
        best = self._fillings.ranked(paths.features(one, other))[:_OFFERED_FILLINGS]
        return [(tuple(words.split()), score) for words, score in best]


class Paths:
    def __init__(self, tree: Concept) -> None:
        self._chains: dict[Concept | None, tuple[Concept, ...]] = {None: ()}  # from the root
        self._shapes = {}
        for concept in tree.top_down():
            self._chains[concept] = (*self._chains[concept.parent], concept)
            roles = " ".join(child.role for child in concept.children[:5])
            self._shapes[concept] = f"{word_class(concept)} {concept.role} ({roles})"

    def length(self, one: Concept, other: Concept) -> int:
        up, _, down = self._path(one, other)
        return len(up) + len(down)

    def features(self, one: Concept, other: Concept) -> list[str]:
        up, top, down = self._path(one, other)
        ups, downs = (" ".join(each.role for each in side[-3:]) for side in (up, down))
        size = f"{min(len(up), 4)} {min(len(down), 4)}"
        turn = f"{up[0].role if up else ''}^{down[0].role if down else ''}"
        if up and down and up[0].is_listed and down[0].is_listed:
            turn += f" {top.children.index(down[0]) - top.children.index(up[0]) == 1}"
        path, entered = f"{size} {ups}^{downs}", down[0] if down else other
        return [
            f"size {size}",
            f"path {path}",
            f"turn {turn} {top.label}",
            f"turn and shape {turn} {self._shapes[top]}",
            f"entered {turn} {word_class(top)} {phrase_class(entered)} {entered.marks}",
            f"entered label {turn} {entered.label}",
            f"up {ups} {word_class(one)} {bool(down)}",
            f"down {downs} {word_class(other)} {bool(up)}",
            f"classes {path} {word_class(one)} {word_class(other)}",
            f"from {one.key} {min(len(up), 2)} {turn if not up else one.role}",
            f"to {other.key} {min(len(down), 2)} {turn if not down else other.role}",
            f"from shape {self._shapes[one]} {turn if not up else ''}",
            f"to shape {self._shapes[other]} {turn if not down else ''}",
            f"labels {one.label} {other.label} {size}",
            *(f"leaves {each.role} {self._shapes[each.parent]}" for each in up[1:4] if each.parent),
            *(f"opens {c.role} {self._shapes[c.parent]}" for c in down[1:4] if c.parent),
        ]

    def _path(
        self, one: Concept, other: Concept
    ) -> tuple[tuple[Concept, ...], Concept, tuple[Concept, ...]]:
        """Their lowest common ancestor, between the chains from it to each."""
        up, down = self._chains[one], self._chains[other]
        shared = 1
        while shared < min(len(up), len(down)) and up[shared] is down[shared]:
            shared += 1
        return up[shared:], up[shared - 1], down[shared:]


@dataclass
class _City:
    concepts: tuple[Concept, ...]  # in the order of their words
    cost: float
    phrases: Cell = field(default_factory=Cell)


class Tsp(InducedGenerator):
    WEIGHTS = InducedGenerator.WEIGHTS | rules.WEIGHTS | {"filling": 0.6}

    def __init__(self, grammar: Grammar) -> None:
        solver_module()
        super().__init__(grammar)
        self._rules = RuleTable(grammar["rules"])
        self._transitions = Transitions(grammar["transitions"])

    @classmethod
    def _induce(cls, training: Training) -> Grammar:
        solver_module()
        return {
            "rules": extract(training.examples).stored(),
            "transitions": train_transitions(training.examples),
        }

    def _plan(self, tree: Concept, choices: dict[Concept, Choices]) -> Search:
        paths = Paths(tree)
        spoken = [each for each in tree.top_down() if each is tree or choices[each].best[0].words]
        numbers = {concept: number for number, concept in enumerate(spoken)}
        cities = [_City((concept,), 0.0, choices[concept].cell("concept")) for concept in spoken]
        cities += self._fragments(tree, {concept: choices[concept] for concept in spoken})
        firsts, lasts = ([numbers[city.concepts[end]] for city in cities] for end in (0, -1))
        costs = self._transitions.costs(paths, spoken)[np.ix_(lasts, firsts)]
        costs += [city.cost for city in cities]
        groups = [{numbers[concept] for concept in city.concepts} for city in cities]
        sentence, previous = Cell([Edge([])]), tree
        tour = [cities[number] for number in shortest_tour(groups, costs)]
        for city in (*_with_lists_in_order(tree, tour), cities[0]):
            fillings = self._transitions.fillings(paths, previous, city.concepts[0])
            sentence = Cell(
                Edge([sentence, *words, city.phrases], {"filling": score})
                for words, score in fillings
            )
            previous = city.concepts[-1]
        return partial(search_forest, Cell([Edge([sentence], kind="tour")]))

    def _fragments(self, tree: Concept, choices: dict[Concept, Choices]) -> Iterator[_City]:
        for source, concepts in fragments(tree):
            if not all(concept in choices for concept in concepts):
                continue
            cities: dict[tuple[Concept, ...], _City] = {}
            for rule in self._rules[source]:
                order = tuple(concepts[number] for number, _ in rule.pieces if number >= 0)
                if order and (applied := rule.apply([choices[each] for each in concepts])):
                    cost = -rule.features["target given source"]
                    city = cities.setdefault(order, _City(order, cost))
                    city.phrases.edges.append(Edge(*applied, "fragment", source))
            yield from cities.values()


def _with_lists_in_order(tree: Concept, tour: list[_City]) -> list[_City]:
    """Costs between neighbours cannot enforce this. The items trade the places that they hold."""
    tour = tour.copy()
    for head in tree.top_down():
        items = (child for child in head.children if child.is_listed)
        ranks = {each: rank for rank, item in enumerate(items) for each in item.top_down()}
        held = {
            place: min(found)
            for place, city in enumerate(tour)
            if (found := [ranks[each] for each in city.concepts if each in ranks])
        }
        ordered = [tour[place] for place in sorted(held, key=held.__getitem__)]
        for place, city in zip(held, ordered, strict=True):
            tour[place] = city
    return tour


def fragments(tree: Concept) -> Iterator[tuple[str, tuple[Concept, ...]]]:
    def edge(child: Concept) -> str:
        return f"{child.role} {child.key}"

    for head in tree.top_down()[1:]:
        for child in head.children:
            yield f"({head.key} {edge(child)})", (head, child)
            for below in child.children:
                yield f"({head.key} {child.role} ({child.key} {edge(below)}))", (head, child, below)
        for one, other in combinations(head.children[:_MOST_CHILDREN], 2):
            if not (one.is_listed and other.is_listed and len(head.children) > 2):
                yield f"({head.key} {edge(one)} {edge(other)})", (head, one, other)


def extract(examples: Iterable[Example]) -> RuleCounts:
    """A fragment that is broken up counts for the empty template, which lowers the others' odds."""
    counts = RuleCounts()
    for example in examples:
        owners = {place: concept for concept, span in example.spans.items() for place in span}
        for source, concepts in fragments(example.tree):
            if not all(concept in example.spans for concept in concepts):
                continue
            places = [place for concept in concepts for place in example.spans[concept]]
            span = range(min(places), max(places) + 1)
            if any(owners[place] not in concepts for place in span if place in owners):
                span = range(0)
            words = ((example.words[place], owners.get(place)) for place in span)
            counts.add(
                source, [said(concepts.index(c), (w,)) if c else filler(w) for w, c in words]
            )
    return counts
