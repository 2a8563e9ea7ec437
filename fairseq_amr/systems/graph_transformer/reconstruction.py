"""An auxiliary loss: rebuild the graph's edges from the decoder's states (after Song et al. 2020).

A node stands for the mean state of the words that are its label. One that no word says, such as the
`person` above a name, takes the mean of the nodes below it. For each edge between two such nodes,
a biaffine scorer has to find the source from the target, and a classifier the role. The decoder is
thus paid for knowing who did what to whom. Generation never uses any of this.
"""

from collections.abc import Mapping
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from fairseq_amr.nn.linear import linear
from fairseq_amr.nn.mixture import IMPOSSIBLE

_SILENT_LEVELS = 2  # person, name


class GraphReconstruction(nn.Module):
    def __init__(self, dim: int, num_roles: int, pad: int) -> None:
        super().__init__()
        self.pad = pad
        self.as_source, self.as_target = linear(dim, dim), linear(dim, dim)
        self.role = nn.Sequential(linear(2 * dim, dim), nn.GELU(), linear(dim, num_roles))

    def forward(self, states: Tensor, words: Tensor, graphs: Mapping[str, Any]) -> Tensor:
        """The summed loss. states: (graphs, length, dim), of the input `words`, (graphs, length)"""
        labels, edges = graphs["copy_ids"], graphs["edges"]
        real = edges[..., 0] < labels.size(1)  # (graphs, edges)
        graph, (source, target) = real.nonzero()[:, 0], edges[real].T  # in the order of `roles`
        named = (labels[:, :, None] == words[:, None]) & (labels != self.pad)[..., None]
        nodes, known = _means(named, states)  # (graphs, nodes, dim), (graphs, nodes)
        below = named.new_zeros(*labels.shape, labels.size(1))
        below[graph, source, target] = True
        for _ in range(_SILENT_LEVELS):
            inherited, heir = _means(below & known[:, None], nodes)
            nodes, known = torch.where(known[..., None], nodes, inherited), known | heir

        scores = self.as_target(nodes) @ self.as_source(nodes).mT * nodes.size(2) ** -0.5
        scores = scores.float().masked_fill(~known[:, None], IMPOSSIBLE)  # (graphs, target, source)
        roles = self.role(torch.cat([nodes[graph, source], nodes[graph, target]], dim=1)).float()
        losses = F.cross_entropy(scores[graph, target], source, reduction="none")
        losses = losses + F.cross_entropy(roles, graphs["roles"], reduction="none")
        return losses[known[graph, source] & known[graph, target]].sum()


def _means(members: Tensor, states: Tensor) -> tuple[Tensor, Tensor]:
    """members: (graphs, nodes, n); states: (graphs, n, dim). Also says which nodes have any."""
    weights = members / members.sum(2, keepdim=True).clamp_min(1)
    return weights.to(states.dtype) @ states, members.any(2)
