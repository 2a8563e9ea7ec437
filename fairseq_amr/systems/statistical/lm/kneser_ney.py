"""Interpolated modified Kneser-Ney smoothing (Chen and Goodman 1998).

The highest order counts n-grams. Each lower one counts the different words that an n-gram follows,
since it is consulted only in contexts that are new. Counts of 1, 2 and more lose a discount each,
and what they lose is shared out by the order below; below the words lies the uniform distribution.

>>> model = estimate([["otters", "swim"], ["otters", "nap"]], order=2)
>>> words = ["otters", "swim", "nap", END, UNKNOWN]
>>> round(sum(math.exp(model.extend(("otters",), (word,))[0]) for word in words), 9)
1.0
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from fairseq_amr.errors import InputError
from fairseq_amr.systems.statistical.lm.model import END, START, UNKNOWN, Ngram, NgramModel

_NEVER = -99 * math.log(10)  # ARPA's custom for `<s>`, which is never predicted
_SMALL_DATA_DISCOUNTS = (0.5, 1.0, 1.5)


def estimate(sentences: Iterable[Sequence[str]], order: int) -> NgramModel:
    levels = _adjusted_counts(sentences, order)
    if not levels[0]:
        raise InputError("there is no text to learn a language model from")
    levels[0][UNKNOWN,] += 0
    probabilities: dict[Ngram, float] = {(START,): _NEVER}
    backoffs: dict[Ngram, float] = {}
    lower: dict[Ngram, float] = {(): 1 / len(levels[0])}
    for counts in levels:
        discounts = (0.0, *_discounts(counts))
        totals: Counter[Ngram] = Counter()
        spared: dict[Ngram, float] = defaultdict(float)
        for ngram, count in counts.items():
            totals[ngram[:-1]] += count
            spared[ngram[:-1]] += discounts[min(count, 3)]
        lower = {
            ngram: (count - discounts[min(count, 3)] + spared[ngram[:-1]] * lower[ngram[1:]])
            / totals[ngram[:-1]]
            for ngram, count in counts.items()
        }
        probabilities.update((ngram, math.log(value)) for ngram, value in lower.items())
        backoffs.update((c, math.log(spared[c] / total)) for c, total in totals.items() if c)
    return NgramModel(probabilities, backoffs)


def _adjusted_counts(sentences: Iterable[Sequence[str]], order: int) -> list[Counter[Ngram]]:
    levels: list[Counter[Ngram]] = [Counter() for _ in range(order)]
    for sentence in sentences:
        words = (START, *sentence, END)
        for end in range(2, len(words) + 1):  # no word precedes `<s>`, so there counts stay plain
            ngram = words[max(end - order, 0) : end]
            levels[len(ngram) - 1][ngram] += 1
    for size in range(order - 1, 0, -1):
        levels[size - 1].update(ngram[1:] for ngram in levels[size])
    return levels


def _discounts(counts: Counter[Ngram]) -> tuple[float, ...]:
    """Equation 26, which a very small text can leave undefined or out of range."""
    times = Counter(counts.values())
    if not (times[1] and times[2] and times[3]):
        return _SMALL_DATA_DISCOUNTS
    y = times[1] / (times[1] + 2 * times[2])
    discounts = tuple(k - (k + 1) * y * times[k + 1] / times[k] for k in (1, 2, 3))
    return discounts if min(discounts) > 0 else _SMALL_DATA_DISCOUNTS
