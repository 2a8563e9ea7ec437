"""The cache transition system for generation (Jin's survey, section 3.3).

The graph is given, so no edges are built. Its concepts have no order, so a push names the concept
to take from the buffer as well as the slot to evict.

A pop is legal only once the rightmost concept has no neighbour left to wait for, and from then on
that concept only wastes a slot, so nothing else is. The oracle pops at just those points. Pops thus
follow from the pushes, each concept is pushed exactly once, and a run always ends.

>>> walk = Walk.start([{1}, {0, 2}, {1}], size=2).after(Choice(node=1, slot=0))
>>> walk = walk.after(Choice(node=2, slot=0))
>>> walk.state.cache, walk.pops, walk.settled.cache, walk.settled.buffer
((1, 2), 1, (None, 1), (0,))
"""

from collections.abc import Sequence
from typing import NamedTuple

from fairseq_amr.systems.cache_transition.oracle import oracle
from fairseq_amr.systems.cache_transition.transitions import Configuration, Neighbours, Pop, Push


class Choice(NamedTuple):
    node: int
    slot: int


class Walk(NamedTuple):
    neighbours: Neighbours
    state: Configuration  # after the last push, while its phrase is said
    settled: Configuration  # after the pops that follow, where the next push is chosen

    @classmethod
    def start(cls, neighbours: Neighbours, size: int) -> "Walk":
        state = Configuration.start(range(len(neighbours)), size)
        return cls(neighbours, state, state)

    @property
    def pops(self) -> int:
        return len(self.state.stack) - len(self.settled.stack)

    def after(self, choice: Choice) -> "Walk":
        """Raises ValueError for a concept that is not in the buffer."""
        position = self.settled.buffer.index(choice.node)
        settled = state = self.settled.after(Push(choice.slot, position=position))
        while settled.is_spent(self.neighbours):
            settled = settled.after(Pop())
        return Walk(self.neighbours, state, settled)


def oracle_choices(neighbours: Neighbours, order: Sequence[int], size: int) -> list[Choice]:
    slots = [action.slot for action in oracle(neighbours, order, size) if isinstance(action, Push)]
    return [Choice(*pair) for pair in zip(order, slots, strict=True)]
