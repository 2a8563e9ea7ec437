"""What a search may say at each step. Our beam search and fairseq's both obey it.

A forbidden id gets a large finite penalty, since -inf could leave a search too few candidates.
Each graph has a length limit of its own, so a sentence does not depend on its batch.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import torch
from torch import Tensor

from fairseq_amr.tokens.dictionary import EOS

PENALTY = -1e6
_HOPELESS = 4.0  # nats below the best hypothesis of the same length: some 50 times less likely


class Delay(NamedTuple):
    word: int  # a network's id
    until: int  # the first step at which it may be said


Detour = tuple[Delay, ...]


@dataclass(frozen=True, kw_only=True)
class SearchOptions:
    beam: int
    lenpen: float = 1.0
    fewest_words: int = 1
    limit: tuple[float, float] | None = None  # a and b of `a * nodes + b` words; None is the usual
    ngram_size: int = 0  # no n-gram of this size is said twice
    samples: bool = False  # then the same sentence may come several times
    oracle_order: bool = False  # for a system that chooses the order of concepts
    steering: float = 0.0  # toward the graph's content; 1 is the usual strength
    margin: float = math.inf  # in nats; a hypothesis that is further behind the best is dropped
    detours: tuple[Detour, ...] = ()  # none, or one for each graph of the batch


class Steering(Protocol):
    """Changes the scores of one batch's search."""

    @property
    def earnings(self) -> list[float]: ...

    def adjust(self, lprobs: Tensor, words: Tensor, graphs: Tensor) -> None: ...


class Constraints:
    """For one batch, in which the ids below `words` are words or copy slots."""

    def __init__(self, vocabulary: Any, words: int, limits: Tensor, options: SearchOptions) -> None:
        """limits: (graphs,) the most words of each sentence"""
        self._unsayable = limits.new_tensor(vocabulary.unsayable)
        self._words, self._options = words, options
        self._limits = limits.clamp_min(options.fewest_words)
        self._most_words: list[int] = self._limits.tolist()
        self._soonest = min(self._most_words)
        self.size = words  # of the decoder's output
        self.steps = max(self._most_words)  # before the last, which can only end a sentence
        self.guide: Steering | None = None
        self._delays = None
        if most := max(map(len, options.detours), default=0):
            rows = [[*each, *[Delay(EOS, 0)] * (most - len(each))] for each in options.detours]
            self._delays = limits.new_tensor(rows)  # (graphs, delays, 2)

    def apply(
        self, step: int, lprobs: Tensor, so_far: Tensor | None, ids: Tensor, graphs: Tensor
    ) -> None:
        """Change the scores of the next ids in place.

        Args:
            step: how many ids each hypothesis has.
            lprobs: (graphs, beam, ids)
            so_far: (graphs, beam) the hypotheses' scores, if hopeless ones should not end.
            ids: (graphs * beam, step + 1), starting with `</s>`.
            graphs: (graphs,) the place of each in the batch. One may come several times.
        """
        lprobs[:, :, self._unsayable] += PENALTY
        if self.guide:
            self.guide.adjust(lprobs, ids, graphs)
        if self._delays is not None:
            words, ends = self._delays[graphs, None].expand(-1, lprobs.size(1), -1, -1).unbind(3)
            lprobs.scatter_add_(2, words, (PENALTY * (step < ends)).to(lprobs))
        if 0 < self._options.ngram_size <= step:
            _block_repeats(lprobs.view(len(ids), -1), ids[:, 1:], self._options.ngram_size)
        full = self._limits[graphs, None] <= self._count_words(step, lprobs, ids, graphs)
        if so_far is not None and self._options.margin > _HOPELESS:
            # A search stops once `beam` hypotheses have ended. Under a confident model, hopeless
            # ones end early and can fill that quota before the best one is finished.
            best = lprobs.new_full(self._limits.shape, -torch.inf)
            best.scatter_reduce_(0, graphs, (so_far + lprobs.amax(2)).amax(1), "amax")
            hopeless = (so_far + lprobs[:, :, EOS] < best[graphs, None] - _HOPELESS) & ~full
            lprobs[:, :, EOS] += PENALTY * hopeless
        if step >= self._soonest:
            penalty = PENALTY * full[..., None]
            lprobs[:, :, :EOS] += penalty
            lprobs[:, :, EOS + 1 : self._words] += penalty

    def reached_limit(self, graph: int, ids: Sequence[int]) -> bool:
        """Tell it of a finished hypothesis, whose ids end with `</s>`."""
        return sum(each < self._words for each in ids) > self._most_words[graph]

    def _count_words(self, step: int, lprobs: Tensor, ids: Tensor, graphs: Tensor) -> Tensor | int:
        """Count each hypothesis's words. A subclass with other ids also constrains those here."""
        return step


def _block_repeats(lprobs: Tensor, ids: Tensor, size: int) -> None:
    """Penalise each id that would end an n-gram which its row has. fairseq's own finds none.

    >>> _block_repeats(lprobs := torch.zeros(1, 4), torch.tensor([[1, 2, 3, 1]]), 2)
    >>> (lprobs < 0).tolist()
    [[False, False, True, False]]
    """
    ngrams = ids.unfold(1, size, 1)  # (rows, n-grams, size)
    repeats = (ngrams[..., :-1] == ngrams[:, -1:, 1:]).all(2)
    lprobs.scatter_add_(1, ngrams[..., -1], torch.where(repeats, PENALTY, 0.0).to(lprobs))
