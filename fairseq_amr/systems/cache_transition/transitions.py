"""A stack, a cache of fixed size and a buffer, which together build a graph.

`Push(slot, links)` moves the vertex in a slot of the cache to the stack, brings the buffer's next
vertex in at the cache's right end, and links it to other slots. `Pop()` drops the rightmost vertex
for good, and puts the top of the stack back where it was. Slots count from 0, where the papers
count from 1, and an empty slot (their `$`) is None.

>>> state = Configuration.start([0, 1], size=2).after(Push(0)).after(Push(0, links=(0,)))
>>> state.cache, state.stack, sorted(state.edges)
((0, 1), ((0, None), (0, None)), [(0, 1)])
>>> state.after(Pop()).cache
(None, 0)
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from fairseq_amr.graph.graph import Graph

Neighbours = Sequence[frozenset[int]]  # of each vertex; direction plays no part


def neighbours_of(num_vertices: int, edges: Iterable[tuple[int, int]]) -> Neighbours:
    """A loop is left out, since it needs no second slot."""
    found: list[set[int]] = [set() for _ in range(num_vertices)]
    for one, other in edges:
        if one != other:
            found[one].add(other)
            found[other].add(one)
    return [frozenset(each) for each in found]


def neighbours_in(graph: Graph) -> Neighbours:
    return neighbours_of(len(graph.nodes), ((edge.source, edge.target) for edge in graph.edges))


@dataclass(frozen=True)
class Push:
    slot: int
    links: tuple[int, ...] = ()  # slots of the cache as it is afterwards
    position: int = 0  # in the buffer; a parser always takes the first


@dataclass(frozen=True)
class Pop:
    pass


class Configuration(NamedTuple):
    stack: tuple[tuple[int, int | None], ...]  # a slot, and what was in it
    cache: tuple[int | None, ...]
    buffer: tuple[int, ...]
    edges: frozenset[tuple[int, int]]  # the earlier vertex first

    @classmethod
    def start(cls, order: Iterable[int], size: int) -> "Configuration":
        return cls((), (None,) * size, tuple(order), frozenset())

    @property
    def is_final(self) -> bool:
        return not self.stack and not self.buffer

    def after(self, action: Push | Pop) -> "Configuration":
        """Raises ValueError for an action that cannot be taken."""
        stack, cache, buffer, edges = self
        if isinstance(action, Pop):
            if not stack:
                raise ValueError("cannot pop: the stack is empty")
            slot, vertex = stack[-1]
            return Configuration(
                stack[:-1], (*cache[:slot], vertex, *cache[slot:-1]), buffer, edges
            )

        slot, position = action.slot, action.position
        if not (0 <= slot < len(cache) and 0 <= position < len(buffer)):
            raise ValueError(f"cannot {action}: there is no such slot or place in the buffer")
        new, others = buffer[position], (*cache[:slot], *cache[slot + 1 :])
        for link in action.links:
            if not 0 <= link < len(others) or (other := others[link]) is None:
                raise ValueError(f"cannot {action}: slot {link} holds no other vertex")
            edges |= {(other, new)}
        rest = buffer[:position] + buffer[position + 1 :]
        return Configuration((*stack, (slot, cache[slot])), (*others, new), rest, edges)

    def is_spent(self, neighbours: Neighbours) -> bool:
        """Whether the rightmost vertex has no neighbour left in the buffer, and can be popped."""
        vertex = self.cache[-1]
        return vertex is not None and neighbours[vertex].isdisjoint(self.buffer)
