"""The distribution over a cache-transition decoder's next id: a word, a push, or the end.

The word LSTM's `</s>` is the end-of-phrase symbol. Its probability is shared out among the pushes,
or ends the sentence once the buffer is empty. Before the first push there is no phrase to say.
"""

from typing import NamedTuple

import torch
from torch import Tensor

from fairseq_amr.modules.mixture import IMPOSSIBLE, Likelihood, Mixture


class PhraseMixture(NamedTuple):
    words: Mixture
    pushes: Tensor  # (graphs, length, nodes * slots) log p, given that the phrase ends
    unstarted: Tensor  # (graphs, length)
    finished: Tensor  # (graphs, length) the buffer is empty
    eos: int

    def likelihood(self, target: Tensor) -> Likelihood:
        """Label smoothing leaves the pushes alone."""
        push = target - self.words.logits.size(2) - self.words.num_slots
        of_push = self.pushes.gather(2, push.clamp_min(0)[..., None]).squeeze(2)
        of_push = of_push.masked_fill(push < 0, 0)
        generated, copied, mean = self.words.likelihood(target.masked_fill(push >= 0, self.eos))
        return Likelihood(
            generated.masked_fill(self.unstarted, 0) + of_push,
            copied + of_push,
            mean.masked_fill(self.unstarted, 0) + of_push,
        )

    def log_probabilities(self) -> Tensor:
        """(graphs, length, words + slots + pushes)"""
        words = self.words.log_probabilities()
        end = words[..., self.eos].masked_fill(self.unstarted, 0)
        words = words.masked_fill(self.unstarted[..., None], IMPOSSIBLE)
        words[..., self.eos] = end.masked_fill(~self.finished, IMPOSSIBLE)
        return torch.cat([words, end[..., None] + self.pushes], dim=2)
