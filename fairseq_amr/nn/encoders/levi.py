"""Neighbourhoods in a Levi graph, where each role is a vertex between its source and its target.

Its arcs need no labels, so a network needs only three sets of weights: for what a vertex hears from
its parents, from its children, and from itself.
"""

from typing import NamedTuple

import torch
from torch import Tensor


class Arcs(NamedTuple):
    """
    >>> arcs = Arcs(sources=torch.tensor([0, 0]), targets=torch.tensor([1, 2]))
    >>> arcs.heard(torch.tensor([[5], [6], [7]])).tolist()
    [[0, 13, 5], [5, 0, 6], [5, 0, 7]]
    """

    sources: Tensor  # (arcs,)
    targets: Tensor  # (arcs,)

    def heard(self, states: Tensor) -> Tensor:
        """The sums over parents, children and itself: (vertices, dim) -> (vertices, 3 * dim)."""
        parents, children = (
            torch.zeros_like(states).index_add_(0, near, states.index_select(0, far))
            for far, near in ((self.sources, self.targets), (self.targets, self.sources))
        )
        return torch.cat([parents, children, states], dim=1)
