"""Two models of the step from one concept to the next: whether it is taken, and over which fillers.

Both see the two concepts and the path between them. The tree's root stands for both ends of the
sentence, since its mark comes last.
"""

import random
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from fairseq_amr.systems.statistical.classifier import (
    Case,
    Classifier,
    of_common_classes,
    train_classifier,
)
from fairseq_amr.systems.statistical.examples import Example
from fairseq_amr.systems.statistical.tokens import Words
from fairseq_amr.systems.statistical.tree import Concept
from fairseq_amr.systems.statistical.word_forms import phrase_class, word_class

_NEXT, _APART = "next", "apart"
_NEAR_RIVALS, _FAR_RIVALS = 5, 2  # wrong steps to learn from, for each right one
_MOST_FILLINGS, _OFFERED_FILLINGS = 150, 8


def train_transitions(examples: Sequence[Example]) -> dict[str, Any]:
    steps: list[Case] = []
    fillings: list[Case] = []
    sampler = random.Random(1)
    for example in examples:
        paths, spans = Paths(example.tree), example.spans
        row = sorted(spans.keys() - {example.tree}, key=lambda concept: spans[concept].start)
        for one, other in pairwise([example.tree, *row, example.tree]):
            features = paths.features(one, other)
            steps.append((features, _NEXT))
            start = spans[one].stop if one.parent else 0
            stop = spans[other].start if other in spans else len(example.words)
            fillings.append((features, " ".join(example.words[start:stop])))
            rivals = [each for each in (*row, example.tree) if each not in (one, other)]
            sampler.shuffle(rivals)
            rivals.sort(key=lambda each: paths.length(one, each))
            far = rivals[_NEAR_RIVALS:]
            for rival in rivals[:_NEAR_RIVALS] + sampler.sample(far, min(len(far), _FAR_RIVALS)):
                steps.append((paths.features(one, rival), _APART))
    return {
        "steps": train_classifier(steps, (_NEXT, _APART)),
        "fillings": train_classifier(of_common_classes(fillings, _MOST_FILLINGS), ("",)),
    }


class Transitions:
    def __init__(self, stored: dict[str, Any]) -> None:
        self._steps, self._fillings = Classifier(stored["steps"]), Classifier(stored["fillings"])

    def costs(self, paths: "Paths", concepts: Sequence[Concept]) -> np.ndarray:
        """(from, to): the negative log-probability that the second comes next."""
        inputs = [paths.features(one, other) for one in concepts for other in concepts]
        return -self._steps.predict_all(inputs, _NEXT).reshape(len(concepts), -1)

    def fillings(self, paths: "Paths", one: Concept, other: Concept) -> list[tuple[Words, float]]:
        best = self._fillings.ranked(paths.features(one, other))[:_OFFERED_FILLINGS]
        return [(tuple(words.split()), score) for words, score in best]


class Paths:
    def __init__(self, tree: Concept) -> None:
        self._chains: dict[Concept | None, tuple[Concept, ...]] = {None: ()}  # from the root
        self._shapes = {}
        for concept in tree.top_down():
            self._chains[concept] = (*self._chains[concept.parent], concept)
            roles = " ".join(child.role for child in concept.children[:5])
            self._shapes[concept] = f"{word_class(concept)} {concept.role} ({roles})"

    def length(self, one: Concept, other: Concept) -> int:
        up, _, down = self._path(one, other)
        return len(up) + len(down)

    def features(self, one: Concept, other: Concept) -> list[str]:
        up, top, down = self._path(one, other)
        ups, downs = (" ".join(each.role for each in side[-3:]) for side in (up, down))
        size = f"{min(len(up), 4)} {min(len(down), 4)}"
        turn = f"{up[0].role if up else ''}^{down[0].role if down else ''}"
        if up and down and up[0].is_listed and down[0].is_listed:
            turn += f" {top.children.index(down[0]) - top.children.index(up[0]) == 1}"
        path, entered = f"{size} {ups}^{downs}", down[0] if down else other
        return [
            f"size {size}",
            f"path {path}",
            f"turn {turn} {top.label}",
            f"turn and shape {turn} {self._shapes[top]}",
            f"entered {turn} {word_class(top)} {phrase_class(entered)} {entered.marks}",
            f"entered label {turn} {entered.label}",
            f"up {ups} {word_class(one)} {bool(down)}",
            f"down {downs} {word_class(other)} {bool(up)}",
            f"classes {path} {word_class(one)} {word_class(other)}",
            f"from {one.key} {min(len(up), 2)} {turn if not up else one.role}",
            f"to {other.key} {min(len(down), 2)} {turn if not down else other.role}",
            f"from shape {self._shapes[one]} {turn if not up else ''}",
            f"to shape {self._shapes[other]} {turn if not down else ''}",
            f"labels {one.label} {other.label} {size}",
            *(f"leaves {each.role} {self._shapes[each.parent]}" for each in up[1:4] if each.parent),
            *(
                f"opens {each.role} {self._shapes[each.parent]}"
                for each in down[1:4]
                if each.parent
            ),
        ]

    def _path(
        self, one: Concept, other: Concept
    ) -> tuple[tuple[Concept, ...], Concept, tuple[Concept, ...]]:
        """Their lowest common ancestor, between the chains from it to each."""
        up, down = self._chains[one], self._chains[other]
        shared = 1
        while shared < min(len(up), len(down)) and up[shared] is down[shared]:
            shared += 1
        return up[shared:], up[shared - 1], down[shared:]
