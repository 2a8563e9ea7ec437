"""A back-off n-gram model. Every probability here is a natural logarithm."""

import math
from collections.abc import Iterable, Sequence

START, END, UNKNOWN = "<s>", "</s>", "<unk>"
Ngram = tuple[str, ...]

_MOST_REMEMBERED = 1_000_000


class NgramModel:
    def __init__(self, probabilities: dict[Ngram, float], backoffs: dict[Ngram, float]) -> None:
        """`probabilities` must have `<unk>`, and `backoffs` every n-gram that starts another."""
        self.probabilities = probabilities
        self.backoffs = backoffs
        self.order = max(map(len, probabilities))
        self._remembered: dict[tuple[Ngram, Ngram], tuple[float, Ngram]] = {}

    def __contains__(self, word: str) -> bool:
        return (word,) in self.probabilities

    def extend(self, context: Ngram, words: Ngram) -> tuple[float, Ngram]:
        """The probability of the words, and the context for those that follow.

        That context is as short as it can be without changing any later probability, so a search
        may merge the hypotheses that share it.
        """
        found = self._remembered.get((context, words))
        if found is None:
            if len(self._remembered) >= _MOST_REMEMBERED:
                self._remembered.clear()
            found = self._remembered[context, words] = self._extend(context, words)
        return found

    def sentence(self, words: Iterable[str]) -> float:
        return self._extend((START,), (*words, END))[0]

    def perplexity(self, sentences: Sequence[Sequence[str]]) -> float:
        """Over all words, unknown ones included, and the end of each sentence."""
        total = sum(map(self.sentence, sentences))
        return math.exp(-total / sum(len(words) + 1 for words in sentences))

    def _extend(self, context: Ngram, words: Ngram) -> tuple[float, Ngram]:
        probabilities, backoffs = self.probabilities, self.backoffs
        total = 0.0
        for word in words:
            ngram = (*context, word if (word,) in probabilities else UNKNOWN)
            while (probability := probabilities.get(ngram)) is None:
                total += backoffs.get(ngram[:-1], 0.0)
                ngram = ngram[1:]
            total += probability
            context = ngram
            while context and context not in backoffs:
                context = context[1:]
        return total, context
