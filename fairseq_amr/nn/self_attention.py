"""The encoder of the original Transformer (Vaswani et al. 2017), from the decoder's blocks."""

import torch
from torch import Tensor, nn

from fairseq_amr.nn.decoder_layer import Attention
from fairseq_amr.nn.dropout import Dropout
from fairseq_amr.nn.embedding import sinusoids
from fairseq_amr.nn.linear import feed_forward
from fairseq_amr.nn.selection import Selection


class SelfAttentionLayer(nn.Module):
    def __init__(self, dim: int, heads: int, dropout: float) -> None:
        super().__init__()
        self.attention = Attention(dim, heads)
        self.feed_forward = feed_forward(dim, 4 * dim, dim, nn.ReLU(inplace=True))
        self.attention_norm = nn.LayerNorm(dim)
        self.final_norm = nn.LayerNorm(dim)
        self.dropout = Dropout(dropout)

    def forward(self, states: Tensor, mask: Tensor, real: Selection) -> Tensor:
        """states: (graphs, length, dim); mask: (graphs, 1, 1, length), added; real: not padding"""
        read = self.attention(states, self.attention.key_value(states), mask)
        tokens, read = real.take(states.flatten(0, 1)), real.take(read.flatten(0, 1))
        tokens = self.attention_norm(tokens + self.dropout(read))
        return real.restore(self.final_norm(tokens + self.feed_forward(tokens))).view_as(states)


class SelfAttentionStack(nn.Module):
    def __init__(self, dim: int, heads: int, layers: int, dropout: float) -> None:
        super().__init__()
        self.width = dim
        self.dropout = Dropout(dropout)
        self.layers = nn.ModuleList(SelfAttentionLayer(dim, heads, dropout) for _ in range(layers))

    def forward(self, inputs: Tensor, present: Tensor) -> Tensor:
        """(graphs, length, dim), (graphs, length) -> (graphs, length, width)"""
        states = self.dropout(inputs + sinusoids(0, inputs.size(1), like=inputs))
        mask = torch.zeros_like(present, dtype=states.dtype).masked_fill_(~present, -torch.inf)
        real = Selection.where(present.flatten())
        for layer in self.layers:
            states = layer(states, mask[:, None, None], real)
        return states
