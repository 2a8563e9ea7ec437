"""The graph convolution of Damonte and Cohen (2019), over the tokens of a linearisation.

    u_i = ReLU(Σ_j W_direction(j, i) h_j + b), over the neighbours j of i, and i itself
    t_i = sigmoid(W_t h_i + b_t)
    h_i ← t_i u_i + (1 - t_i) h_i

Roles are tokens too, so the tokens form a Levi graph. In the *tree* variant each mention of a node
is a vertex of its own. In the *graph* variant they are one vertex, whose state they all get.
"""

import torch
from torch import Tensor, nn

from fairseq_amr.nn.dropout import Dropout
from fairseq_amr.nn.encoders.levi import Arcs
from fairseq_amr.nn.linear import linear


class GraphConvolution(nn.Module):
    def __init__(self, dim: int, layers: int, dropout: float, *, reentrancies: bool) -> None:
        super().__init__()
        self.reentrancies = reentrancies
        self.dropout = Dropout(dropout)
        self.updates = nn.ModuleList(linear(3 * dim, dim) for _ in range(layers))
        self.highways = nn.ModuleList(linear(dim, dim, gain=0.5) for _ in range(layers))

    def forward(self, states: Tensor, parents: Tensor, merged: Tensor) -> Tensor:
        """states: (tokens, dim); parents: (tokens,), -1 for none; merged: their first mentions"""
        children = (parents >= 0).nonzero()[:, 0]
        arcs = Arcs(parents[children], merged[children] if self.reentrancies else children)
        for update, highway in zip(self.updates, self.highways, strict=True):
            updated = update(arcs.heard(self.dropout(states))).relu()
            states = torch.lerp(states, updated, highway(states).sigmoid())
        return states.index_select(0, merged) if self.reentrancies else states
