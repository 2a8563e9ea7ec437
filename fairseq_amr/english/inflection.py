"""A word's forms and classes, under Penn Treebank tags. lemminflect is imported late."""

import re
from functools import lru_cache

from fairseq_amr.limits import REMEMBERED_WORDS

_CLASSES = {"V": "verb", "N": "noun", "J": "adjective", "R": "adverb"}
_SUFFIX_TAGS = (("ly", "RB"), ("ing", "VBG"), ("ed", "VBN"), ("s", "NNS"))


@lru_cache(maxsize=REMEMBERED_WORDS)
def inflections(lemma: str, guess: str = "") -> dict[str, str]:
    """The form for each tag. A word that the lexicon lacks is inflected by rule, if there is a
    `guess` at its class: "verb" or "noun".

    >>> inflections("devour")["VBD"], inflections("zorb", "verb")["VBG"]
    ('devoured', 'zorbing')
    """
    from lemminflect import getAllInflections, getAllInflectionsOOV

    known = getAllInflections(lemma) or (guess and getAllInflectionsOOV(lemma, guess.upper())) or {}
    forms = {tag: each[0] for tag, each in sorted(known.items()) if each[0].isalpha()}
    if "VBD" in forms:
        forms.setdefault("VBN", forms["VBD"])
    return forms


def word_classes(lemma: str) -> set[str]:
    """
    >>> sorted(word_classes("light")), word_classes("zorb")
    (['adjective', 'adverb', 'noun', 'verb'], set())
    """
    return {_CLASSES[tag[0]] for tag in inflections(lemma) if tag[0] in _CLASSES}


def adverb_of(adjective: str) -> str:
    """
    >>> [adverb_of(word) for word in ("quick", "happy", "gentle", "basic", "good")]
    ['quickly', 'happily', 'gently', 'basically', 'well']
    """
    if adjective == "good":
        return "well"
    for ending, replacement in (
        ("(?<=[^aeiou])y", "ily"),
        ("(?<=[bpt])le", "ly"),
        ("ic", "ically"),
    ):
        if re.search(f"{ending}$", adjective):
            return re.sub(f"{ending}$", replacement, adjective)
    return adjective + ("y" if adjective.endswith("ll") else "ly")


def likely_tag(word: str) -> str:
    """The tag of a word out of context, or "X" for one of no open class.

    >>> [likely_tag(word) for word in ("inhibitors", "teacher", "slowly", "the")]
    ['NNS', 'NN', 'RB', 'X']
    """
    for suffix, tag in _SUFFIX_TAGS:
        if word.endswith(suffix) and len(word) > len(suffix) + 2 and not word.endswith("ss"):
            return tag
    return next((tag for tag in ("NN", "JJ", "RB") if inflections(word).get(tag) == word), "X")
