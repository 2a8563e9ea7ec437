"""Whether a noun is singular or plural, read from its form and its determiner.

>>> from fairseq_amr.english.sentence import Words
>>> words = Words("The kindly farmer feeds mice, sheep and a fish with bread.")
>>> [number_of(words, Noun(place)).sure for place in (2, 4, 6, 9, 11)]
['singular', 'plural', None, 'singular', None]
"""

import re
from collections.abc import Collection
from typing import NamedTuple

from fairseq_amr.english.sentence import Words
from fairseq_amr.english.tense_words import (
    AUXILIARIES,
    COORDINATORS,
    DETERMINERS,
    MARKS,
    PREPOSITIONS,
    QUESTION_WORDS,
    SUBJECT_PRONOUNS,
    is_adverb,
    tags_of,
)
from fairseq_amr.english.words import word_set

SINGULAR, PLURAL = NUMBERS = ("singular", "plural")


class Noun(NamedTuple):
    """A word that may be a noun, and what is known of it from outside the sentence."""

    place: int
    modifiers: Collection[int] = ()  # the places of the words that may stand before it
    may_modify: bool = False  # the next word is no verb, so if it is a noun, that is the head
    may_be_verb: bool = False


class Number(NamedTuple):
    sure: str | None = None  # None for a mass noun, a modifier, and wherever there is a doubt
    possible: frozenset[str] = frozenset(NUMBERS)


UNCLEAR = Number()
_ONE = word_set("a an one each every another")
_DISTRIBUTIVES = word_set("each every either per")
_SAME_IN_BOTH = word_set("""
    aircraft barracks bison carp cod crossroads data deer fish headquarters herring means media
    moose offspring salmon series sheep shrimp spacecraft species squid swine trout yen yuan
    scissors trousers pants jeans pliers shorts clothes binoculars savings
""")
_UNCOUNTED = word_set("""
    advice air baggage blood bread butter cash clothing equipment evidence furniture health homework
    information knowledge luggage mail milk money music news oil police progress rain research
    rice salt sand snow software staff sugar traffic water weather cattle personnel thanks
    one little economics mathematics physics politics diabetes measles
""")
_LOOKS_PLURAL = re.compile("[^siua]s$")  # "goods", which the lexicon has as a singular
_LONGEST_PHRASE = 9


def number_of(words: Words, noun: Noun) -> Number:
    """Read the number of a noun."""
    place, word, following = noun.place, words[noun.place], words[noun.place + 1]
    tags = tags_of(word)
    is_prefix = following == "-" and words.touches(place + 1)
    is_name = words.texts[place][0].isupper() and words[place - 1].isalnum()
    is_grammar = word in AUXILIARIES or is_adverb(word) or "JJR" in tags
    if word in _UNCOUNTED or is_grammar or is_prefix or is_name:
        return UNCLEAR
    first = words[start_of_phrase(words, noun)]
    determiner = first if first in DETERMINERS or first in ("one", "'s") else ""
    if word == "people" or ("NNS" in tags and word not in _SAME_IN_BOTH):
        is_noun = "VBZ" not in tags or not noun.may_be_verb or _is_surely_noun(words, place)
        return Number(PLURAL, frozenset({PLURAL})) if is_noun else UNCLEAR
    is_before_noun = following not in AUXILIARIES and tags_of(following) & {"NN", "NNS"}
    if tags.isdisjoint({"NN", "NNS"}) or (noun.may_modify and is_before_noun):
        return UNCLEAR
    if word in _SAME_IN_BOTH or _LOOKS_PLURAL.search(word):
        return Number(SINGULAR, frozenset({SINGULAR})) if determiner in _ONE else UNCLEAR
    is_ambiguous = noun.may_be_verb and tags & {"VB", "VBD", "VBG", "JJ"}
    if is_ambiguous and not (determiner and _is_surely_noun(words, place)):
        return UNCLEAR
    is_counted = determiner not in ("", "no", "these", "those")
    # "A lamp on each side" speaks of several lamps and several sides, and UMR marks both plural.
    is_distributed = any(each in words for each in _DISTRIBUTIVES)
    possible = NUMBERS if is_distributed else (SINGULAR,)
    return Number(SINGULAR if is_counted else None, frozenset(possible))


def _may_own(words: Words, clitic: int) -> bool:
    return words[clitic - 1] not in SUBJECT_PRONOUNS | QUESTION_WORDS | {"that", "there", "here"}


def _is_surely_noun(words: Words, place: int) -> bool:
    """Tell whether a word stands where no verb can."""
    previous, following = words[place - 1], words[place + 1]
    is_determined = previous in DETERMINERS - {"this", "that", "each", "her"}
    is_described = "JJ" in tags_of(previous) and "NN" not in tags_of(previous)
    is_governed = previous in PREPOSITIONS - {"to"} or previous.isdigit() or place == 0
    is_subject = following in AUXILIARIES and previous not in MARKS | COORDINATORS
    return is_determined or is_described or is_governed or is_subject or following == "of"


def start_of_phrase(words: Words, noun: Noun) -> int:
    """Return the place of a noun's determiner, or if it has none, of its first modifier."""
    start = noun.place
    for earlier in range(noun.place - 1, max(noun.place - _LONGEST_PHRASE, -1), -1):
        word, tags = words[earlier], tags_of(words[earlier])
        if word in DETERMINERS or word in ("one", "'s"):
            is_conjunction = word == "that" and earlier not in noun.modifiers
            is_verb = word == "'s" and (words[earlier - 1] == "let" or not _may_own(words, earlier))
            return start if is_conjunction or is_verb else earlier
        is_hyphenated = "-" in (word, words[earlier + 1]) and words.touches(earlier + 1)
        is_own = earlier in noun.modifiers and word.isalnum()
        is_adjective = bool(tags) and tags <= {"JJ", "JJR", "JJS", "RB"} and not is_adverb(word)
        if (is_own and word not in PREPOSITIONS | COORDINATORS) or is_adjective or is_hyphenated:
            start = earlier
        elif not is_adverb(word):
            break
    return start
