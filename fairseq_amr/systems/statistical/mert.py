"""Minimum error rate training (Och 2003): the weights under which fixed k-best lists score best.

Along any line through the space of weights each candidate's score is linear, so the winner of a
list changes at a few points only, and so does BLEU. Each line is therefore searched exactly. The
objective is the mean BLEU of some corpora.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

STATISTICS = 10  # the lengths of sentence and reference, then matches and counts of 1- to 4-grams

_ROUNDS = 3
_RANDOM_DIRECTIONS = 6
_LONGEST_STEP = 0.6  # the lists say little about weights far from those that made them
_LEAST_GAIN = 0.02


class Candidates(NamedTuple):
    corpus: int
    features: np.ndarray  # (candidates, features)
    statistics: np.ndarray  # (candidates, STATISTICS)


def mean_bleu(statistics: np.ndarray) -> np.ndarray:
    """From (..., corpora, STATISTICS), smoothed just enough for a tiny corpus to have a slope."""
    precision = np.log((statistics[..., 2:6] + 0.1) / (statistics[..., 6:] + 0.1)).mean(-1)
    brevity = np.minimum(1 - statistics[..., 1] / np.maximum(statistics[..., 0], 1), 0)
    return 100 * np.exp(precision + brevity).mean(-1)


class Mert:
    def __init__(self, lists: Sequence[Candidates]) -> None:
        sizes = [len(each.features) for each in lists]
        self._features = np.concatenate([each.features for each in lists])
        self._statistics = np.concatenate([each.statistics for each in lists])
        self._owners = np.repeat(np.arange(len(lists)), sizes)  # each candidate's list
        self._starts = np.cumsum([0, *sizes[:-1]])
        self._corpora = np.array([each.corpus for each in lists])

    def bleu(self, weights: np.ndarray) -> float:
        return float(mean_bleu(self._totals(self._winners(self._features @ weights))))

    def optimize(self, weights: np.ndarray, random: np.random.Generator) -> np.ndarray:
        """Climbs along the axes and some random directions."""
        best, axes = self.bleu(weights), np.eye(len(weights))
        for _ in range(_ROUNDS):
            before = best
            slanted = random.normal(size=(_RANDOM_DIRECTIONS, len(weights))) / len(weights) ** 0.5
            for direction in (*random.permutation(axes), *slanted):
                step, bleu = self.line_search(weights, direction, _LONGEST_STEP)
                if bleu > best + _LEAST_GAIN:
                    weights, best = weights + step * direction, bleu
            if best == before:
                break
        return weights

    def line_search(
        self, weights: np.ndarray, direction: np.ndarray, reach: float
    ) -> tuple[float, float]:
        """The middle of the best stretch within `reach` of the weights, and its BLEU."""
        heights, slopes = self._features @ weights, self._features @ direction
        winners = self._winners(heights - reach * slopes)
        totals = self._totals(winners)
        points, changes = [np.array([-reach])], [totals[None]]
        rivals = np.arange(len(heights))
        while True:  # each turn finds the next corner of every list's upper envelope
            leaders = winners[self._owners[rivals]]
            rises = slopes[rivals] - slopes[leaders]
            crossings = (heights[leaders] - heights[rivals]) / np.maximum(rises, 1e-9)
            ahead = (rises > 1e-9) & (crossings < reach)  # the others can never lead again
            rivals, crossings = rivals[ahead], crossings[ahead]
            if not len(rivals):
                break
            order = np.lexsort((crossings, self._owners[rivals]))
            lists, firsts = np.unique(self._owners[rivals[order]], return_index=True)
            new = rivals[order[firsts]]
            change = np.zeros((len(lists), *totals.shape))
            gained = self._statistics[new] - self._statistics[winners[lists]]
            change[np.arange(len(lists)), self._corpora[lists]] = gained
            points.append(np.maximum(crossings[order[firsts]], -reach))
            changes.append(change)
            winners[lists] = new
        order = np.argsort(np.concatenate(points), kind="stable")
        bounds = np.append(np.concatenate(points)[order], reach)
        bleus = mean_bleu(np.concatenate(changes)[order].cumsum(0))
        best = int(np.where(np.diff(bounds) > 1e-6, bleus, -1).argmax())
        return float(bounds[best : best + 2].mean()), float(bleus[best])

    def _winners(self, scores: np.ndarray) -> np.ndarray:
        best = np.flatnonzero(scores == np.maximum.reduceat(scores, self._starts)[self._owners])
        return best[np.unique(self._owners[best], return_index=True)[1]]

    def _totals(self, winners: np.ndarray) -> np.ndarray:
        totals = np.zeros((self._corpora.max() + 1, STATISTICS))
        np.add.at(totals, self._corpora, self._statistics[winners])
        return totals
