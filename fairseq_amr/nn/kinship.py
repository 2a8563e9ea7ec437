"""How any two nodes of a graph are related, in the tree in which it is written.

A layer of the Graph Transformer sees one edge further, so far nodes hear of each other late or
never. Attention over all nodes reaches them at once, if it is told where they stand. As in
Graformer (Schmitt et al. 2021), that is a bias for each kind of path: so many steps up to the
common ancestor, and so many down. Here the kind also says which node is written first, and whether
their branches are neighbours, which is what a list needs.
"""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

_MOST_STEPS = 4  # up or down; a longer path counts as one of this length
_TREE_KINDS = 4 * (_MOST_STEPS + 1) ** 2
KINDS = _TREE_KINDS + 2  # a re-entrant edge, from either end
_GAIN = 8.0  # Adam moves each number at one pace, too slow for a lone scalar


def kinship(depths: Tensor, edges: Tensor) -> Tensor:
    """Give the kind of path from each node to each: (graphs, nodes, nodes).

    Args:
        depths: (graphs, nodes) of the nodes in the order in which they are written.
        edges: (graphs, edges, 2) source and target; at padding, the number of nodes.
    """
    size = depths.size(1)
    places = torch.arange(size, device=depths.device)
    later = places > places[:, None]
    # The shallowest node on the way from one node to a later one is a child of their ancestor.
    parents = torch.where(later, depths[:, None] - 1, size)
    shared = parents.cummin(2).values
    climbs = shared < F.pad(shared, (1, -1), value=size)
    latest_climb, latest_branch = (
        (places * each).cummax(2).values for each in (climbs, parents == shared)
    )
    apart = later & (latest_branch > latest_climb)
    shared = torch.minimum(torch.minimum(shared, shared.mT), depths[..., None])
    up = (depths[..., None] - shared).clamp(0, _MOST_STEPS)
    kinds = 4 * (up * (_MOST_STEPS + 1) + up.mT) + 2 * later + (apart | apart.mT)

    joined = depths.new_zeros(len(depths), (size + 1) ** 2, dtype=torch.bool)
    joined.scatter_(1, edges[..., 0] * (size + 1) + edges[..., 1], True)
    further = joined.unflatten(1, (size + 1, -1))[:, :size, :size] & (up + up.mT > 1)
    return kinds.masked_fill(further, _TREE_KINDS).masked_fill(further.mT, _TREE_KINDS + 1)


class KinshipBias(nn.Module):
    """Some attention scores for each kind of path. They start at 0."""

    def __init__(self, scores: int) -> None:
        super().__init__()
        self.table = nn.Parameter(torch.zeros(KINDS, scores))

    def forward(self, kinds: Tensor) -> Tensor:
        """(graphs, nodes, nodes) -> (graphs, nodes, nodes, scores)"""
        return F.embedding(kinds, _GAIN * self.table)
