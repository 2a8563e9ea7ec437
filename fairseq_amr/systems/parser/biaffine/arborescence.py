"""The best tree over scored edges (Chu and Liu 1965; Edmonds 1967).

Each node takes its best parent. A cycle among those choices is contracted to one node, the smaller
problem is solved, and the cycle is broken where the solution enters it.

>>> best_parents(np.array([[0.0, 9, 1], [8, 5, 1], [1, 7, 0]]))  # 0 and 1 want each other
[1, 1, 1]
"""

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.floating]

_ROOT_COST = 1e6  # more than any tree can gain from a second root


def best_parents(scores: Scores) -> list[int]:
    """Give each node's parent, from scores by (child, parent). The one root is its own parent."""
    size = len(scores)
    weights = np.full((size + 1, size + 1), -np.inf)  # node 0 stands above the root
    weights[1:, 1:] = scores
    weights[1:, 0] = np.diag(scores).astype(float) - _ROOT_COST
    np.fill_diagonal(weights, -np.inf)
    parents = _solved(weights)[1:].tolist()
    return [parent - 1 if parent else child for child, parent in enumerate(parents)]


def _solved(weights: Scores) -> NDArray[np.intp]:
    parents = weights.argmax(1)
    cycle = np.array(_cycle(parents.tolist()), dtype=np.intp)
    if not cycle.size:
        return parents
    rest = np.delete(np.arange(len(weights)), cycle)
    leaving = weights[np.ix_(rest, cycle)]
    entering = weights[np.ix_(cycle, rest)] - weights[cycle, parents[cycle]][:, None]
    smaller = np.full((len(rest) + 1, len(rest) + 1), -np.inf)  # the cycle is the last node
    smaller[:-1, :-1] = weights[np.ix_(rest, rest)]
    smaller[:-1, -1], smaller[-1, :-1] = leaving.max(1), entering.max(0)
    *of_rest, of_cycle = _solved(smaller)
    for place, parent in enumerate(of_rest):
        parents[rest[place]] = (
            rest[parent] if parent < len(rest) else cycle[leaving[place].argmax()]
        )
    parents[cycle[entering[:, of_cycle].argmax()]] = rest[of_cycle]
    return parents


def _cycle(parents: list[int]) -> list[int]:
    seen = {0}
    for node in range(len(parents)):
        path = []
        while node not in seen:
            seen.add(node)
            path.append(node)
            node = parents[node]
        if node in path:
            return path[path.index(node) :]
    return []
