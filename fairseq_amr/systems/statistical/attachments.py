"""A discriminative model of how a child joins its head: on which side, between which fillers.

These are the argument realisations of Flanigan et al. (2016). Each role has a classifier of its
own, and the rare ones share one.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from fairseq_amr.systems.statistical.classifier import (
    Case,
    Classifier,
    of_common_classes,
    train_classifier,
)
from fairseq_amr.systems.statistical.layout import Attachment, Phrase
from fairseq_amr.systems.statistical.ordering import child_features
from fairseq_amr.systems.statistical.tree import Concept
from fairseq_amr.systems.statistical.word_forms import phrase_class

_OTHER_ROLES = ""
_BARE = (str(Attachment(True, (), ())), str(Attachment(False, (), ())))
_LEAST_CASES_OF_A_ROLE = 8
_MOST_CLASSES = 80


def train_attachments(phrases: Iterable[Phrase]) -> dict[str, Any]:
    by_role: dict[str, list[Case]] = defaultdict(list)
    for phrase in phrases:
        for child, attachment in phrase.attachments.items():
            by_role[child.role].append((_features(child, phrase.head, phrase.tag), str(attachment)))
    rare = [role for role, cases in by_role.items() if len(cases) < _LEAST_CASES_OF_A_ROLE]
    by_role[_OTHER_ROLES] = [case for role in rare for case in by_role.pop(role)]
    return {
        role: train_classifier(of_common_classes(cases, _MOST_CLASSES, _BARE), _BARE)
        for role, cases in by_role.items()
    }


class Attachments:
    def __init__(self, stored: dict[str, Any]) -> None:
        self._classifiers = {role: Classifier(each) for role, each in stored.items()}
        names = {name for each in self._classifiers.values() for name in each.classes}
        self._parsed = {name: Attachment.parse(name) for name in names}

    def ranked(self, child: Concept, head: Concept, tag: str) -> list[tuple[Attachment, float]]:
        """With log-probabilities, best first, where the head's words have the tag."""
        classifier = self._classifiers.get(child.role) or self._classifiers[_OTHER_ROLES]
        ranked = classifier.ranked(_features(child, head, tag))
        return [(self._parsed[name], score) for name, score in ranked]


def _features(child: Concept, head: Concept, tag: str) -> list[str]:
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
