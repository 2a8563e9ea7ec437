"""The distribution over the next word for a model with no copy gate.

Such a model learns every rare word as `<unk>`, which no search may say. Konstas et al. (2017) put
the most attended label in its place. Here that is a *stand-in*: a copy slot that is offered to the
search at the probability of `<unk>`, and that the decoder then reads as `<unk>`.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from fairseq_amr.nn.live_rows import LiveRows
from fairseq_amr.nn.memory import Memory
from fairseq_amr.nn.mixture import IMPOSSIBLE, Likelihood, picked_log_softmax


class Generated(NamedTuple):
    logits: Tensor  # (graphs, length, words)
    num_slots: int
    unk: int
    stand_ins: Tensor | None = None  # (graphs, length) ids; one that is no slot is not offered

    def likelihood(self, target: Tensor) -> Likelihood:
        """`target` holds no copy slots."""
        picked, mean = picked_log_softmax(self.logits, target[..., None])
        return Likelihood(picked[..., 0], torch.full_like(mean, IMPOSSIBLE), mean)

    def log_probabilities(self) -> Tensor:
        """(graphs, length, words + slots). The words alone sum to 1."""
        words = self.logits.log_softmax(2)
        slots = words.new_full((*words.shape[:2], self.num_slots), -torch.inf)
        if self.stand_ins is not None:
            ids = words.size(2) + torch.arange(self.num_slots, device=words.device)
            slots = torch.where(self.stand_ins[..., None] == ids, words[..., self.unk, None], slots)
        return torch.cat([words, slots], dim=2)


class PlainGenerator(nn.Module):
    """Eq. 15 of Wang, Wan and Jin (2020) alone, in the place of a `CopyGenerator`."""

    def __init__(self, output: nn.Module, unk: int) -> None:
        super().__init__()
        self.output = output
        self.unk = unk

    def forward(self, states: Tensor, memory: Memory, bias: None = None) -> Generated:
        return Generated(self.output(states).float(), memory.num_slots, self.unk)

    def next_scores(self, states: Tensor, memory: Memory, bias: None, live: LiveRows) -> Tensor:
        return self(live.take(states.flatten(0, 1))[None], memory).log_probabilities()[0]
