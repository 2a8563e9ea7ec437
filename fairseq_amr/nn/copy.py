"""The output layer with its copy gate (Eq. 14 to 16)."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from fairseq_amr.nn.embedding import WordEmbedding
from fairseq_amr.nn.linear import linear
from fairseq_amr.nn.live_rows import LiveRows
from fairseq_amr.nn.memory import Memory
from fairseq_amr.nn.mixture import IMPOSSIBLE, Mixture, first_of_label


class TiedOutput(nn.Module):
    """Eq. 15 with the word embeddings as W_g."""

    def __init__(self, embedding: WordEmbedding, dim: int) -> None:
        super().__init__()
        num_words, embed_dim = embedding.table.shape
        self.embedding = embedding
        self.resize = nn.Identity() if embed_dim == dim else linear(dim, embed_dim, bias=False)
        self.bias = nn.Parameter(torch.zeros(num_words))

    def forward(self, states: Tensor) -> Tensor:
        return F.linear(self.resize(states), self.embedding.table, self.bias)


class CopyGenerator(nn.Module):
    def __init__(self, output: nn.Module, dim: int, *, project: bool) -> None:
        """`project` replaces the plain dot product of Eq. 16 by a learned, scaled one."""
        super().__init__()
        self.output = output
        self.gate = linear(dim, 1, gain=0.1)
        self.query = linear(dim, dim, bias=False) if project else nn.Identity()
        self.scale = dim**-0.5 if project else 1.0

    def forward(self, states: Tensor, memory: Memory, bias: Tensor | None = None) -> Mixture:
        """states: (graphs, length, dim); bias: (graphs, length, nodes), added to the copy scores"""
        return Mixture(
            logits=self.output(states).float(),
            copy=self._copy_scores(states, memory, bias).log_softmax(2),
            gate=self.gate(states).float().squeeze(2),
            copy_ids=memory.copy_ids,
            num_slots=memory.num_slots,
        )

    def next_scores(
        self, states: Tensor, memory: Memory, bias: Tensor | None, live: LiveRows
    ) -> Tensor:
        """Give the mixture's log-probabilities for a step of a search: (live rows, ids).

        It needs no gradient, so it can write in place and pass over the words just twice.
        """
        copy = self._copy_scores(states, memory, bias).softmax(2)  # (graphs, their rows, nodes)
        first = memory.cached(self, lambda: first_of_label(memory.copy_ids))[:, None]
        first, labels = first.expand_as(copy), memory.copy_ids[:, None].expand_as(copy)
        by_label = torch.zeros_like(copy).scatter_add_(2, first, copy).gather(2, first)
        states, labels, by_label = (live.take(e.flatten(0, 1)) for e in (states, labels, by_label))

        gate = self.gate(states).float()  # (live rows, 1)
        logits = self.output(states).float()
        scores = logits.new_empty(len(logits), logits.size(1) + memory.num_slots)
        words, slots = scores.split_with_sizes([logits.size(1), memory.num_slots], dim=1)
        torch.add(torch.log_softmax(logits, 1, out=logits), F.logsigmoid(gate), out=words)
        slots.fill_(-torch.inf)
        copied = by_label.log_().add_(F.logsigmoid(-gate))
        return scores.scatter_(1, labels, torch.logaddexp(scores.gather(1, labels), copied))

    def _copy_scores(self, states: Tensor, memory: Memory, bias: Tensor | None) -> Tensor:
        queries = self.query(states).float() * self.scale
        with torch.autocast(states.device.type, enabled=False):  # can pass the fp16 maximum
            scores = queries @ memory.states.float().transpose(1, 2)  # (graphs, length, nodes)
        if bias is not None:
            scores = scores + bias
        return scores.masked_fill(~memory.labelled[:, None], IMPOSSIBLE)
