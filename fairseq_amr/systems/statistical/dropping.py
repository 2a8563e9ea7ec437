"""Concept dropping: removes the branches that no word will realise, such as a command's `you`.

This is the first classifier of Pourdamghani et al. (2016). It never takes away a name, a number
other than 1, a concept that training lacked, or a negation, except where the negated concept has a
word of its own such as "unhappy".
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from fairseq_amr.english.negation import negated_base
from fairseq_amr.systems.statistical.classifier import Case, Classifier, train_classifier
from fairseq_amr.systems.statistical.examples import Example
from fairseq_amr.systems.statistical.stored import StoredDropper
from fairseq_amr.systems.statistical.tree import NEGATION, TOP, Concept
from fairseq_amr.systems.statistical.word_forms import word_class

_SAID, _UNSAID = "said", "unsaid"
_LEAST_TIMES_UNSAID = 2
_SURE_ENOUGH = math.log(0.5)


def _drop(tree: Concept, is_dropped: Callable[[Concept], bool]) -> None:
    """Test each branch from the top down. A dropped negation becomes a mark on its head."""
    heads = [tree]
    for head in heads:
        head.unsaid += [child for child in head.children if child.role != TOP and is_dropped(child)]
        head.children = [child for child in head.children if child not in head.unsaid]
        if any(child.is_negation for child in head.unsaid):
            head.marks += (NEGATION,)
        heads += head.children


def drop_unaligned(example: Example) -> None:
    _drop(example.tree, lambda concept: not _is_said(concept, example))


def train_dropper(examples: Sequence[Example]) -> StoredDropper:
    """Learn which branches to drop, from examples that still have all of theirs."""
    cases: list[Case] = []
    unsaid: Counter[str] = Counter()
    affixed: Counter[str] = Counter()
    for example in examples:
        for head, child, is_said in _decisions(example):
            cases.append((_features(child, head), _SAID if is_said else _UNSAID))
            unsaid.update(() if is_said else (each.label for each in child.top_down()))
            if child.is_negation:
                has_affix = not is_said and _has_negative_affix(head, example)
                affixed[head.key] += 1 if has_affix else -1
    return {
        "classifier": train_classifier(cases, (_SAID, _UNSAID)),
        "omissible": sorted(each for each, count in unsaid.items() if count >= _LEAST_TIMES_UNSAID),
        "affixed": sorted(key for key, lead in affixed.items() if lead >= _LEAST_TIMES_UNSAID),
    }


class Dropper:
    def __init__(self, stored: StoredDropper) -> None:
        self._classifier = Classifier(stored["classifier"])
        self._omissible = set(stored["omissible"])
        self._affixed = set(stored["affixed"])

    def drop(self, tree: Concept) -> None:
        _drop(tree, self._is_dropped)

    def _is_dropped(self, concept: Concept) -> bool:
        assert concept.parent
        if concept.is_negation:
            is_alone = sum(each.is_negation for each in concept.parent.children) == 1
            return is_alone and concept.parent.key in self._affixed
        if not all(map(self._may_go, concept.top_down())):
            return False
        return self._classifier.predict(_features(concept, concept.parent))[_UNSAID] > _SURE_ENOUGH

    def _may_go(self, concept: Concept) -> bool:
        is_number = concept.label.isdigit() and concept.label != "1"
        is_content = concept.text is not None or concept.is_negation or is_number
        return not is_content and concept.label in self._omissible


def _is_said(concept: Concept, example: Example) -> bool:
    return any(each in example.spans for each in concept.top_down())


def _has_negative_affix(concept: Concept, example: Example) -> bool:
    word = "".join(example.form(concept)).lower()
    stem = concept.lemma[:-1]
    if stem and word.startswith(stem):
        return "less" in word.removeprefix(stem)
    return negated_base(word) is not None


def _decisions(example: Example) -> Iterator[tuple[Concept, Concept, bool]]:
    heads = list(example.tree.children)
    for head in heads:
        for child in head.children:
            is_said = _is_said(child, example)
            heads += [child] * is_said
            yield head, child, is_said


def _features(child: Concept, head: Concept) -> list[str]:
    own, edge = child.label, f"{child.role} {child.label}"
    above = head.parent.label if head.parent else ""
    below = sorted({each.label for each in child.top_down()[1:]})
    roles = " ".join(each.role for each in head.children)
    return [
        f"own {own} {bool(below)}",
        f"role {child.role} {word_class(child)} {bool(below)}",
        f"edge {edge}",
        f"head {edge} {head.key}",
        f"class {edge} {word_class(head)} {head.role}",
        f"marks {edge} {head.marks}",
        f"above {edge} {head.role} {above}",
        f"slot {child.role} {head.label}",
        f"roles {edge} {roles}",
        *(f"sibling {own} {each.label}" for each in head.children[:6] if each is not child),
        *(f"below {label}" for label in below[:8]),
    ]
