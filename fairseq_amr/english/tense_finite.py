"""Whether a word with no auxiliary is a finite verb.

Its form cannot tell "the plans" from "she plans", nor "the man killed a wolf" from "the man killed
in the war". The words before it can, together with what the caller knows of its place in a graph.

>>> from fairseq_amr.english.sentence import Words
>>> words = Words("Price rises worry us, because the price rises daily.")
>>> [is_finite(words, Head(verb, is_main=False, subjects=[verb - 1])) for verb in (1, 8)]
[False, True]
"""

from collections.abc import Collection
from typing import NamedTuple

from fairseq_amr.english.sentence import Words
from fairseq_amr.english.tense_words import (
    AUXILIARIES,
    COORDINATORS,
    DEMONSTRATIVES,
    DETERMINERS,
    MARKS,
    OBJECT_PRONOUNS,
    PREPOSITIONS,
    QUESTION_WORDS,
    RELATIVES,
    SUBJECT_PRONOUNS,
    SUBORDINATORS,
    is_adverb,
    tags_of,
    takes_bare_verb,
)
from fairseq_amr.english.words import word_set

_MOST_ADVERBS = 6
_LONGEST_SUBJECT = 14
_PLURAL_SUBJECTS = word_set("i you we they people police these those others both many some staff")
_REPORTING = word_set("""
    say says said think thinks thought know knows knew believe believes believed hope hopes hoped
    guess suppose sure bet
""")


class Head(NamedTuple):
    """A word that may head a clause, and what is known of it from outside the sentence."""

    place: int
    lemma: str = ""
    is_main: bool = True  # it heads a main clause, if it heads any
    is_modifier: bool = False  # it describes a noun, so its clause could only be a relative one
    is_verb: bool = True  # False if it can only be the complement of a copula
    subjects: Collection[int] = ()  # the places of the words that could belong to its subject
    modifiers: Collection[int] = ()  # those of words that may stand between it and its copula
    described: Collection[int] = ()  # those of the noun that it describes

    def tags(self, words: Words) -> frozenset[str]:
        tags = tags_of(words[self.place], self.lemma)
        return tags if self.is_verb else frozenset(t for t in tags if not t.startswith("V"))


def before(words: Words, place: int) -> int:
    """Return the place of the nearest earlier word that is no adverb, nor a prefix like "re-"."""
    start = place - 2 if words[place - 1] == "-" and words.touches(place) else place
    for earlier in range(start - 1, start - _MOST_ADVERBS, -1):
        if not (is_adverb(words[earlier]) or words.has(earlier, ("no", "longer"))):
            return earlier
    return start - 1


def opens_clause(words: Words, place: int) -> bool:
    """Tell whether no subject stands before a word."""
    previous = words[before(words, place)]
    return previous in MARKS or previous in COORDINATORS or previous == "please"


def is_finite(words: Words, head: Head) -> bool:
    """Tell whether a word that follows no auxiliary is surely a verb with a tense."""
    place, tags = head.place, head.tags(words)
    subject = before(words, place)
    previous, following = words[subject], words[place + 1]
    is_determined = previous in DETERMINERS - DEMONSTRATIVES - {"each"} or previous == "'s"
    is_prefix = following == "-" and words.touches(place + 1)
    if tags.isdisjoint({"VB", "VBZ", "VBD"}) or is_determined or is_prefix:
        return False
    if tags <= {"VBD", "VBZ"}:  # "went", "becomes"
        return True
    if previous in ("i", "he", "she", "we", "they", "who") or (
        previous == "which" and head.is_modifier
    ):
        return tags & {"VB", "VBD", "VBZ"} != {"VB"} or previous not in ("he", "she")
    if head.is_modifier:  # "the dog that barked", "the book Ada liked"
        is_own = subject in head.subjects and subject not in head.described
        return previous == "that" or (is_own and following != "by" and _agrees(words, head))
    if previous in ('"', "”", ","):  # '"No," said Ada', "Ada, my aunt, laughed"
        return (
            (head.is_main
            and "VB" not in tags
            and any(n < place for n in head.subjects))
            or (head.is_main and previous != "," and "VBD" in tags)
        )
    if not _agrees(words, head):
        return False
    if head.is_main:
        return previous in SUBJECT_PRONOUNS or any(each < place for each in head.subjects)
    is_subject = subject in head.subjects or previous in SUBJECT_PRONOUNS | DEMONSTRATIVES
    return is_subject and _is_in_clause(words, head, subject)


def _agrees(words: Words, head: Head) -> bool:
    """Tell whether a form fits the words on each side as a verb, where it could be a noun."""
    tags, previous = head.tags(words), words[before(words, head.place)]
    following = words[head.place + 1]
    if previous in MARKS - {")", '"', "”"} or previous in COORDINATORS | SUBORDINATORS - {"that"}:
        return False
    if "VBD" in tags:
        return previous not in PREPOSITIONS or head.is_main
    if previous in PREPOSITIONS:
        return False
    if tags.isdisjoint({"NN", "NNS", "JJ"}) or following in DETERMINERS | OBJECT_PRONOUNS:
        return True
    if following in AUXILIARIES or (following == "of" and not head.is_main):
        return False
    is_plural = previous in _PLURAL_SUBJECTS or "NNS" in tags_of(previous)
    return is_plural if "VB" in tags else head.is_main or not is_plural


def _is_in_clause(words: Words, head: Head, subject: int) -> bool:
    """Tell whether a subject follows a word that opens a clause, as "because" does."""
    tags, following = head.tags(words), words[head.place + 1]
    if "VBN" in tags and following == "by" and words[subject] not in SUBJECT_PRONOUNS:
        return False
    for earlier in range(subject - 1, subject - _LONGEST_SUBJECT, -1):
        word = words[earlier]
        if word in (
            SUBORDINATORS | QUESTION_WORDS | RELATIVES | _REPORTING | MARKS | COORDINATORS
        ) - {"-"}:
            if word in COORDINATORS and earlier - 1 in head.subjects and word != "so":
                continue
            # "Price rises worry us" and "after price rises" have a compound.
            is_compound = (
                "NNS" in tags and "NN" in tags_of(words[subject]) and earlier == subject - 1
            )
            return not (
                is_compound
                and (word in MARKS | COORDINATORS or word in ("after", "before", "since"))
            )
        if word in AUXILIARIES or (takes_bare_verb(word) and earlier not in head.subjects):
            return False
        is_inside = earlier in head.subjects or word in DETERMINERS or is_adverb(word)
        if not (
            is_inside
            or word in ("of", "'s", "-")
            or (word in PREPOSITIONS and earlier - 1 in head.subjects)
        ):
            # "I heard it rained" has a clause, and "they left the door locked" has none.
            return words[subject] in SUBJECT_PRONOUNS and "VB" not in tags
    return False
