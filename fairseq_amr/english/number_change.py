"""Makes a noun singular or plural, together with its determiner.

>>> from fairseq_amr.english.edits import edited
>>> words = Words("A mouse ate old figs.")
>>> edited(words, in_number(words, Noun(1), "plural") | in_number(words, Noun(4, [3]), "singular"))
'Mice ate an old fig.'
"""

import re

from fairseq_amr.english.edits import Edits
from fairseq_amr.english.inflection import inflections
from fairseq_amr.english.noun_number import PLURAL, Noun, start_of_phrase
from fairseq_amr.english.sentence import Words
from fairseq_amr.english.stems import lemmas
from fairseq_amr.english.tense_words import DETERMINERS
from fairseq_amr.english.words import word_set

_PLURAL_DETERMINERS = {"a": "", "an": "", "this": "these", "that": "those", "another": "other"}
_SINGULAR_DETERMINERS = {"these": "this", "those": "that"}
_COUNTS = word_set("""
    all any both each every few many most one other several some such various
""")
_VOWEL_SOUND = re.compile(r"(?!eu|one|uni|us[eu]|uti)[aeiou]|h(our|onest|onou?r|eir)")


def in_number(words: Words, noun: Noun, number: str) -> Edits:
    """Return the edits that give a noun a number. There are none if it is counted."""
    start = start_of_phrase(words, noun)
    phrase = [words[place] for place in range(start, noun.place)]
    form = _form(words[noun.place], number)
    is_counted = not _COUNTS.isdisjoint(phrase)
    if is_counted or words[start - 1] in _COUNTS or form is None:
        return {}
    edits, first = {noun.place: form}, words[start]
    if number == PLURAL and words[noun.place + 1] == "'s" and form.endswith("s"):
        edits = {noun.place: form + "'", noun.place + 1: ""}
    if number != PLURAL and words[noun.place + 1] == "'" and words.touches(noun.place + 1):
        edits = {noun.place: form + "'s", noun.place + 1: ""}
    determiners = _PLURAL_DETERMINERS if number == PLURAL else _SINGULAR_DETERMINERS
    if first in determiners:
        edits[start] = determiners[first]
    elif number != PLURAL and first not in DETERMINERS | {"'s"}:
        is_ordinary = (
            start == 0
            and words.texts[0].istitle()
            and bool(lemmas(first) - {first} or inflections(first))
        )
        word = edits.get(start, first if is_ordinary else words.texts[start])
        edits[start] = f"{'an' if _VOWEL_SOUND.match(word.lower()) else 'a'} {word}"
    return edits


def _form(word: str, number: str) -> str | None:
    if word in ("person", "people"):
        return "people" if number == PLURAL else "person"
    if number == PLURAL and word.endswith("man") and not inflections(word):  # "ferryman"
        return word.removesuffix("man") + "men"
    if number == PLURAL:
        plural = inflections(word, "noun").get("NNS")
        return plural if plural != word else None
    singulars = (each for each in sorted(lemmas(word)) if "NN" in inflections(each, "noun"))
    return next((each for each in singulars if each != word), None)
