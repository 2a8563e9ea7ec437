"""The word embeddings that encoder and decoder share (Eq. 4 and 11), and positions."""

import math

import torch
import torch.nn.functional as F
from torch import Tensor, nn


class WordEmbedding(nn.Module):
    """`e W_e + b_e`. Every copy slot has the embedding of `<unk>`."""

    def __init__(self, num_words: int, embed_dim: int, model_dim: int, unk: int) -> None:
        super().__init__()
        self.unk = unk
        self.table = nn.Parameter(torch.randn(num_words, embed_dim) * embed_dim**-0.5)
        self.projection = nn.Linear(embed_dim, model_dim)
        # The paper does not scale embeddings, so W_e starts by lifting them to unit variance.
        nn.init.orthogonal_(self.projection.weight, gain=math.sqrt(max(embed_dim, model_dim)))
        nn.init.zeros_(self.projection.bias)

    def forward(self, ids: Tensor) -> Tensor:
        """(...) -> (..., dim)"""
        known = ids.masked_fill(ids >= len(self.table), self.unk)
        return self.projection(F.embedding(known, self.table))

    def labels(self, pieces: Tensor, offsets: Tensor) -> Tensor:
        """(pieces,), (nodes,) -> (nodes, dim). A label of several pieces gets their mean."""
        return self.projection(F.embedding_bag(pieces, self.table, offsets, mode="mean"))

    @torch.no_grad()
    def start_from(self, ids: Tensor, vectors: Tensor) -> None:
        """Set rows to pretrained vectors, all scaled alike to the length of the other rows."""
        self.table[ids] = vectors / vectors.norm(dim=1).mean()


def sinusoids(start: int, length: int, like: Tensor) -> Tensor:
    """The positional encoding of Vaswani et al. (2017): (length, dim), as wide as `like`."""
    dim = like.size(-1)
    positions = torch.arange(start, start + length, device=like.device)
    frequencies = 10_000 ** (-torch.arange(0, dim, 2, device=like.device) / dim)
    angles = positions[:, None] * frequencies  # (length, dim / 2)
    return torch.stack([angles.sin(), angles.cos()], dim=-1).flatten(1)[:, :dim].to(like.dtype)
