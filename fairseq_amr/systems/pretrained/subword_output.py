"""The distribution over a pretrained model's subwords, and a cheaper one to train with.

T5-small's output layer costs nearly as much as its whole decoder, and most of its 32,128 subwords
never occur in a corpus. Training can score just those that do, and a sample of the others, each of
which counts for all that were skipped.
"""

import math
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from fairseq_amr.nn.int8 import Rounded
from fairseq_amr.nn.mixture import IMPOSSIBLE, Likelihood, picked_log_softmax

_ONE_IN = 24


class SubwordOutput(nn.Module):
    bias: Tensor | None
    shortlist: Tensor | None  # (subwords,) True for those that training always scores

    def __init__(self, table: nn.Embedding, bias: Tensor | None, scale: float) -> None:
        super().__init__()
        self.table = table
        self.scale = scale
        self.register_buffer("bias", bias, persistent=False)
        self.register_buffer("shortlist", None, persistent=False)
        self.rounded: Rounded | None = None

    def round(self) -> None:
        """Multiply in 8 bits from now on."""
        # What all rows have in common would take up bits, and makes no difference to a softmax.
        weight = self.table.weight.detach()
        self.rounded = Rounded(weight - weight.mean(0), self.bias, spiky=True)

    def forward(self, states: Tensor, source: Tensor) -> "SubwordSoftmax":
        return SubwordSoftmax(self, states * self.scale, source)


class SubwordSoftmax(NamedTuple):
    output: SubwordOutput
    states: Tensor  # (graphs, length, dim)
    source: Tensor  # the encoder's ids

    def logits(self) -> Tensor:
        if self.output.rounded:
            return self.output.rounded(self.states)
        return F.linear(self.states, self.output.table.weight, self.output.bias)

    def log_probabilities(self) -> Tensor:
        return self.logits().float().log_softmax(2)

    def likelihood(self, target: Tensor) -> Likelihood:
        if self.output.training and self.output.shortlist is not None:
            logits, target = self._shortlisted(self.output.shortlist, target)
        else:
            logits = self.logits()
        picked, mean = picked_log_softmax(logits.float(), target[..., None])
        return Likelihood(picked[..., 0], torch.full_like(mean, IMPOSSIBLE), mean)

    def _shortlisted(self, shortlist: Tensor, target: Tensor) -> tuple[Tensor, Tensor]:
        """The logits of some subwords, and the target's places among them."""
        certain = shortlist.index_fill(
            0, torch.cat([target.flatten(), self.source.flatten()]), True
        )
        drawn = torch.rand(len(certain), device=certain.device) < 1 / _ONE_IN
        ids = (certain | drawn).nonzero()[:, 0]
        bias = (~certain[ids]).to(self.states.dtype) * math.log(_ONE_IN)
        if self.output.bias is not None:
            bias = bias + self.output.bias[ids]
        logits = F.linear(self.states, self.output.table(ids), bias)
        return logits, torch.searchsorted(ids, target)
