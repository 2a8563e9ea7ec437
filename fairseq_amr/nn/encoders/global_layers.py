"""Layers in which every node attends to every other, knowing how they are related."""

from dataclasses import replace

import torch
from torch import nn

from fairseq_amr.nn.kinship import KinshipBias
from fairseq_amr.nn.memory import Memory
from fairseq_amr.nn.selection import Selection
from fairseq_amr.nn.self_attention import SelfAttentionLayer


class GlobalLayers(nn.Module):
    def __init__(self, dim: int, heads: int, layers: int, dropout: float, gain: float) -> None:
        """`gain` scales the states that come out."""
        super().__init__()
        self.heads, self.gain = heads, gain
        self.bias = KinshipBias(layers * heads)
        self.layers = nn.ModuleList(SelfAttentionLayer(dim, heads, dropout) for _ in range(layers))

    def forward(self, memory: Memory) -> Memory:
        biases = self.bias(memory.kinship).permute(0, 3, 1, 2)  # (graphs, scores, nodes, nodes)
        biases = biases.masked_fill(~memory.present[:, None, None], -torch.inf)
        states, real = memory.states, Selection.where(memory.present.flatten())
        for layer, bias in zip(self.layers, biases.split(self.heads, dim=1), strict=True):
            states = layer(states, bias.contiguous(), real)
        return replace(memory, states=self.gain * states * memory.present[..., None])
