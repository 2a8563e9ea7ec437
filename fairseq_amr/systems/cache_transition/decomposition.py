"""The tree decomposition that a run traces.

Each push makes a new cache, which is a bag and a child of the bag before it. A pop goes back to the
parent. So a cache of size m gives a decomposition of width m - 1 or less.

>>> tree_decomposition([0, 1, 2], 2, [Push(0), Push(0), Pop(), Push(0), Pop(), Pop()])[2:]
[Bag(vertices=(0, 1), parent=1), Bag(vertices=(0, 2), parent=1)]
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from fairseq_amr.systems.cache_transition.transitions import Configuration, Pop, Push


class Bag(NamedTuple):
    vertices: tuple[int, ...]  # the last is the one that this bag introduces
    parent: int | None


def tree_decomposition(order: Sequence[int], size: int, run: Iterable[Push | Pop]) -> list[Bag]:
    """The bags in preorder. The root is the empty cache."""
    state = Configuration.start(order, size)
    bags, path = [Bag((), None)], [0]
    for action in run:
        state = state.after(action)
        if isinstance(action, Pop):
            path.pop()
        else:
            bags.append(Bag(tuple(each for each in state.cache if each is not None), path[-1]))
            path.append(len(bags) - 1)
    return bags
