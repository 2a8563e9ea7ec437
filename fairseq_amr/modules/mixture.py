"""The distribution over the next word: generated or copied (Eq. 17).

    p(word) = θ · p_generate(word) + (1 - θ) · Σ p_copy(node), over the nodes labelled `word`

Training needs only the reference's probability, which is found in log space and in 32 bits whatever
the model's precision. Only search builds the whole distribution.
"""

from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

IMPOSSIBLE = -1e9  # a log-probability; finite, because -inf has no gradient but NaN
_TINY = torch.finfo(torch.float32).tiny


class Mixture(NamedTuple):
    generate: Tensor  # (graphs, length, words) log p_generate
    copy: Tensor  # (graphs, length, nodes) log p_copy
    gate: Tensor  # (graphs, length) the logit of θ
    copy_ids: Tensor  # (graphs, nodes)
    num_slots: int

    def parts(self, target: Tensor) -> tuple[Tensor, Tensor]:
        """The logs of the two terms of p(target), each (graphs, length)."""
        is_slot = target >= self.generate.size(2)
        generated = self.generate.gather(2, target.masked_fill(is_slot, 0)[..., None]).squeeze(2)
        other_word = self.copy_ids[:, None] != target[..., None]  # (graphs, length, nodes)
        copied = self.copy.masked_fill(other_word, IMPOSSIBLE).logsumexp(2)
        return (
            F.logsigmoid(self.gate) + generated.masked_fill(is_slot, IMPOSSIBLE),
            F.logsigmoid(-self.gate) + copied,
        )

    def mean_log_probability(self) -> Tensor:
        """The mean of log p over the vocabulary, for label smoothing: (graphs, length).

        It is the generator's term for every word, plus what copying adds for the graph's labels.
        """
        num_words = self.generate.size(2)
        is_word = self.copy_ids < num_words  # (graphs, nodes)
        ids = self.copy_ids.masked_fill(~is_word, 0)[:, None].expand_as(self.copy)
        same = (self.copy_ids[:, :, None] == self.copy_ids[:, None]).float()
        with torch.autocast(self.copy.device.type, enabled=False):
            mass = self.copy.exp() @ same  # (graphs, length, nodes) of each node's label
        copied = mass.clamp_min(_TINY).log().masked_fill(mass < _TINY, IMPOSSIBLE)
        gain = F.softplus(copied - self.generate.gather(2, ids) - self.gate[..., None])
        once_a_label = (is_word / same.sum(1))[:, None]
        total = self.generate.sum(2) + (gain * once_a_label).sum(2)
        return F.logsigmoid(self.gate) + total / num_words

    def log_probabilities(self) -> Tensor:
        """(graphs, length, words + slots). A slot that the graph lacks is -inf; no word is."""
        gate = self.gate[..., None]
        generated = (self.generate + F.logsigmoid(gate)).exp().clamp_min(_TINY)
        copied = (self.copy + F.logsigmoid(-gate)).exp()
        ids = self.copy_ids[:, None].expand_as(copied)
        return F.pad(generated, (0, self.num_slots)).scatter_add_(2, ids, copied).log()
