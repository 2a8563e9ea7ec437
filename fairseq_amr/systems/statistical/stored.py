"""The JSON in a model's `grammar.json.gz`. Stored models have these keys, so none can change."""

from collections.abc import Mapping
from typing import TypedDict


class StoredClassifier(TypedDict):
    classes: list[str]
    weights: dict[str, list[float]]  # by feature: a class's index, its weight, the next index, ...


Classifiers = dict[str, StoredClassifier]
Rules = dict[str, str]  # see `RuleCounts.stored`


class StoredDropper(TypedDict):
    classifier: StoredClassifier
    omissible: list[str]  # labels that training sentences have left out
    affixed: list[str]  # keys whose negation is usually an affix, as in "unhappy"


class StoredLexicon(TypedDict):
    counts: Mapping[str, dict[str, int]]  # by context and by wording
    tags: StoredClassifier


class StoredChooser(TypedDict):
    frames: Classifiers  # by the roles of a word's arguments
    sites: StoredClassifier


class StoredLinearizer(TypedDict, total=False):
    classifiers: Classifiers
    orders: dict[str, tuple[int, ...]]  # or else the commonest order, by the children's roles


# All that a system has learned, apart from its feature weights. Each has only some of the keys.
Grammar = TypedDict(
    "Grammar",
    {
        "silence": StoredDropper,
        "lexicon": StoredLexicon,
        "linearizer": StoredLinearizer,
        "phrases": Rules,
        "rules": Rules,
        "basic": Rules,
        "abstract": Rules,
        "synthetic": dict[str, Classifiers],
        "ordering": Classifiers,
        "transitions": Classifiers,
        "chooser": StoredChooser,
        "co-anchors": Classifiers,
    },
    total=False,
)
