"""Puts a clause into another tense, by changing its finite verb and nothing else.

>>> from fairseq_amr.english.edits import edited
>>> words = Words("She won't be told.")
>>> edited(words, in_tense(words, Clause(1, {3: "tell"}, "singular"), "past"))
"She wasn't told."
>>> words = Words("They often ate figs.")
>>> edited(words, in_tense(words, Clause(2, {2: "eat"}, "plural"), "future"))
'They will often eat figs.'
"""

from collections.abc import Mapping
from typing import NamedTuple

from fairseq_amr.english.edits import Edits
from fairseq_amr.english.inflection import inflections
from fairseq_amr.english.sentence import Words
from fairseq_amr.english.stems import lemmas, likely_lemma
from fairseq_amr.english.tense import Clauses
from fairseq_amr.english.tense_finite import after, before
from fairseq_amr.english.tense_words import (
    AUXILIARIES,
    DEMONSTRATIVES,
    DETERMINERS,
    FUTURE,
    PAST,
    SUBJECT_PRONOUNS,
    tags_of,
)

_BE = {"i": ("am", "was"), "singular": ("is", "was"), "plural": ("are", "were")}
_PAST_MODALS = {
    "can": "could",
    "can't": "couldn't",
    "cannot": "could not",
    "may": "could",
    "must": "had to",
}
_INFINITIVES = {"can": "be able to", "can't": "be able to", "cannot": "be able to"}


class Clause(NamedTuple):
    finite: int  # the place of the word that carries the tense
    heads: Mapping[int, str]  # the places of the words that share it, each with its likely lemma
    subject: str  # i, singular or plural


def in_tense(words: Words, clause: Clause, tense: str) -> Edits:
    """Return the edits that give a clause a tense. There are none if no rule is safe."""
    if words[clause.finite + 1] == "n't":  # tokenised text, where "will n't" would be wrong
        return {}
    if Clauses(words).may_be_has(clause.finite) or _is_idiom(words, clause.finite):
        return {}
    change = _Change(words, clause)
    return change.to_future() if tense == FUTURE else change.to(tense)


def conjugated(lemma: str, tense: str, subject: str) -> str:
    """Return the past or the present of a verb.

    >>> [conjugated(verb, "present", "singular") for verb in ("be", "have", "zorb")]
    ['is', 'has', 'zorbs']
    """
    if lemma == "be":
        return _BE[subject][tense == PAST]
    tag = "VBD" if tense == PAST else "VBZ" if subject == "singular" else ""
    return inflections(lemma, "verb").get(tag, lemma)


def _is_idiom(words: Words, finite: int) -> bool:
    """Tell "used to" and "have got", which have no other tense."""
    has_got = "got" in (words[finite], words[after(words, finite)]) and any(
        words[each] in ("have", "has", "'ve", "'s") for each in (before(words, finite), finite)
    )
    return has_got or words.has(finite, ("used", "to"))


