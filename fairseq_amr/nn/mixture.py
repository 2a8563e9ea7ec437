"""The distribution over the next word: generated or copied (Eq. 17).

    p(word) = θ · p_generate(word) + (1 - θ) · Σ p_copy(node), over the nodes labelled `word`

It is found in log space and in 32 bits, whatever the model's precision. Copying changes only the
probabilities of the graph's labels, so it is worked out node by node, never over the vocabulary.
"""

from typing import Any, NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

IMPOSSIBLE = -1e9  # a log-probability; finite, because -inf has no gradient but NaN
_TINY = torch.finfo(torch.float32).tiny


class Likelihood(NamedTuple):
    """Log-probabilities, each (graphs, length)."""

    generated: Tensor  # the first term of p(target)
    copied: Tensor  # the second
    mean: Tensor  # over the vocabulary, for label smoothing


class Mixture(NamedTuple):
    logits: Tensor  # (graphs, length, words) of p_generate
    copy: Tensor  # (graphs, length, nodes) log p_copy
    gate: Tensor  # (graphs, length) the logit of θ
    copy_ids: Tensor  # (graphs, nodes)
    num_slots: int

    def likelihood(self, target: Tensor) -> Likelihood:
        num_words = self.logits.size(2)
        labels = self.copy_ids[:, None].expand_as(self.copy)
        ids = torch.cat([target[..., None], labels], dim=2)
        picked, mean = picked_log_softmax(self.logits, ids.clamp_max(num_words - 1))
        picked = picked.masked_fill(ids >= num_words, IMPOSSIBLE)
        copied = self.copy.masked_fill(labels != target[..., None], IMPOSSIBLE).logsumexp(2)

        # The mean is the generator's, plus what copying adds for each label that is a word.
        first, by_label = self._by_label()
        gain = F.softplus(by_label - picked[..., 1:] - self.gate[..., None])
        mean = mean + (gain * (first & (labels < num_words))).sum(2) / num_words
        generate, copy = F.logsigmoid(self.gate), F.logsigmoid(-self.gate)
        return Likelihood(generate + picked[..., 0], copy + copied, generate + mean)

    def log_probabilities(self) -> Tensor:
        """(graphs, length, words + slots). A slot that the graph lacks is -inf; no word is."""
        num_words = self.logits.size(2)
        labels = self.copy_ids[:, None].expand_as(self.copy)
        generate, copy = F.logsigmoid(self.gate)[..., None], F.logsigmoid(-self.gate)[..., None]
        words = self.logits.log_softmax(2)
        generated = words.gather(2, labels.clamp_max(num_words - 1))
        generated = generated.masked_fill(labels >= num_words, IMPOSSIBLE)
        both = torch.logaddexp(generate + generated, copy + self._by_label()[1])
        slots = words.new_full((*words.shape[:2], self.num_slots), -torch.inf)
        scores = torch.cat([words, slots], dim=2).add_(generate)
        return scores.scatter_reduce_(2, labels, both, "amax")

    def _by_label(self) -> tuple[Tensor, Tensor]:
        """Whether a node is the first with its label, and there, log Σ p_copy over that label."""
        first = first_of_label(self.copy_ids)[:, None]
        mass = torch.zeros_like(self.copy).scatter_add_(
            2, first.expand_as(self.copy), self.copy.exp()
        )
        is_first = first == torch.arange(first.size(2), device=first.device)
        return is_first, mass.clamp_min(_TINY).log().masked_fill(mass < _TINY, IMPOSSIBLE)


def first_of_label(copy_ids: Tensor) -> Tensor:
    """Give each node the first one of its graph that has the same label.

    >>> first_of_label(torch.tensor([[7, 3, 7]])).tolist()
    [[0, 1, 0]]
    """
    ordered, nodes = copy_ids.sort(dim=1, stable=True)
    return nodes.gather(1, torch.searchsorted(ordered, copy_ids))


def picked_log_softmax(logits: Tensor, ids: Tensor) -> tuple[Tensor, Tensor]:
    """The log-softmax at `ids`, and its mean."""
    return _PickedLogSoftmax.apply(logits, ids)


class _PickedLogSoftmax(torch.autograd.Function):
    """Some entries of a log-softmax, and its mean.

    Left to autograd, each of the two would get a gradient as large as the logits before the
    softmax got its own.
    """

    @staticmethod
    def forward(ctx: Any, logits: Tensor, ids: Tensor) -> tuple[Tensor, Tensor]:
        scores = logits.log_softmax(-1)
        ctx.save_for_backward(scores, ids)
        return scores.gather(-1, ids), scores.mean(-1)

    @staticmethod
    def backward(ctx: Any, of_picked: Tensor, of_mean: Tensor) -> tuple[Tensor, None]:
        scores, ids = ctx.saved_tensors
        of_mean = of_mean[..., None]
        total = of_picked.sum(-1, keepdim=True) + of_mean
        gradient = scores.exp().mul_(-total).add_(of_mean / scores.size(-1))
        return gradient.scatter_add_(-1, ids, of_picked), None
