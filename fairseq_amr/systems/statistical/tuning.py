"""Tunes a system's weights: search, add the k-best lists to a pool, run MERT on it, and repeat."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from fairseq_amr.english import moses
from fairseq_amr.systems.statistical.generator import Search
from fairseq_amr.systems.statistical.lm.model import NgramModel
from fairseq_amr.systems.statistical.mert import STATISTICS, Candidates, Mert, mean_bleu
from fairseq_amr.systems.statistical.search.derivations import Derivation, best_derivations
from fairseq_amr.systems.statistical.search.scorer import Scorer
from fairseq_amr.systems.statistical.tokens import spaced

_LIST_LENGTH, _PATIENCE = 40, 100


class Task(NamedTuple):
    corpus: int
    search: Search
    references: list[list[str]]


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
