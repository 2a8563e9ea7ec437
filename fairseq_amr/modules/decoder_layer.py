"""One layer of the Transformer decoder (Eq. 1 to 3, 12 and 13)."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from fairseq_amr.modules.linear import feed_forward, linear
from fairseq_amr.modules.memory import Memory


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

        `mask` says what is visible, or is added to the scores: (batch, heads, length, others).
        """
        queries, keys, values = (
            part.unflatten(2, (self.heads, -1)).transpose(1, 2)  # (batch, heads, length, head dim)
            for part in (self.query(inputs), *keys_values.chunk(2, dim=2))
        )
        mixed = F.scaled_dot_product_attention(queries, keys, values, mask)
        return self.output(mixed.transpose(1, 2).flatten(2))


class DecoderLayer(nn.Module):
    def __init__(self, dim: int, heads: int, dropout: float) -> None:
        super().__init__()
        self.self_attention = Attention(dim, heads)
        self.graph_attention = Attention(dim, heads)
        self.feed_forward = feed_forward(dim, 4 * dim, dim, nn.ReLU())
        self.self_norm = nn.LayerNorm(dim)
        self.graph_norm = nn.LayerNorm(dim)
        self.final_norm = nn.LayerNorm(dim)
        self.dropout = nn.Dropout(dropout)

    def forward(
        self,
        states: Tensor,
        memory: Memory,
        past: Tensor | None,
        visible: Tensor | None,
        node_bias: Tensor | None,
    ) -> tuple[Tensor, Tensor]:
        """The new states, (rows, length, dim), and the next step's `past`, (rows, all, 2 * dim)."""
        seen = self.self_attention.key_value(states)
        if past is not None:
            seen = torch.cat([past, seen], dim=1)
        states = self.self_norm(states + self.dropout(self.self_attention(states, seen, visible)))

        nodes = memory.cached(self, lambda: self.graph_attention.key_value(memory.states))
        mask = memory.present[:, None, None]
        if node_bias is not None:
            mask = node_bias.masked_fill(~mask, -torch.inf)
        read = self.graph_attention(memory.by_graph(states), nodes, mask)
        states = self.graph_norm(states + self.dropout(read.view_as(states)))
        return self.final_norm(states + self.feed_forward(states)), seen
