"""A city is a fragment with an order of its concepts; the shortest tour is the sentence's order.

The tour needs no weights. The language model then chooses, along it, among each city's phrases and
the fillers between cities.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from fairseq_amr.systems.statistical import rules
from fairseq_amr.systems.statistical.generator import Grammar, InducedGenerator, Search, Training
from fairseq_amr.systems.statistical.lexicon import Choices
from fairseq_amr.systems.statistical.rules import RuleTable
from fairseq_amr.systems.statistical.search.cube_pruning import search_forest
from fairseq_amr.systems.statistical.search.forest import Cell, Edge
from fairseq_amr.systems.statistical.tree import Concept
from fairseq_amr.systems.statistical.tsp.fragments import extract, fragments
from fairseq_amr.systems.statistical.tsp.tour import shortest_tour, solver_module
from fairseq_amr.systems.statistical.tsp.transitions import Paths, Transitions, train_transitions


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
