"""Which of a graph's content a sentence expresses.

This looks for words, not meaning: it misses a paraphrase, and cannot see who did what to whom.
So read a system's coverage against that of the references, which is itself below 1.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property

from fairseq_amr.evaluation.content import Item
from fairseq_amr.text.negation import NEGATOR, negated_base
from fairseq_amr.text.numbers import IMPLICIT_ONE, MONTHS, numbers_in, parse_number
from fairseq_amr.text.stems import lemmas, name_adjectives

_WORD = re.compile(r"[^\W_]+")
_NUMBER_START = re.compile(r"(?<![0-9])(?<![0-9][.,])")
_NUMBER_END = re.compile(r"(?![.,]?[0-9])")
_NEGATIVE_WORDS = {"impossible", "unable"}  # both stand for possible-01


def unsaid(items: Iterable[Item], sentence: str) -> list[Item]:
    """The items that the sentence does not express. Each negation needs a cue of its own."""
    said = _Sentence(sentence)
    return [item for item in items if not said.expresses(item)]


def are_said(items: Iterable[Item], sentence: str) -> list[bool]:
    """`unsaid` as a verdict on each item, which tells equal items apart."""
    return list(map(_Sentence(sentence).expresses, items))


def times_said(item: Item, text: str) -> int:
    """How often a text has a form of a concept, or a name or number as it is spelled.

    >>> times_said(Item("concept", "run"), "Runners ran and run.")
    2
    """
    wanted, words = _WORD.findall(item.text.casefold()), _WORD.findall(text.casefold())
    if not wanted or item.kind == "negation":
        return 0
    # All the words have to be there, or `in-vitro` would count every "in".
    matches = _related if item.kind == "concept" else str.__eq__
    starts = [start for start, word in enumerate(words) if matches(wanted[0], word)]
    return sum(words[start + 1 : start + len(wanted)] == wanted[1:] for start in starts)


class _Sentence:
    def __init__(self, sentence: str) -> None:
        self._text = sentence.casefold()
        self._words = _WORD.findall(self._text)
        self._vocabulary = set(self._words)
        self._sentence = sentence
        self._spelled: dict[str, bool] = {}
        self._negators = len(NEGATOR.findall(self._text))
        self._negated = Counter(filter(None, map(negated_base, self._words)))
        self._stems = sorted(self._vocabulary | self._negated.keys())

    @cached_property
    def _numbers(self) -> set[Fraction]:
        return numbers_in(self._sentence)

    @cached_property
    def _lemmas(self) -> set[str]:
        return set(self._stems).union(*map(lemmas, self._stems))

    @cached_property
    def _without_digits(self) -> set[str]:
        return {word.rstrip("0123456789") for word in self._vocabulary}

    def expresses(self, item: Item) -> bool:
        text = item.text.casefold()
        if item.kind == "negation":
            return self._use_negation(text)
        if item.kind == "number":
            return self._has_number(text, item.role)
        words = _WORD.findall(text)
        if not words:
            return text in self._text
        if item.kind == "name":
            return all(self._has_name_part(word) for word in words)
        # The first word of `give-up` carries it; its particle may be anywhere.
        return self._has_related(words[0])

    def _has_related(self, concept: str) -> bool:
        """Whether any word is `_related`, without trying each."""
        if concept in self._vocabulary:
            return True
        if opening := _opening(concept):
            place = bisect_left(self._stems, opening)
            if place < len(self._stems) and self._stems[place].startswith(opening):
                return True
        return concept in self._lemmas

    def _has_name_part(self, part: str) -> bool:
        """As it is, or as a plural, an adjective such as "Italian", or glued to a number."""
        if part in self._vocabulary:
            return True
        forms = name_adjectives(part)
        if part.isalpha():
            if part in self._without_digits:
                return True
            forms |= {part + "s", part + "es"}
        return not forms.isdisjoint(self._vocabulary)

    def _has_number(self, text: str, role: str) -> bool:
        if text not in self._spelled:
            self._spelled[text] = _stands_alone(text, self._text)
        if self._spelled[text]:
            return True
        value = parse_number(text.lstrip("+-"))
        if value is None:
            return False
        if text.startswith("-"):
            if (text, role) == ("-1", ":value") and self._vocabulary & {"last", "final"}:
                return True
            return value in self._numbers and bool(re.search("minus|negative|below|−", self._text))
        if role == ":month" and value in range(1, 13):
            month = MONTHS[int(value) - 1][:3]
            if any(word.startswith(month) for word in self._vocabulary):
                return True
        return value in self._numbers or (value == 1 and bool(self._vocabulary & IMPLICIT_ONE))

    def _use_negation(self, concept: str) -> bool:
        if concept == "possible" and self._vocabulary & _NEGATIVE_WORDS:
            return True
        for stem, count in self._negated.items():
            if count and _related(concept, stem):
                self._negated[stem] -= 1
                return True
        self._negators -= 1
        return self._negators >= 0


def _stands_alone(number: str, text: str) -> bool:
    """Whether the text has these characters, and not only inside a longer number."""
    start = text.find(number)
    while start >= 0:
        if _NUMBER_START.match(text, start) and _NUMBER_END.match(text, start + len(number)):
            return True
        start = text.find(number, start + 1)
    return False


def _related(concept: str, word: str) -> bool:
    """Whether the word is an inflection of the concept or, by its spelling, derived from it."""
    opening = _opening(concept)
    return concept == word or bool(opening and word.startswith(opening)) or concept in lemmas(word)


def _opening(concept: str) -> str:
    """How the words that are derived from a concept start. A short one has none."""
    return concept[: max(4, len(concept) - 2)] if len(concept) >= 4 else ""
