"""Small trainable layers inside a frozen model.

A plain adapter is a bottleneck beside the residual stream (Houlsby et al. 2019). A graph adapter
also pools the bottleneck's states by node, passes messages along the graph's edges, and hands each
node's result back to its tokens. That is the idea of Ribeiro, Zhang and Gurevych (2021), with the
Graph Transformer's layer in the place of their graph convolution.
"""

from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from fairseq_amr.nn.graph_layer import Edges, GraphLayer
from fairseq_amr.nn.linear import linear

GRAPH_HEADS = 4


class Structure(NamedTuple):
    """The graphs behind a batch of sequences. The last node takes the tokens that have none."""

    owners: Tensor  # (batch * length,) each token's node
    sizes: Tensor  # (nodes, 1) how many tokens each has, at least 1
    roles: Tensor  # (roles, graph dim)
    edges: Edges


class Messages(nn.Module):
    def __init__(self, dim: int, graph_dim: int, dropout: float) -> None:
        super().__init__()
        self.into_nodes = nn.Sequential(linear(dim, graph_dim), nn.LayerNorm(graph_dim))
        self.layer = GraphLayer(graph_dim, GRAPH_HEADS, dropout, scale_gate=True)
        self.into_tokens = linear(2 * graph_dim, dim, bias=False, gain=0.5)

    def forward(self, tokens: Tensor, graphs: Structure) -> Tensor:
        """(batch, length, dim) -> the same"""
        sums = tokens.new_zeros(len(graphs.sizes), tokens.size(2))
        nodes = self.into_nodes(
            sums.index_add(0, graphs.owners, tokens.flatten(0, 1)) / graphs.sizes
        )
        states = torch.cat(self.layer(nodes, nodes, graphs.roles, graphs.edges), dim=1)
        # The last node mixes all graphs' padding, so it must say nothing.
        results = F.pad(self.into_tokens(states[:-1]), (0, 0, 0, 1))
        return results.index_select(0, graphs.owners).view_as(tokens)


class Adapter(nn.Module):
    """It starts as the identity, and works in units of each state's root mean square.

    T5's states grow into the hundreds, which a change of the usual size would take long to move.
    """

    def __init__(self, dim: int, inner: int, messages: Messages | None = None) -> None:
        super().__init__()
        self.down = linear(dim, inner, bias=False)
        self.bias = nn.Parameter(torch.zeros(inner))
        self.messages = messages
        self.up = linear(inner, dim, bias=False, gain=0)

    def forward(self, states: Tensor, graphs: Structure | None = None) -> Tensor:
        unit = torch.linalg.vector_norm(states, dim=2, keepdim=True) * states.size(2) ** -0.5 + 1e-6
        hidden = self.down((states / unit).to(self.bias.dtype)) + self.bias
        if self.messages is not None:
            hidden = hidden + self.messages(hidden, graphs)
        return torch.addcmul(states, self.up(F.gelu(hidden)), unit)
