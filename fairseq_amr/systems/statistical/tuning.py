"""Tunes a system's weights: search, add the k-best lists to a pool, run MERT on it, and repeat.

Minimum error rate training (MERT; Och 2003) finds the weights under which fixed lists score best.
Along any line through the space of weights each candidate's score is linear, so the winner of a
list changes at a few points only, and so does BLEU. Each line is therefore searched exactly. The
objective is the mean BLEU of some corpora.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from fairseq_amr.english import moses
from fairseq_amr.systems.statistical.generator import Search
from fairseq_amr.systems.statistical.lm.model import NgramModel
from fairseq_amr.systems.statistical.search.derivations import Derivation, best_derivations
from fairseq_amr.systems.statistical.search.scorer import Scorer
from fairseq_amr.systems.statistical.tokens import spaced

_LIST_LENGTH, _PATIENCE = 40, 100
STATISTICS = 10  # the lengths of sentence and reference, then matches and counts of 1- to 4-grams

_ROUNDS = 3
_RANDOM_DIRECTIONS = 6
_LONGEST_STEP = 0.6  # the lists say little about weights far from those that made them
_LEAST_GAIN = 0.02


class Task(NamedTuple):
    corpus: int
    search: Search
    references: list[list[str]]


class Candidates(NamedTuple):
    corpus: int
    features: np.ndarray  # (candidates, features)
    statistics: np.ndarray  # (candidates, STATISTICS)


def tune(
    tasks: Sequence[Task],
    lm: NgramModel,
    weights: Mapping[str, float],
    *,
    beam: int,
    rounds: int,
    report: Callable[[str], None],
) -> dict[str, float]:
    """The weights, among those tried, whose search gave the best mean BLEU."""
    names, random = list(weights), np.random.default_rng(1)
    vector = np.array(list(weights.values()))
    pools = [_Pool(task, names) for task in tasks]
    tried = []
    for turn in range(rounds + 1):
        scorer = Scorer(lm, dict(zip(names, vector.round(4).tolist(), strict=True)))
        totals = np.zeros((max(task.corpus for task in tasks) + 1, STATISTICS))
        wanted = _LIST_LENGTH if turn < rounds else 1
        for task, pool in zip(tasks, pools, strict=True):
            found = best_derivations(task.search(scorer, beam), wanted, _PATIENCE)
            totals[task.corpus] += pool.statistics(found[0])
            pool.add(found, lm)
        tried.append((float(mean_bleu(totals)), scorer.weights))
        report(f"tuning, round {turn} of {rounds}: BLEU {tried[-1][0]:.1f}")
        if turn < rounds:
            vector = Mert([pool.candidates() for pool in pools]).optimize(vector, random)
    return dict(max(tried, key=lambda each: each[0])[1])


class _Pool:
    def __init__(self, task: Task, names: list[str]) -> None:
        self._corpus, self._names = task.corpus, names
        references = [_scored_tokens(spaced(words)) for words in task.references]
        self._lengths = sorted(map(len, references))
        self._ngrams: Counter[tuple[str, ...]] = Counter()
        for reference in references:
            self._ngrams |= _ngrams(reference)
        self._statistics: dict[str, list[int]] = {}
        self._rows: dict[tuple[float, ...], list[int]] = {}

    def add(self, derivations: list[Derivation], lm: NgramModel) -> None:
        for derivation in derivations:
            features = derivation.features(lm)
            row = tuple(round(features.get(name, 0.0), 4) for name in self._names)
            self._rows.setdefault(row, self.statistics(derivation))

    def candidates(self) -> Candidates:
        return Candidates(self._corpus, np.array([*self._rows]), np.array([*self._rows.values()]))

    def statistics(self, derivation: Derivation) -> list[int]:
        text = spaced(derivation.words)
        if text not in self._statistics:
            tokens, matches = _scored_tokens(text), [0] * 4
            ngrams = _ngrams(tokens)
            for ngram in ngrams.keys() & self._ngrams.keys():
                matches[len(ngram) - 1] += min(ngrams[ngram], self._ngrams[ngram])
            closest = min(self._lengths, key=lambda length: abs(length - len(tokens)))
            counts = [max(len(tokens) - size, 0) for size in range(4)]
            self._statistics[text] = [len(tokens), closest, *matches, *counts]
        return self._statistics[text]


def _ngrams(tokens: list[str]) -> Counter[tuple[str, ...]]:
    shifted = [tokens[start:] for start in range(4)]
    return Counter(chain.from_iterable(zip(*shifted[:n], strict=False) for n in range(1, 5)))


def _scored_tokens(text: str) -> list[str]:
    """Nearly the tokens of `bleu`, but word by word, so that Moses's slow rules run once a word."""
    return [token for word in text.lower().split() for token in _moses_tokens(word)]


_moses_tokens = lru_cache(maxsize=100_000)(moses.tokenize)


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
