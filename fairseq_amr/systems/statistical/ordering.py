"""Classifiers that arrange a head's children: their order, and the fillers around each.

For the order (Pourdamghani et al. 2016), one classifier tells whether a child comes before its
head, and one which of two children comes first. The items of a list always keep their order.

An attachment is a child's side and its fillers, the argument realisation of Flanigan et al. (2016).
Each role has a classifier of its own for it, and the rare roles share one.
"""

from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations
from typing import NamedTuple

from fairseq_amr.faithful.pausing import give_way
from fairseq_amr.systems.statistical.classifier import (
    Case,
    Classifier,
    of_common_classes,
    train_classifier,
)
from fairseq_amr.systems.statistical.examples import Attachment, Phrase
from fairseq_amr.systems.statistical.stored import Classifiers
from fairseq_amr.systems.statistical.tree import Concept
from fairseq_amr.systems.statistical.word_forms import phrase_class, word_class

Precedence = dict[tuple[Concept, Concept], float]
FORBIDDEN = -1000.0

_FIRST, _SECOND = "first", "second"
_MOST_COMPARED = 10  # children; among more, a child is compared only with so many before it
_OTHER_ROLES = ""
_BARE = (str(Attachment(True, (), ())), str(Attachment(False, (), ())))
_LEAST_CASES_OF_A_ROLE = 8
_MOST_CLASSES = 80


class Order(NamedTuple):
    score: float
    parts: tuple[Concept, ...]  # the head and its children


def train_ordering(phrases: Iterable[Phrase]) -> Classifiers:
    sides, pairs = [], []
    for phrase in phrases:
        head, places = phrase.head, {part: place for place, part in enumerate(phrase.order)}
        for child in head.children:
            sides.append((_side_features(child, head), _class(places[child] < places[head])))
        for one, other in combinations(head.children[:_MOST_COMPARED], 2):
            if not (one.is_listed and other.is_listed):
                features = _pair_features(one, other, head)
                pairs.append((features, _class(places[one] < places[other])))
    classes = (_FIRST, _SECOND)
    return {"sides": train_classifier(sides, classes), "pairs": train_classifier(pairs, classes)}


class Ordering:
    def __init__(self, stored: Classifiers) -> None:
        self._sides, self._pairs = Classifier(stored["sides"]), Classifier(stored["pairs"])

    def precedence(self, head: Concept) -> Precedence:
        """For pairs among a head and its children, the log-probability that they stand so."""
        scores = {}
        for place, child in enumerate(head.children):
            odds = self._sides.predict(_side_features(child, head))
            scores[child, head], scores[head, child] = odds[_FIRST], odds[_SECOND]
            for earlier in head.children[max(place - _MOST_COMPARED, 0) : place]:
                if earlier.is_listed and child.is_listed:
                    odds = {_FIRST: 0.0, _SECOND: FORBIDDEN}
                else:
                    odds = self._pairs.predict(_pair_features(earlier, child, head))
                scores[earlier, child], scores[child, earlier] = odds[_FIRST], odds[_SECOND]
        return scores

    def best_orders(self, head: Concept, count: int) -> list[Order]:
        return best_orders([head, *head.children], self.precedence(head), count)


def best_orders(parts: list[Concept], precedence: Precedence, count: int) -> list[Order]:
    """Inserts one part after another, in a beam that is exact for up to five."""
    orders = [Order(0.0, ())]
    for part in parts:
        grown = []
        give_way()
        for score, placed in orders[: max(count, 24 if len(parts) <= _MOST_COMPARED else 2)]:
            score += sum(precedence.get((other, part), 0.0) for other in placed)
            for place in range(len(placed), max(len(placed) - _MOST_COMPARED, 0) - 1, -1):
                grown.append(Order(score, (*placed[:place], part, *placed[place:])))
                if place:
                    passed = placed[place - 1]
                    score += precedence.get((part, passed), 0) - precedence.get((passed, part), 0)
        orders = sorted(grown, key=lambda order: -order.score)
    return [order for order in orders[:count] if order.score > orders[0].score + FORBIDDEN / 2]


