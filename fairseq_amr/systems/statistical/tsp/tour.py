"""The asymmetric generalised travelling salesman problem, solved by OR-Tools' CP-SAT.

Each city covers some groups. A tour leaves from city 0, returns to it, and covers each group once.

>>> costs = np.array([[0, 1, 9, 2], [9, 0, 1, 9], [1, 9, 0, 9], [2, 9, 9, 0]])
>>> shortest_tour([{0}, {1}, {2}, {1, 2}], costs)
[1, 2]
"""

from collections import defaultdict
from collections.abc import Sequence, Set
from itertools import pairwise
from types import ModuleType

import numpy as np

from fairseq_amr.errors import AmrError, needs_extra
from fairseq_amr.faithful.pausing import give_way

_MOST_ROADS = 12  # out of one city; with no more cities than this, none is left out
_EFFORT = 0.3  # in CP-SAT's deterministic seconds, so the machine's load cannot change the tour
_PRECISION = 100


def solver_module() -> ModuleType:
    try:
        from ortools.sat.python import cp_model
    except ImportError:
        raise AmrError(needs_extra("the tsp system needs OR-Tools", "tsp")) from None
    return cp_model


def shortest_tour(groups: Sequence[Set[int]], costs: np.ndarray) -> list[int]:
    """The cities after city 0. Each group must have a city that covers it alone."""
    greedy = _greedy_tour(groups, costs)
    if len(groups) <= 2:
        return greedy
    cp_model = solver_module()
    model, first_guess = cp_model.CpModel(), set(pairwise([0, *greedy, 0]))
    roads = {road: model.new_bool_var("") for road in sorted(first_guess | _roads(groups, costs))}
    skipped = {city: model.new_bool_var("") for city in range(1, len(groups))}
    loops = [(city, city, variable) for city, variable in skipped.items()]
    model.add_circuit([*((*road, variable) for road, variable in roads.items()), *loops])
    visits = defaultdict(list)
    for city, variable in skipped.items():
        model.add_hint(variable, city not in greedy)
        for group in sorted(groups[city]):
            visits[group].append(~variable)
    for choices in visits.values():
        model.add_exactly_one(choices)
    for road, variable in roads.items():
        model.add_hint(variable, road in first_guess)
    prices = [round(_PRECISION * float(costs[road])) for road in roads]
    model.minimize(cp_model.LinearExpr.weighted_sum(list(roads.values()), prices))
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.cp_model_presolve = False  # both take longer than such small problems do
    solver.parameters.cp_model_probing_level = 0
    solver.parameters.linearization_level = 2  # cuts against subtours
    solver.parameters.max_deterministic_time = _EFFORT
    solver.parameters.catch_sigint_signal = False
    if solver.solve(model) not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return greedy
    following = dict(road for road, variable in roads.items() if solver.value(variable))
    tour = [following[0]]
    while following[tour[-1]]:
        tour.append(following[tour[-1]])
    return tour


def _roads(groups: Sequence[Set[int]], costs: np.ndarray) -> set[tuple[int, int]]:
    roads: set[tuple[int, int]] = set()
    for city, nearest in enumerate(np.argsort(costs, axis=1, kind="stable").tolist()):
        others = [other for other in nearest if groups[city].isdisjoint(groups[other])]
        roads.update((city, other) for other in others[:_MOST_ROADS])
    return roads


def _greedy_tour(groups: Sequence[Set[int]], costs: np.ndarray) -> list[int]:
    tour, left = [0], list(range(1, len(groups)))
    while left:
        give_way()
        tour.append(min(left, key=costs[tour[-1]].__getitem__))
        left = [city for city in left if groups[city].isdisjoint(groups[tour[-1]])]
    return tour[1:]
