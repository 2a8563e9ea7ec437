"""What an encoder hands to a decoder.

Beam search asks for each graph once a hypothesis, and reorders them at every step. The hypotheses
of a graph stay side by side, so the memory holds each graph once and the decoder folds its rows
into the query axis. Nothing is copied until a graph finishes.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import torch
from torch import Tensor, nn


@dataclass(frozen=True)
class Memory:
    states: Tensor  # (graphs, nodes, dim)
    present: Tensor  # (graphs, nodes), False at padding
    copy_ids: Tensor  # (graphs, nodes)
    num_slots: int
    rows_per_graph: int = 1
    cache: dict[nn.Module, Tensor] = field(default_factory=dict)

    def cached(self, owner: nn.Module, compute: Callable[[], Tensor]) -> Tensor:
        """A module's own tensor, (graphs, ...), computed once for all steps of a search."""
        if owner not in self.cache:
            self.cache[owner] = compute()
        return self.cache[owner]

    def by_graph(self, tensor: Tensor) -> Tensor:
        """(rows, length, ...) -> (graphs, rows_per_graph * length, ...)"""
        return tensor.reshape(len(self.states), -1, *tensor.shape[2:])

    def reordered(self, rows: Tensor) -> "Memory":
        owners = rows // self.rows_per_graph
        graphs, counts = owners.unique_consecutive(return_counts=True)
        if counts.min() != counts.max():
            graphs = owners
        memory = replace(self, rows_per_graph=len(rows) // len(graphs))
        if torch.equal(graphs, torch.arange(len(self.states), device=rows.device)):
            return memory
        return replace(
            memory,
            states=self.states[graphs],
            present=self.present[graphs],
            copy_ids=self.copy_ids[graphs],
            cache={owner: value[graphs] for owner, value in self.cache.items()},
        )
