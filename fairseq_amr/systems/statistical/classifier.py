"""Multinomial logistic regression over features that are strings, trained with AdaGrad.

>>> cases = [(["role :mod"], "left"), (["role :ARG1"], "right")] * 20
>>> classifier = Classifier(train_classifier(cases))
>>> classifier.best(["role :mod", "unheard of"])
'left'
"""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from fairseq_amr.systems.statistical.stored import StoredClassifier

Case = tuple[Sequence[str], str]  # features and class

_BIAS = ""
_EPOCHS, _LEAST_STEPS, _BATCH = 4, 60, 256
_RATE = 0.3
_DAMPING = 2.0  # AdaGrad's starting sum of squares, which keeps a rare feature's weight small
_LEAST_WEIGHT = 0.03


def train_classifier(cases: Sequence[Case], classes: Sequence[str] = ()) -> StoredClassifier:
    """Train a classifier. It knows all the given classes, even those that no case has."""
    names = sorted({*classes, *(name for _, name in cases)})
    counts = Counter(feature for features, _ in cases for feature in features)
    features = [_BIAS, *(feature for feature, count in counts.items() if count > 1)]
    weights = np.zeros((len(features) + 1, len(names)), np.float32)  # the last row pads
    if cases and len(names) > 1:
        rows = {feature: row for row, feature in enumerate(features)}
        columns = {name: column for column, name in enumerate(names)}
        inputs = _encode([features for features, _ in cases], rows)
        _fit(weights, inputs, np.array([columns[name] for _, name in cases]))
    stored: dict[str, list[float]] = {}
    for row, column in np.argwhere(abs(weights) >= _LEAST_WEIGHT).tolist():
        stored.setdefault(features[row], []).extend((column, round(float(weights[row, column]), 2)))
    return {"classes": names, "weights": stored}


def of_common_classes(cases: Sequence[Case], most: int, also: Iterable[str] = ()) -> list[Case]:
    """The cases of the `most` commonest classes that occur more than once, and of those `also`."""
    counts = Counter(name for _, name in cases).most_common(most)
    kept = {*also, *(name for name, count in counts if count > 1)}
    return [case for case in cases if case[1] in kept]


class Classifier:
    def __init__(self, stored: StoredClassifier) -> None:
        self.classes = stored["classes"]
        weights = {_BIAS: [], **stored["weights"]}
        self._rows = {feature: row for row, feature in enumerate(weights)}
        self._weights = np.zeros((len(weights) + 1, len(self.classes)), np.float32)
        cells = np.array([value for each in weights.values() for value in each]).reshape(-1, 2)
        rows = np.repeat(np.arange(len(weights)), [len(each) // 2 for each in weights.values()])
        self._weights[rows, cells[:, 0].astype(int)] = cells[:, 1]

    def predict(self, features: Sequence[str]) -> dict[str, float]:
        """The logarithm of each class's probability."""
        rows = [0, *filter(None, map(self._rows.get, features))]
        scores = self._weights[rows].sum(0)
        return dict(zip(self.classes, (scores - np.logaddexp.reduce(scores)).tolist(), strict=True))

    def ranked(self, features: Sequence[str]) -> list[tuple[str, float]]:
        """`predict`, with the likeliest class first."""
        return sorted(self.predict(features).items(), key=lambda each: -each[1])

    def best(self, features: Sequence[str]) -> str:
        return self.ranked(features)[0][0]

    def predict_all(self, inputs: Sequence[Sequence[str]], name: str) -> np.ndarray:
        """`predict` for many inputs and one class."""
        scores = self._weights[_encode(inputs, self._rows)].sum(1)
        return scores[:, self.classes.index(name)] - np.logaddexp.reduce(scores, axis=1)


def _encode(inputs: Sequence[Sequence[str]], rows: dict[str, int]) -> np.ndarray:
    """(inputs, features), padded with the last row."""
    encoded = np.full((len(inputs), 1 + max(map(len, inputs), default=0)), len(rows), np.int32)
    for line, features in zip(encoded, inputs, strict=True):
        known = [0, *filter(None, map(rows.get, features))]
        line[: len(known)] = known
    return encoded


def _fit(weights: np.ndarray, inputs: np.ndarray, targets: np.ndarray) -> None:
    random = np.random.default_rng(1)
    squares = np.full_like(weights, _DAMPING)
    batches = max(len(inputs) // _BATCH, min(len(inputs), _LEAST_STEPS // _EPOCHS))
    for _ in range(_EPOCHS):
        for batch in np.array_split(random.permutation(len(inputs)), batches):
            scores = weights[inputs[batch]].sum(1)
            errors = np.exp(scores - scores.max(1, keepdims=True))
            errors /= errors.sum(1, keepdims=True)
            errors[np.arange(len(batch)), targets[batch]] -= 1
            cases, places = np.nonzero(inputs[batch] < len(weights) - 1)
            active = inputs[batch][cases, places]
            by_row = np.argsort(active, kind="stable")
            rows, starts = np.unique(active[by_row], return_index=True)
            gradient = np.add.reduceat(errors[cases[by_row]], starts)
            squares[rows] += gradient**2
            weights[rows] -= _RATE * gradient / np.sqrt(squares[rows])
