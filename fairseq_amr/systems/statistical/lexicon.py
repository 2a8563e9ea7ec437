"""The words that say one concept, with two scores for each choice.

`form` is how often training chose the words, for this key in this role, backed off step by step to
the bare label and then to the lemma's inflections. `tag` is a classifier's view of their part of
speech, which carries over to concepts that training lacked.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from fairseq_amr.systems.statistical.classifier import Classifier, train_classifier
from fairseq_amr.systems.statistical.examples import Example
from fairseq_amr.systems.statistical.search.forest import Cell, Edge
from fairseq_amr.systems.statistical.stored import StoredLexicon
from fairseq_amr.systems.statistical.tokens import Words
from fairseq_amr.systems.statistical.tree import NEGATION, Concept
from fairseq_amr.systems.statistical.word_forms import (
    NONE,
    filled,
    guessed_forms,
    is_structure,
    phrase_class,
    tag_of,
    word_class,
)

WEIGHTS = {"form": 0.6, "tag": 0.4, "wordless": 0.0}

_PRIOR_COUNT = 2.0  # how many observations the level below is worth
_UNHEARD_OF = math.log(1e-4)
_MOST_FORMS, _MOST_TAGS = 6, 3
_FORM_MARGIN = 6.0


class Form(NamedTuple):
    words: Words  # with placeholders filled
    tag: str
    features: dict[str, float]

    @property
    def merit(self) -> float:
        return self.features["form"] + self.features["tag"] / 2


def may_say(concept: Concept, words: Words) -> bool:
    """Refuse words that lose a name or a whole branch, or change a number or a question."""
    if ("?" in words) != (concept.parent is None and concept.label == "?"):
        return False
    if concept.parent is None:
        return True
    numerals = [word for word in words if any(map(str.isdigit, word))]
    if any(not re.fullmatch(f"{re.escape(concept.lemma)}(st|nd|rd|th)?", w) for w in numerals):
        return False
    if concept.text is not None:
        return concept.lemma in words
    if concept.lemma.isdigit():
        return bool(words) and (concept.role != ":quant" or tag_of(concept, words) != "ORD")
    return bool(words or (concept.children and NEGATION not in concept.marks))


def train_lexicon(examples: Sequence[Example]) -> StoredLexicon:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    cases = []
    for example in examples:
        for concept in example.tree.top_down():
            words = example.form(concept)
            cases.append((_features(concept), tag_of(concept, words)))
            for context in _contexts(concept):
                counts[context][" ".join(words)] += 1
    return {"counts": counts, "tags": train_classifier(cases, (NONE,))}


class Lexicon:
    def __init__(self, stored: StoredLexicon) -> None:
        self._counts, self._tags = stored["counts"], Classifier(stored["tags"])

    def choices(self, tree: Concept) -> dict[Concept, "Choices"]:
        choices = {}
        for concept in tree.top_down():
            counts = [self._counts.get(context, {}) for context in _contexts(concept)]
            choices[concept] = Choices(concept, counts, self._tags.predict(_features(concept)))
        return choices


class Choices:
    """The words that the lexicon offers for one concept in its context, with their scores."""

    def __init__(
        self, concept: Concept, counts: list[dict[str, int]], tags: dict[str, float]
    ) -> None:
        self._concept, self._tags = concept, tags
        self._counts = [(each, sum(each.values())) for each in counts]
        self._forms: dict[Words, Form | None] = {}
        guesses = set(guessed_forms(concept).values())
        if is_structure(concept) and may_say(concept, ()):
            guesses = {()}
        elif NEGATION in concept.marks:
            guesses = {("not", *words) for words in guesses}
        odds = {w: math.exp(tags.get(tag_of(concept, w), _UNHEARD_OF)) for w in sorted(guesses)}
        self._guesses = {words: each / sum(odds.values()) for words, each in odds.items()}
        offers = dict.fromkeys([*(tuple(text.split()) for text in counts[0]), *self._guesses])
        forms = sorted(filter(None, map(self.form, offers)), key=lambda form: -form.merit)
        self.best = [f for f in forms[:_MOST_FORMS] if f.merit > forms[0].merit - _FORM_MARGIN]

    def form(self, words: Words) -> Form | None:
        """Score any words as a form of the concept. Return None if `may_say` refuses them."""
        if words not in self._forms:
            self._forms[words] = self._scored(words) if may_say(self._concept, words) else None
        return self._forms[words]

    def cell(self, kind: str = "") -> Cell:
        """The best forms, as rules of this kind."""
        return Cell(Edge(form.words, form.features, kind, self._concept.key) for form in self.best)

    def by_tag(self) -> dict[str, Cell]:
        """The best forms, in a cell for each of their few best tags."""
        cells: dict[str, Cell] = defaultdict(Cell)
        for words, tag, features in self.best:
            cells[tag].edges.append(Edge(words, features))
        return dict(islice(cells.items(), _MOST_TAGS))

    def _scored(self, words: Words) -> Form:
        probability, text = self._guesses.get(words, math.exp(_UNHEARD_OF)), " ".join(words)
        for counts, total in self._counts:
            smoothed = counts.get(text, 0) + _PRIOR_COUNT * probability
            probability = smoothed / (total + _PRIOR_COUNT)
        tag = tag_of(self._concept, words)
        features = {
            "form": math.log(probability),
            "tag": self._tags.get(tag, _UNHEARD_OF),
            "wordless": float(not words),
        }
        return Form(filled(self._concept, words), tag, features)


def _contexts(concept: Concept) -> list[str]:
    """List the contexts in which forms are counted, from the most general to the most specific."""
    label = concept.label + f"/{NEGATION}" * (NEGATION in concept.marks)
    head = concept.parent.label if concept.parent else ""
    in_role = f"{concept.key} {concept.role}"
    return [label, in_role, f"{in_role} {head}" if head else f"{in_role} {concept.children[0].key}"]


def _features(concept: Concept) -> list[str]:
    kind, head = word_class(concept), concept.parent
    slot = f"{kind} {concept.role}"
    features = [
        f"label {concept.label}",
        f"class {kind} {concept.is_frame} {concept.marks}",
        f"slot {slot}",
        f"roles {kind} {' '.join(child.role for child in concept.children)}",
        *(f"unsaid {kind} {child.role} {child.label}" for child in concept.unsaid[:4]),
        *(f"return {kind} {role}" for role, _ in concept.returns[:4]),
    ]
    for child in concept.children[:6]:
        features.append(f"child {kind} {child.role} {child.key}")
        features.append(f"child class {kind} {child.role} {phrase_class(child)} {child.marks}")
    if head is None:  # the final mark, which depends on the whole sentence
        labels = sorted({each.label for each in concept.top_down()})
        return features + [f"holds {label}" for label in labels[:12]]
    return [
        *features,
        f"head {slot} {head.key}",
        f"head class {slot} {word_class(head)} {head.role}",
        f"head marks {slot} {head.marks}",
        *(f"sibling {kind} {each.label}" for each in head.unsaid[:4]),
    ]
