"""Runs the transition system along rows of ids, and gives its configurations as tensors."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from fairseq_amr.nn.memory import Memory
from fairseq_amr.systems.cache_transition.generation import Choice, Walk
from fairseq_amr.systems.cache_transition.transitions import neighbours_of


class Configurations(NamedTuple):
    """After each push and its pops. The number of nodes, with padding, stands for no node."""

    concept: Tensor  # (rows, pushes) the one that was pushed
    slot: Tensor  # (rows, pushes) the one that it evicted
    stack_top: Tensor  # (rows, pushes)
    cache: Tensor  # (rows, pushes, slots)
    buffer: Tensor  # (rows, pushes, nodes), True for those still to push


class Runs:
    def __init__(self, memory: Memory, cache_size: int) -> None:
        self._cache_size = cache_size
        self._walks: list[Walk] = []
        for size, edges in zip(memory.present.sum(1).tolist(), memory.edges.tolist(), strict=True):
            neighbours = neighbours_of(size, (edge for edge in edges if edge[0] < size))
            self._walks += [Walk.start(neighbours, cache_size)] * memory.rows_per_graph
        self._buffer = memory.present.repeat_interleave(memory.rows_per_graph, dim=0)

    def reorder(self, rows: Tensor) -> None:
        self._walks = [self._walks[row] for row in rows.tolist()]
        self._buffer = self._buffer[rows]

    def advance(self, pushes: Tensor) -> Configurations:
        """pushes: (rows, pushes), each `node * slots + slot`, or below 0 to stay as it is"""
        nothing = self._buffer.size(1)
        numbers = []
        for row, choices in enumerate(pushes.tolist()):
            walk = self._walks[row]
            for choice in choices:
                if choice >= 0:
                    # A search with too few legal steps fills its beam with others, and drops them.
                    with suppress(ValueError):
                        walk = walk.after(Choice(*divmod(choice, self._cache_size)))
                stack = walk.settled.stack
                slot = walk.state.stack[-1][0] if walk.state.stack else 0
                top = stack[-1][1] if stack else None
                numbers += [walk.state.cache[-1], slot, top, *walk.settled.cache]
            self._walks[row] = walk
        filled = np.array([nothing if each is None else each for each in numbers])
        table = torch.from_numpy(filled).view(*pushes.shape, -1).to(pushes.device)
        concept = table[..., 0]
        pushed = concept[..., None] == torch.arange(nothing, device=pushes.device)
        buffer = self._buffer[:, None] & (pushed.cumsum(1) == 0)
        self._buffer = buffer[:, -1]
        return Configurations(concept, table[..., 1], table[..., 2], table[..., 3:], buffer)
