"""One layer of the graph encoder (Eq. 5 to 9).

Each node has a head state, for when it is the source of an edge, and a tail state, for when it is
the target. An edge is represented by its source's head, its role and its target's tail. A node
attends to its outgoing and to its incoming edges separately, a gate blends the two messages, and a
feed-forward block updates both states.

All graphs of a batch are one list of nodes and one list of edges, so there is no padding and the
cost grows with the number of edges.
"""

import torch
from torch import Tensor, nn

from fairseq_amr.modules.linear import feed_forward, linear


def segment_softmax(scores: Tensor, owners: Tensor, num_nodes: int) -> Tensor:
    """Softmax over the edges of each node: (edges, heads), (edges,) -> (edges, heads).

    >>> segment_softmax(torch.zeros(3, 1), torch.tensor([0, 2, 0]), 3).flatten().tolist()
    [0.5, 1.0, 0.5]
    """
    per_node = scores.new_zeros(num_nodes, scores.size(1))
    index = owners[:, None].expand_as(scores)
    highest = per_node.scatter_reduce(0, index, scores.detach(), "amax", include_self=False)
    weights = (scores - highest.index_select(0, owners)).exp()
    return weights / per_node.index_add(0, owners, weights).index_select(0, owners)


class EdgeAttention(nn.Module):
    """Eq. 7, for one direction. A node with no edge in that direction gets a zero message."""

    def __init__(self, dim: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query = linear(dim, dim, bias=False, gain=0.7)
        self.key_value = linear(dim, 2 * dim, bias=False)
        self.output = linear(dim, dim, bias=False)

    def forward(self, states: Tensor, triples: Tensor, owners: Tensor) -> Tensor:
        """(nodes, dim), (edges, dim), (edges,) the node that attends to each -> (nodes, dim)"""
        split = (self.heads, states.size(1) // self.heads)
        queries = self.query(states).index_select(0, owners).unflatten(1, split)
        keys, values = self.key_value(triples).unflatten(1, (2, *split)).unbind(1)
        scores = (queries.float() * keys.float()).sum(-1) * split[1] ** -0.5  # (edges, heads)
        weights = segment_softmax(scores, owners, len(states)).to(values.dtype)
        messages = (weights[..., None] * values).flatten(1)  # (edges, dim)
        return self.output(messages.new_zeros(states.shape).index_add_(0, owners, messages))


class GraphLayer(nn.Module):
    def __init__(self, dim: int, heads: int, dropout: float) -> None:
        super().__init__()
        self.triple = linear(3 * dim, dim)
        self.outgoing = EdgeAttention(dim, heads)
        self.incoming = EdgeAttention(dim, heads)
        self.fusion = linear(2 * dim, 1)
        self.feed_forward = feed_forward(dim, 4 * dim, 2 * dim, nn.GELU())
        self.head_norm = nn.LayerNorm(dim)
        self.tail_norm = nn.LayerNorm(dim)
        self.dropout = nn.Dropout(dropout)

    def forward(
        self, head: Tensor, tail: Tensor, sources: Tensor, roles: Tensor, targets: Tensor
    ) -> tuple[Tensor, Tensor]:
        """head, tail: (nodes, dim); sources, targets: (edges,); roles: (edges, dim)"""
        ends = [head.index_select(0, sources), roles, tail.index_select(0, targets)]
        triples = self.triple(torch.cat(ends, dim=1))  # Eq. 5: (edges, dim)
        outgoing = self.dropout(self.outgoing(head, triples, sources))
        incoming = self.dropout(self.incoming(tail, triples, targets))
        gate = self.fusion(torch.cat([outgoing, incoming], dim=1)).sigmoid()  # Eq. 8: (nodes, 1)
        fused = torch.lerp(incoming, outgoing, gate)
        head_update, tail_update = self.feed_forward(fused).chunk(2, dim=1)  # Eq. 9
        return self.head_norm(head + head_update), self.tail_norm(tail + tail_update)
