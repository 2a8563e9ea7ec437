"""One layer of the Transformer decoder (Eq. 1 to 3, 12 and 13)."""

import torch.nn.functional as F
from torch import Tensor, nn

from fairseq_amr.nn.dropout import Dropout
from fairseq_amr.nn.linear import feed_forward, linear
from fairseq_amr.nn.memory import Memory


class Attention(nn.Module):
    """Eq. 1 and 2. The caller applies `key_value`, so that it can keep the result."""

    def __init__(self, dim: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query = linear(dim, dim, bias=False, gain=0.7)
        self.key_value = linear(dim, 2 * dim, bias=False)
        self.output = linear(dim, dim, bias=False, gain=0.7)

    def forward(self, inputs: Tensor, keys_values: Tensor, mask: Tensor | None) -> Tensor:
        """(batch, length, dim), (batch, others, 2 * dim) -> (batch, length, dim)

        `mask` is added to the scores, (batch, heads, length, others); None hides the future.
        """
        queries, keys, values = (
            part.unflatten(2, (self.heads, -1)).transpose(1, 2)  # (batch, heads, length, head dim)
            for part in (self.query(inputs), *keys_values.chunk(2, dim=2))
        )
        mixed = F.scaled_dot_product_attention(queries, keys, values, mask, is_causal=mask is None)
        return self.output(mixed.transpose(1, 2).flatten(2))


class DecoderLayer(nn.Module):
    def __init__(self, dim: int, heads: int, dropout: float) -> None:
        super().__init__()
        self.self_attention = Attention(dim, heads)
        self.graph_attention = Attention(dim, heads)
        self.feed_forward = feed_forward(dim, 4 * dim, dim, nn.ReLU(inplace=True))
        self.self_norm = nn.LayerNorm(dim)
        self.graph_norm = nn.LayerNorm(dim)
        self.final_norm = nn.LayerNorm(dim)
        self.dropout = Dropout(dropout)

    def forward(self, states: Tensor, memory: Memory, node_mask: Tensor) -> Tensor:
        """states: (rows, length, dim); node_mask: (graphs, heads, their words, nodes), added"""
        shape = states.shape
        # Padding is on the right, so hiding the future hides it too.
        read = self.self_attention(states, self.self_attention.key_value(states), None)
        states = memory.by_graph(self.self_norm(states + self.dropout(read)))

        nodes = memory.per_node(self.graph_attention.key_value)
        read = self.graph_attention(states, nodes, node_mask)
        states = self.graph_norm(states + self.dropout(read)).flatten(0, 1)
        return self.final_norm(states + self.feed_forward(states)).view(shape)