def child_features(child: Concept, head: Concept) -> list[str]:
    """What tells how a child joins its head, whatever its role."""
    kind, of_head = phrase_class(child), word_class(head)
    below = child.top_down()
    size = min(len(below), 4)
    asks = any(each.label == "amr-unknown" for each in below[:6])
    return [
        f"child {child.key}",
        f"head {head.key}",
        f"both {head.label} {child.label}",
        f"classes {of_head} {kind} {size}",
        f"head and class {head.label} {kind}",
        f"class and child {of_head} {child.label}",
        f"marks {kind} {child.marks} {head.marks}",
        f"place {of_head} {head.role} {kind}",
        f"asks {asks} {size}",
        f"roles {of_head} {' '.join(each.role for each in head.children[:6])}",
        f"inner roles {kind} {' '.join(each.role for each in child.children[:6])}",
        *(f"inner {kind} {each.role} {each.label}" for each in child.children[:3]),
    ]


def _class(is_first: bool) -> str:
    return _FIRST if is_first else _SECOND


def _side_features(child: Concept, head: Concept) -> list[str]:
    features = child_features(child, head)
    return [child.role, features[0], *(f"{child.role} {feature}" for feature in features)]


def _pair_features(one: Concept, other: Concept, head: Concept) -> list[str]:
    roles = f"{one.role} {other.role}"
    features = [
        roles,
        f"head {roles} {head.label}",
        f"head class {roles} {word_class(head)}",
        f"classes {roles} {phrase_class(one)} {phrase_class(other)}",
        f"labels {one.label} {other.label}",
    ]
    for name, child in (("one", one), ("other", other)):
        features += (
            f"{name} {child.role} {child.label}",
            f"{name} {roles} {child.label}",
            f"{name} {child.role} under {head.label}",
            f"{name} {child.role} {phrase_class(child)} {min(len(child.top_down()), 5)}",
        )
    return features


def train_attachments(phrases: Iterable[Phrase]) -> Classifiers:
    by_role: dict[str, list[Case]] = defaultdict(list)
    for phrase in phrases:
        for child, attachment in phrase.attachments.items():
            by_role[child.role].append(
                (_attachment_features(child, phrase.head, phrase.tag), str(attachment))
            )
    rare = [role for role, cases in by_role.items() if len(cases) < _LEAST_CASES_OF_A_ROLE]
    by_role[_OTHER_ROLES] = [case for role in rare for case in by_role.pop(role)]
    return {
        role: train_classifier(of_common_classes(cases, _MOST_CLASSES, _BARE), _BARE)
        for role, cases in by_role.items()
    }


class Attachments:
    def __init__(self, stored: Classifiers) -> None:
        self._classifiers = {role: Classifier(each) for role, each in stored.items()}
        names = {name for each in self._classifiers.values() for name in each.classes}
        self._parsed = {name: Attachment.parse(name) for name in names}

    def ranked(self, child: Concept, head: Concept, tag: str) -> list[tuple[Attachment, float]]:
        """With log-probabilities, best first, where the head's words have the tag."""
        classifier = self._classifiers.get(child.role) or self._classifiers[_OTHER_ROLES]
        ranked = classifier.ranked(_attachment_features(child, head, tag))
        return [(self._parsed[name], score) for name, score in ranked]


def _attachment_features(child: Concept, head: Concept, tag: str) -> list[str]:
    above = head.parent.label if head.parent else ""
    return [
        *child_features(child, head),
        f"tag {tag}",
        f"tag and class {tag} {phrase_class(child)} {child.marks}",
        f"tag and head {tag} {head.label}",
        f"tag and place {tag} {head.role}",
        f"above {above} {head.role}",
        *(f"unsaid {each.role} {each.label}" for each in (*child.unsaid[:2], *head.unsaid[:2])),
    ]
