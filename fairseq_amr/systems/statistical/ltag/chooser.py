"""The stochastic tree chooser. From the root down, it gives each word a supertag.

A supertag's probability depends on its word and on its mother's supertag. Whole supertags are too
many to count in a small corpus, so the anchor's tag, the frame and the site are chosen in turn.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from fairseq_amr.systems.statistical.classifier import Case, Classifier, train_classifier
from fairseq_amr.systems.statistical.layout import Layout
from fairseq_amr.systems.statistical.ltag.supertags import (
    ANCHOR,
    SITES,
    Supertag,
    arguments,
    frame_of,
    site_of,
)
from fairseq_amr.systems.statistical.ordering import child_features
from fairseq_amr.systems.statistical.tree import TOP, Concept
from fairseq_amr.systems.statistical.word_forms import phrase_class

_LEFT_BY_DEFAULT = (TOP, ":ARG0", ":domain", ":op1", ":op2", ":snt1", ":snt2")
_LEAST_CASES_OF_A_FRAME = 2


def train_chooser(layouts: Iterable[Layout]) -> dict[str, Any]:
    frames: dict[str, list[Case]] = defaultdict(list)
    sites: list[Case] = []
    for layout in layouts:
        trees = {head: Supertag(each.tag, frame_of(each)) for head, each in layout.items()}
        for head, tree in trees.items():
            mother = trees[head.parent] if head.parent else None
            frames[_roles(head)].append(
                (_frame_features(head, tree.tag, mother), " ".join(tree.frame))
            )
            if head.parent and mother and head not in arguments(head.parent):
                site = site_of(head, layout[head.parent])
                sites.append((_site_features(head, head.parent, tree.tag, mother), str(site)))
    return {
        "frames": {
            roles: train_classifier(cases)
            for roles, cases in frames.items()
            if roles and len(cases) >= _LEAST_CASES_OF_A_FRAME
        },
        "sites": train_classifier(sites, list(SITES)),
    }


class Chooser:
    def __init__(self, stored: dict[str, Any]) -> None:
        self._frames = {roles: Classifier(each) for roles, each in stored["frames"].items()}
        self._sites = Classifier(stored["sites"])

    def supertags(self, tree: Concept, tags: Mapping[Concept, str]) -> dict[Concept, Supertag]:
        chosen: dict[Concept, Supertag] = {}
        for word in tree.top_down():
            mother, site = chosen[word.parent] if word.parent else None, None
            if word.parent and mother and word not in arguments(word.parent):
                site = SITES[
                    self._sites.best(_site_features(word, word.parent, tags[word], mother))
                ]
            chosen[word] = Supertag(tags[word], self._frame(word, tags[word], mother), site)
        return chosen

    def _frame(self, word: Concept, tag: str, mother: Supertag | None) -> tuple[str, ...]:
        if classifier := self._frames.get(_roles(word)):
            return tuple(classifier.best(_frame_features(word, tag, mother)).split())
        roles = _roles(word).split()
        left = [role for role in roles if role in _LEFT_BY_DEFAULT]
        return (*left, ANCHOR, *(role for role in roles if role not in _LEFT_BY_DEFAULT))


def _roles(word: Concept) -> str:
    return " ".join(child.role for child in arguments(word))


def _frame_features(word: Concept, tag: str, mother: Supertag | None) -> list[str]:
    features = [
        f"word {word.key}",
        f"tag {tag}",
        f"both {word.label} {tag}",
        f"role {word.role} {tag}",
    ]
    if mother:
        features.append(f"mother {word.role} {mother.tag} {' '.join(mother.frame[:5])}")
    for child in arguments(word)[:4]:
        features += (f"{child.role} {child.label}", f"class {child.role} {phrase_class(child)}")
    return features


def _site_features(word: Concept, head: Concept, tag: str, mother: Supertag) -> list[str]:
    features = [
        *child_features(word, head),
        f"tags {tag} {mother.tag}",
        f"mother {mother.tag} {' '.join(mother.frame[:5])}",
    ]
    return [word.role, *(f"{word.role} {feature}" for feature in features)]
