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
_FINITE = frozenset({"VB", "VBZ", "VBD"})
_NOMINATIVES = word_set("i he she we they who")
_MANY = word_set("many few several some")
_PLURAL_SUBJECTS = _MANY | word_set("i you we they people police these those others ones staff")
_BEFORE_NOUNS = (DETERMINERS - DEMONSTRATIVES - {"each"}) | {"'s"}
_OPENERS = MARKS | COORDINATORS | SUBORDINATORS
_BEFORE_PHRASES = MARKS | COORDINATORS | {"after", "before", "since"}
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
    agent: Collection[int] = ()  # those of its :ARG0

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


def after(words: Words, place: int) -> int:
    """Return the place of the nearest later word that is no adverb."""
    later = range(place + 1, place + _MOST_ADVERBS)
    return next((each for each in later if not is_adverb(words[each])), place + 1)


def opens_clause(words: Words, place: int) -> bool:
    """Tell whether no subject stands before a word."""
    previous = words[before(words, place)]
    return previous in MARKS or previous in COORDINATORS or previous == "please"


def is_finite(words: Words, head: Head) -> bool:
    """Tell whether a word that follows no auxiliary is surely a verb with a tense."""
    place, tags = head.place, head.tags(words)
    subject = before(words, place)
    previous, following = words[subject], words[place + 1]
    is_prefix = following == "-" and words.touches(place + 1)
    if tags.isdisjoint(_FINITE) or previous in _BEFORE_NOUNS or is_prefix:
        return False
    if words[place] == "thanks":
        return previous in ("he", "she")
    if tags <= {"VBD", "VBZ"}:  # "went", "becomes"
        return True
    if previous in _NOMINATIVES or (previous == "which" and head.is_modifier):
        return tags & _FINITE != {"VB"} or previous not in ("he", "she")
    if head.is_modifier:  # "the dog that barked", "the book Ada liked"
        is_own = subject in head.subjects and subject not in head.described
        return previous == "that" or (is_own and following != "by" and _agrees(words, head))
    has_subject = previous in SUBJECT_PRONOUNS or any(each < place for each in head.subjects)
    if previous in ('"', "”", ","):  # '"No," said Ada' and "Ada, my aunt, laughed"
        return head.is_main and "VB" not in tags and (has_subject or previous != ",")
    if not _agrees(words, head):
        return False
    if head.is_main:
        return has_subject
    is_subject = subject in head.subjects or previous in SUBJECT_PRONOUNS | DEMONSTRATIVES
    return is_subject and _is_in_clause(words, head, subject)


def _agrees(words: Words, head: Head) -> bool:
    """Tell whether a form fits the words on each side as a verb, where it could be a noun."""
    tags, previous = head.tags(words), words[before(words, head.place)]
    following = words[head.place + 1]
    if previous in _OPENERS - {")", '"', "”", "that"}:
        return False
    if "VBD" in tags:
        return previous not in PREPOSITIONS or head.is_main
    if previous in PREPOSITIONS or (previous in _MANY and "NNS" in tags):
        return False
    if tags.isdisjoint({"NN", "NNS", "JJ"}) or following in DETERMINERS | OBJECT_PRONOUNS:
        return True
    is_subject = not head.is_main and (following == "of" or "VBD" in tags_of(following))
    if following in AUXILIARIES or is_subject:  # "because freight costs fell"
        return False
    is_plural = previous in _PLURAL_SUBJECTS or "NNS" in tags_of(previous)
    is_list = any(words[each] == "and" for each in head.subjects if each < head.place)
    return is_plural or is_list if "VB" in tags else head.is_main or not is_plural


def _is_in_clause(words: Words, head: Head, subject: int) -> bool:
    """Tell whether a subject follows a word that opens a clause, as "because" does."""
    tags, is_pronoun = head.tags(words), words[subject] in SUBJECT_PRONOUNS
    if "VBN" in tags and words[head.place + 1] == "by" and not is_pronoun:
        return False
    may_be_compound = "NNS" in tags and "NN" in tags_of(words[subject])
    for earlier in range(subject - 1, subject - _LONGEST_SUBJECT, -1):
        word = words[earlier]
        joins_nouns = word in ("and", "or", *PREPOSITIONS) and earlier - 1 in head.subjects
        if joins_nouns or word in ("of", "'s", "-"):
            continue
        if word in _OPENERS | QUESTION_WORDS | RELATIVES | _REPORTING:
            # "Price rises worry us" and "after price rises" have no verb "rises".
            return not (may_be_compound and earlier == subject - 1 and word in _BEFORE_PHRASES)
        if word in AUXILIARIES or (takes_bare_verb(word) and earlier not in head.subjects):
            return False
        if not (earlier in head.subjects or word in DETERMINERS or is_adverb(word)):
            # "I found it rained" has a clause, and "I found the door locked" has none.
            return is_pronoun and "VB" not in tags
    return False
