"""The oracle of Gildea, Satta and Peng (2018): the run that builds a graph in a given order.

It pops as soon as the rightmost vertex has no neighbour left in the buffer. Otherwise it pushes,
and evicts the vertex whose next neighbour is furthest away, as an ideal memory cache would. If any
run with that cache size builds the graph, this one does. With a cache that is too small it still
ends, having missed some edges.

>>> triangle = [{1, 2}, {0, 2}, {0, 1}]
>>> least_cache_size(triangle, [0, 1, 2])
3
"""

from collections.abc import Iterator, Sequence
from itertools import count

from fairseq_amr.systems.cache_transition.transitions import Configuration, Neighbours, Pop, Push


def oracle(neighbours: Neighbours, order: Sequence[int], size: int) -> Iterator[Push | Pop]:
    rank = {vertex: index for index, vertex in enumerate(order)}
    state = Configuration.start(order, size)
    while not state.is_final:
        action = Pop() if state.is_spent(neighbours) else _push(state, neighbours, rank)
        yield action
        state = state.after(action)


def least_cache_size(neighbours: Neighbours, order: Sequence[int]) -> int:
    """One more than the graph's treewidth relative to this order."""
    num_edges = sum(map(len, neighbours)) // 2

    def links(size: int) -> int:
        run = oracle(neighbours, order, size)
        return sum(len(action.links) for action in run if isinstance(action, Push))

    return next(size for size in count(1) if links(size) == num_edges)


def _push(state: Configuration, neighbours: Neighbours, rank: dict[int, int]) -> Push:
    new = state.buffer[0]

    def next_use(slot: int) -> int:
        vertex = state.cache[slot]
        uses = () if vertex is None else (rank[other] for other in neighbours[vertex])
        return min((use for use in uses if use >= rank[new]), default=len(rank))

    slot = max(range(len(state.cache)), key=next_use)  # the leftmost of equals
    others = state.cache[:slot] + state.cache[slot + 1 :]
    return Push(slot, tuple(link for link, other in enumerate(others) if other in neighbours[new]))
