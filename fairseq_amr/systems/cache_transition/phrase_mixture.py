"""The distribution over a cache-transition decoder's next id: a word, a push, or the end.

The word LSTM first decides between the end-of-phrase symbol and a word. The symbol's probability
is shared out among the pushes, or ends the sentence once the buffer is empty. Half of all steps end
a phrase, and deciding this first spares them the softmax over the vocabulary in training.
"""

from collections.abc import Callable
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

from fairseq_amr.nn.mixture import IMPOSSIBLE, Likelihood, Mixture
from fairseq_amr.nn.selection import Selection


class PhraseMixture(NamedTuple):
    end: Tensor  # (rows, length) the logit of ending the phrase
    words: Callable[[Selection], Mixture]  # of the flattened positions, each as a graph of its own
    pushes: Tensor  # (rows, length, nodes * slots) log p, given that the phrase ends
    finished: Tensor  # (rows, length) the buffer is empty
    first_push: int
    eos: int
    pad: int

    def likelihood(self, target: Tensor) -> Likelihood:
        """Label smoothing touches only the choice among words."""
        push = target - self.first_push
        ends = (push >= 0) | (target == self.eos)
        of_push = self.pushes.gather(2, push.clamp_min(0)[..., None]).squeeze(2)
        of_end = F.logsigmoid(self.end) + of_push.masked_fill(push < 0, 0)

        said = Selection.where((~ends & (target != self.pad)).flatten())
        parts = self.words(said).likelihood(said.take(target.flatten())[:, None])
        generated, copied, mean = (
            said.restore(part).view_as(target) + F.logsigmoid(-self.end) for part in parts
        )
        return Likelihood(
            torch.where(ends, of_end, generated),
            copied.masked_fill(ends, IMPOSSIBLE),
            torch.where(ends, of_end, mean),
        )

    def log_probabilities(self) -> Tensor:
        """(rows, length, words + slots + pushes)"""
        words = self.words(Selection(None, self.end.numel())).log_probabilities()
        words = words.view(*self.end.shape, -1) + F.logsigmoid(-self.end)[..., None]
        end = F.logsigmoid(self.end)
        scores = torch.cat([words, end[..., None] + self.pushes], dim=2)
        # As a word, `</s>` means no more than `<pad>`, which the search never takes.
        scores[..., self.pad] = torch.logaddexp(words[..., self.pad], words[..., self.eos])
        scores[..., self.eos] = end.masked_fill(~self.finished, IMPOSSIBLE)
        return scores
