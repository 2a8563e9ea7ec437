"""Which of a graph's content a sentence expresses.

This looks for words, not meaning: it misses a paraphrase, and cannot see who did what to whom.
So read a system's coverage against that of the references, which is itself below 1.
"""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from fairseq_amr.evaluation.content import Item
from fairseq_amr.text.numbers import numbers_in, parse_number

_WORD = re.compile(r"[^\W_]+")
_NEGATOR = re.compile(
    r"n['’]t\b|\b(?:no|not|never|none|nothing|nobody|nowhere|neither|nor|without|cannot|non|nope"
    r"|unless|(?:do|does|did|is|are|was|ca|wo)nt)\b"
)
_NEGATIVE_AFFIX = re.compile(r"(?:un|in|im|il|ir|dis|non)(.{3,})|(.{3,})less(?:ly|ness)?")
_NEGATIVE_WORDS = {"impossible", "unable"}  # both stand for possible-01
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"
_IMPLICIT_ONE = {"a", "an", "single", "another", "each", "every", "per"}


def unsaid(items: Iterable[Item], sentence: str) -> list[Item]:
    """The items that the sentence does not express. Each negation needs a cue of its own."""
    said = _Sentence(sentence)
    return [item for item in items if not said.expresses(item)]


class _Sentence:
    def __init__(self, sentence: str) -> None:
        self._text = sentence.casefold()
        self._words = _WORD.findall(self._text)
        self._vocabulary = set(self._words)
        self._numbers = numbers_in(sentence)
        self._negators = len(_NEGATOR.findall(self._text))
        self._negated = Counter(
            found[1] or found[2] for w in self._words if (found := _NEGATIVE_AFFIX.fullmatch(w))
        )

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
        stems = self._vocabulary | self._negated.keys()
        return words[0] in stems or any(_related(words[0], word) for word in stems)

    def _has_name_part(self, part: str) -> bool:
        """As it is, or as a plural, an adjective such as "Italian", or glued to a number."""
        if part in self._vocabulary:
            return True
        pattern = re.compile(rf"{re.escape(part)}(e?s|[0-9]+)" if part.isalpha() else "$^")
        stem = part.rstrip("aeiouy")
        adjectives = {
            base + end for base in (part, stem) for end in ("n", "an", "ian", "ese", "ish")
        }
        adjectives.add(stem if part.endswith("ny") else part)  # Germany
        return any(word in adjectives or pattern.fullmatch(word) for word in self._vocabulary)

    def _has_number(self, text: str, role: str) -> bool:
        if re.search(rf"(?<![0-9])(?<![0-9][.,]){re.escape(text)}(?![.,]?[0-9])", self._text):
            return True
        value = parse_number(text.lstrip("+-"))
        if value is None:
            return False
        if text.startswith("-"):
            if (text, role) == ("-1", ":value") and self._vocabulary & {"last", "final"}:
                return True
            return value in self._numbers and bool(re.search("minus|negative|below|−", self._text))
        if role == ":month" and value in range(1, 13):
            month = _MONTHS.split()[int(value) - 1]
            if any(word.startswith(month) for word in self._vocabulary):
                return True
        return value in self._numbers or (value == 1 and bool(self._vocabulary & _IMPLICIT_ONE))

    def _use_negation(self, concept: str) -> bool:
        if concept == "possible" and self._vocabulary & _NEGATIVE_WORDS:
            return True
        for stem, count in self._negated.items():
            if count and _related(concept, stem):
                self._negated[stem] -= 1
                return True
        self._negators -= 1
        return self._negators >= 0


def _related(concept: str, word: str) -> bool:
    """Whether the word is an inflection of the concept or, by its spelling, derived from it."""
    derived = len(concept) >= 4 and word.startswith(concept[: max(4, len(concept) - 2)])
    return concept == word or derived or concept in _lemmas(word)


@lru_cache(maxsize=100_000)
def _lemmas(word: str) -> frozenset[str]:
    from lemminflect import getAllLemmas

    known = {lemma for lemmas in getAllLemmas(word).values() for lemma in lemmas}
    return frozenset(known or {word.removesuffix("s")})
