"""What an encoder hands to a decoder.

Beam search asks for each graph once a hypothesis, and reorders them at every step. The hypotheses
of a graph stay side by side, so the memory holds each graph once and the decoder folds its rows
into the query axis. Nothing is copied until a graph finishes.

The axis "nodes" may also hold states of roles and brackets, which are attended to but never copied.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import torch
from torch import Tensor, nn

from fairseq_amr.nn.selection import Selection


@dataclass(frozen=True)
class Memory:
    states: Tensor  # (graphs, nodes, dim)
    present: Tensor  # (graphs, nodes), False at padding
    copy_ids: Tensor  # (graphs, nodes)
    edges: Tensor  # (graphs, edges, 2) source and target; at padding, the number of nodes
    num_slots: int
    labels: Tensor | None = None  # (graphs, nodes) which states are of labels; None if all are
    kinship: Any = None  # (graphs, nodes, nodes), if the model has a use for it
    rows_per_graph: int = 1
    cache: dict[nn.Module, Tensor] = field(default_factory=dict)

    @classmethod
    def of_packed(cls, nodes: Tensor, graphs: Mapping[str, Any], pad: int) -> "Memory":
        """nodes: (nodes, dim), the states of a `GraphBatch`'s nodes"""
        present = graphs["copy_ids"] != pad
        states = nodes.new_zeros(*present.shape, nodes.size(1)).index_put_((present,), nodes)
        return cls(states, present, graphs["copy_ids"], graphs["edges"], graphs["num_slots"])

    @classmethod
    def of_tokens(
        cls, states: Tensor, present: Tensor, copy_ids: Tensor, graphs: Mapping[str, Any], pad: int
    ) -> "Memory":
        """`copy_ids` is `pad` for a role or a bracket. Such a memory has no edges."""
        no_edges = graphs["edges"][:, :0]
        return cls(states, present, copy_ids, no_edges, graphs["num_slots"], copy_ids != pad)

    @property
    def labelled(self) -> Tensor:
        """(graphs, nodes), True for what can be copied."""
        return self.present if self.labels is None else self.labels

    def cached(self, owner: nn.Module, compute: Callable[[], Tensor]) -> Tensor:
        """A module's own tensor, (graphs, ...), computed once for all steps of a search."""
        if owner not in self.cache:
            self.cache[owner] = compute()
        return self.cache[owner]

    def by_graph(self, tensor: Tensor) -> Tensor:
        """(rows, length, ...) -> (graphs, rows_per_graph * length, ...)"""
        return tensor.reshape(len(self.states), -1, *tensor.shape[2:])

    def per_node(self, module: nn.Module) -> Tensor:
        """The module applied to the states, but not to their padding: (graphs, nodes, ...)."""
        real = Selection.where(self.present.flatten())
        outputs = real.restore(module(real.take(self.states.flatten(0, 1))))
        return outputs.unflatten(0, self.present.shape)

    def reordered(self, rows: Tensor) -> "Memory":
        graphs, rows_per_graph = regroup(rows, len(self.states), self.rows_per_graph)
        if graphs is None:
            return replace(self, rows_per_graph=rows_per_graph)
        return replace(
            self,
            states=self.states.index_select(0, graphs),
            present=self.present[graphs],
            copy_ids=self.copy_ids[graphs],
            edges=self.edges[graphs],
            labels=None if self.labels is None else self.labels[graphs],
            kinship=None if self.kinship is None else self.kinship[graphs],
            rows_per_graph=rows_per_graph,
            cache={owner: value.index_select(0, graphs) for owner, value in self.cache.items()},
        )


def regroup(rows: Tensor, num_graphs: int, rows_per_graph: int) -> tuple[Tensor | None, int]:
    """The graphs behind a new order of rows, or None if they are the same, and their rows each.

    >>> regroup(torch.tensor([1, 1, 5, 4]), num_graphs=3, rows_per_graph=2)
    (tensor([0, 2]), 2)
    """
    owners = rows.cpu() // rows_per_graph
    graphs, counts = owners.unique_consecutive(return_counts=True)
    if counts.min() != counts.max():
        graphs = owners
    same = torch.equal(graphs, torch.arange(num_graphs))
    return None if same else graphs.to(rows.device), len(rows) // len(graphs)
