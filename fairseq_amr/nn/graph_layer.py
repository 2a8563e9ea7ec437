"""One layer of the graph encoder (Eq. 5 to 9).

Each node has a head state, for when it is the source of an edge, and a tail state, for when it is
the target. An edge is represented by its source's head, its role and its target's tail. A node
attends to its outgoing and to its incoming edges separately, a gate blends the two messages, and a
feed-forward block updates both states.

All graphs of a batch are one list of nodes and one list of edges, so there is no padding and the
cost grows with the number of edges. Nearly half of an AMR's nodes are leaves, and most have one
parent. A node with no edge in a direction needs no message, and one with a single edge gives it the
weight 1 whatever its query and key, so none of those is computed.

The ablations of section 5.5.2 keep one state a node, and then also one attention with no gate.
"""

from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from fairseq_amr.nn.dropout import Dropout
from fairseq_amr.nn.linear import feed_forward, linear
from fairseq_amr.nn.selection import Selection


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


class Incidence:
    """Which node attends to each edge, in one direction. It is the same in all layers."""

    def __init__(self, owners: Tensor, num_nodes: int) -> None:
        degrees = owners.new_zeros(num_nodes).index_add_(0, owners, torch.ones_like(owners))
        self.linked = Selection.where(degrees > 0)  # nodes
        self.choosers = Selection.where(degrees > 1)  # nodes
        self.choices = Selection.where(degrees[owners] > 1)  # the choosers' edges
        self.owners = self.linked.renumber(owners)  # (edges,) among the linked
        self.choice_owners = self.choosers.renumber(self.choices.take(owners))  # among choosers


class Edges(NamedTuple):
    source: Incidence
    roles: Tensor  # (edges,)
    target: Incidence
    either: Incidence | None = None  # of each edge twice: by its source, then by its target


class EdgeAttention(nn.Module):
    """Eq. 7, for one direction. A node with no edge in that direction gets a zero message."""

    def __init__(self, dim: int, heads: int, dropout: float) -> None:
        super().__init__()
        self.heads = heads
        self.query = linear(dim, dim, bias=False, gain=0.7)
        self.key_value = linear(dim, 2 * dim, bias=False)
        self.output = linear(dim, dim, bias=False)
        self.dropout = Dropout(dropout)

    def forward(self, states: Tensor, triples: Tensor, edges: Incidence) -> Tensor:
        """(nodes, dim), (edges, dim) -> (nodes, dim)"""
        split = (self.heads, states.size(1) // self.heads)
        to_key, to_value = self.key_value.weight.chunk(2)
        queries = self.query(edges.choosers.take(states))
        keys = F.linear(edges.choices.take(triples), to_key)
        products = queries.index_select(0, edges.choice_owners).float() * keys.float()
        scores = products.unflatten(1, split).sum(2) * split[1] ** -0.5  # (choices, heads)
        weights = segment_softmax(scores, edges.choice_owners, len(queries))
        weights = edges.choices.restore(weights, others=1)  # (edges, heads)

        values = F.linear(triples, to_value).unflatten(1, split)
        messages = (weights.to(values.dtype)[..., None] * values).flatten(1)  # (edges, dim)
        sums = messages.new_zeros(edges.linked.size, states.size(1))
        sums.index_add_(0, edges.owners, messages)
        return edges.linked.restore(self.dropout(self.output(sums)))


class GraphLayer(nn.Module):
    def __init__(
        self,
        dim: int,
        heads: int,
        dropout: float,
        *,
        scale_gate: bool,
        single: bool = False,
        inseparate: bool = False,
    ) -> None:
        """`scale_gate` divides the logit of Eq. 8 by the root of its number of inputs.

        W_s could absorb the factor, but it changes how Adam moves the gate. At a high learning rate
        the plain logit grows into the hundreds, and a layer then hears only one direction.

        With `single`, head and tail are the same. With `inseparate`, `edges.either` must be given.
        """
        super().__init__()
        self.gate_scale = (2 * dim) ** -0.5 if scale_gate else 1.0
        self.triple = linear(3 * dim, dim)
        if inseparate:
            self.attention = EdgeAttention(dim, heads, dropout)
        else:
            self.outgoing = EdgeAttention(dim, heads, dropout)
            self.incoming = EdgeAttention(dim, heads, dropout)
            self.fusion = linear(2 * dim, 1)
        self.feed_forward = feed_forward(dim, 4 * dim, dim if single else 2 * dim, nn.GELU())
        self.head_norm = nn.LayerNorm(dim)
        self.tail_norm = None if single else nn.LayerNorm(dim)

    def forward(
        self, head: Tensor, tail: Tensor, roles: Tensor, edges: Edges
    ) -> tuple[Tensor, Tensor]:
        """head, tail: (nodes, dim); roles: (roles, dim)"""
        # Eq. 5, with each of its three parts projected once, before it is spread over the edges.
        of_head, of_role, of_tail = self.triple.weight.chunk(3, dim=1)
        triples = F.linear(roles, of_role, self.triple.bias).index_select(0, edges.roles)
        for states, weight, end in ((head, of_head, edges.source), (tail, of_tail, edges.target)):
            triples += F.linear(end.linked.take(states), weight).index_select(0, end.owners)

        update = self.feed_forward(self._message(head, tail, triples, edges))  # Eq. 9
        if self.tail_norm is None:
            head = self.head_norm(head + update)
            return head, head
        head_update, tail_update = update.chunk(2, dim=1)
        return self.head_norm(head + head_update), self.tail_norm(tail + tail_update)

    def _message(self, head: Tensor, tail: Tensor, triples: Tensor, edges: Edges) -> Tensor:
        if edges.either is not None:
            return self.attention(head, triples.repeat(2, 1), edges.either)
        outgoing = self.outgoing(head, triples, edges.source)
        incoming = self.incoming(tail, triples, edges.target)
        gate = self.fusion(torch.cat([outgoing, incoming], dim=1))  # Eq. 8: (nodes, 1)
        return torch.lerp(incoming, outgoing, (self.gate_scale * gate).sigmoid())