class _Change:
    def __init__(self, words: Words, clause: Clause) -> None:
        self._words, self._clause, self._finite = words, clause, clause.finite
        self._word, clauses = words[clause.finite], Clauses(words)
        kind = clauses.kind_of_auxiliary(clause.finite)
        is_own_verb = kind in ("have", "do") and clause.finite in clause.heads
        self._kind = None if kind == "get" or is_own_verb else kind
        self._is_inverted = self._kind is not None and clauses.stands_first(clause.finite)
        self._is_contracted = self._word.endswith("n't")
        self._is_denied = words[clause.finite + 1] in ("not", "never")
        self._head = min(clause.heads, default=clause.finite)

    def to_future(self) -> Edits:
        words, finite = self._words, self._finite
        will = "won't" if self._is_contracted else "will not" if self._word == "cannot" else "will"
        if self._kind is None:
            start = before(words, finite) + 1
            if words[start - 1] in ('"', "”"):  # its subject follows it: '"No," said Ada'
                return {}
            edits = {finite: self._lemma(finite)}
            return edits | {start: f"will {edits.get(start, words.texts[start])}"}
        if self._kind == "do":
            return {finite: will}
        verb = _INFINITIVES.get(self._word) if self._kind == "modal" else self._kind
        if self._word == "must" and not self._is_denied:
            verb = "have to"
        place = self._place_of_second_verb()
        if verb is None or place is None:
            return {}
        return {finite: will, place: f"{verb} {words.texts[place]}"}

    def to(self, tense: str) -> Edits:
        words, finite, word = self._words, self._finite, self._word
        going = after(words, finite)
        if self._kind == "be" and words.has(going, ("going", "to")) and self._head > going:
            edits = self._without_will(tense, after(words, going + 1))
            return edits and edits | {going: "", going + 1: ""}
        if self._kind == "modal" and AUXILIARIES[word].tense == FUTURE:
            verbs = (n for n in range(finite, self._head) if words[n] in ("be", "have"))
            return self._without_will(tense, next(verbs, self._head))
        if self._kind == "modal":
            return self._past_of_modal() if tense == PAST else {}
        if self._kind is None:
            return self._inflected(tense, finite)
        return {finite: self._auxiliary(self._kind, tense)}

    def _past_of_modal(self) -> Edits:
        words, finite, word = self._words, self._finite, self._word
        verb = after(words, finite)
        if word in ("should", "shouldn't") and "VB" in tags_of(words[verb]):
            participle = inflections(words[verb], "verb").get("VBN", words[verb])
            return {verb: f"have {participle}"}
        # A negation lies inside "may" and "must", but outside "could" and "had to".
        if (word in ("may", "must") and self._is_denied) or (word == "must" and self._is_inverted):
            return {}
        return {finite: _PAST_MODALS[word]} if word in _PAST_MODALS else {}

    def _without_will(self, tense: str, verb: int) -> Edits:
        words, finite = self._words, self._finite
        is_perfect = words[verb] == "have" and verb != self._head
        if words[verb] == "be" or is_perfect:
            return {finite: self._auxiliary(words[verb], tense), verb: ""}
        if self._is_contracted or self._is_inverted or words[finite + 1] == "not":
            return {finite: self._auxiliary("do", tense)}
        inflected = self._inflected(tense, verb) if verb != finite else {}
        return inflected and inflected | {finite: ""}

    def _inflected(self, tense: str, verb: int) -> Edits:
        """Inflect a verb, and those that are coordinated with it and have no form of their own."""
        others = (n for n in self._clause.heads if n > verb and "VB" in tags_of(self._words[n]))
        places = [verb, *others] if verb in self._clause.heads else [verb]
        if tense == PAST and "lie" in map(self._lemma, places):  # "lay" or "lied"
            return {}
        return {n: conjugated(self._lemma(n), tense, self._clause.subject) for n in places}

    def _auxiliary(self, lemma: str, tense: str) -> str:
        form = conjugated(lemma, tense, self._clause.subject)
        return form + ("" if not self._is_contracted else " not" if form == "am" else "n't")

    def _lemma(self, place: int) -> str:
        word, lemma = self._words[place], self._clause.heads.get(place, "")
        return lemma if lemma in lemmas(word) else likely_lemma(word)

    def _place_of_second_verb(self) -> int | None:
        """Return the place before which "be" goes in "will not be late" or "will it be late"."""
        words, place = self._words, self._finite + 1
        if self._is_inverted:
            is_word = words[place] in SUBJECT_PRONOUNS | {"there"} or (
                words[place] in DEMONSTRATIVES and after(words, place) == self._head
            )
            start = before(words, self._head)
            if not is_word and (start <= self._finite or words[start] in DETERMINERS):
                return None
            place = place + 1 if is_word else start + 1
        while words[place] in ("not", "never", "also", "still", "always"):
            place += 1
        return place if words[place][:1].isalnum() else None
