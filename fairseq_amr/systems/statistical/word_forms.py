"""A concept's word class and inflected forms, from English tables and with no training.

A form's tag is the Penn Treebank's, `NONE` if it has no words, or `X` if it is of no open class.
"""

from functools import lru_cache

from fairseq_amr.english.inflection import adverb_of, inflections, likely_tag, word_classes
from fairseq_amr.english.numbers import number_word
from fairseq_amr.graph.inventory import PRONOUNS
from fairseq_amr.limits import REMEMBERED_WORDS
from fairseq_amr.systems.statistical.tokens import HYPHEN, NAME, PLACEHOLDERS, Filled, Words
from fairseq_amr.systems.statistical.tree import NEGATION, Concept

NONE = "NONE"
CONJUNCTIONS = ("and", "or")
SUBJECT, OBJECT, POSSESSIVE = "PRP", "PRPO", "PRP$"

_PRONOUN_FORMS = {
    "i": "I me my",
    "you": "you you your",
    "he": "he him his",
    "she": "she her her",
    "it": "it it its",
    "we": "we us our",
    "they": "they them their",
}
_FIXED = {NEGATION: "not", "+": "please", "-1": "last", "amr-unknown": "what"}
_VERB_FIRST = ("VB", "VBZ", "VBD", "VBN", "VBG", "NN", "NNS", "JJ", "JJR", "JJS", "RB")
_NOUN_FIRST = ("NN", "NNS", "JJ", "JJR", "JJS", "RB")


def word_class(concept: Concept) -> str:
    """One of a dozen classes, such as "verb" and "name"."""
    return _word_class(concept.lemma, concept.is_frame, concept.label[-3:-1] == "-9")


def phrase_class(concept: Concept) -> str:
    """`word_class`, but a verb with a subject is a clause, and a list is of its last item."""
    kind = word_class(concept)
    if kind == "list" and concept.children:
        return f"{word_class(concept.children[-1])}s"
    has_subject = any(child.role in (":ARG0", ":domain") for child in concept.children)
    return "clause" if has_subject else kind


def is_structure(concept: Concept) -> bool:
    """Whether AMR made up the label, so that it is no word to say."""
    abstract = concept.lemma.endswith(("-entity", "-quantity")) or word_class(concept) == "frame"
    return abstract or concept.label in ("multi-sentence", "name")


def guessed_forms(concept: Concept) -> dict[str, Words]:
    """For each tag, the form that spelling and inflection give."""
    return _guessed_forms(concept.lemma, concept.is_frame, concept.is_constant)


def tag_of(concept: Concept, words: Words) -> str:
    return _tag_of(concept.lemma, concept.is_frame, concept.is_constant, words)


def filled(concept: Concept, words: Words) -> Words:
    """With the concept's own text behind its placeholder."""
    if concept.text is None:
        return words
    return tuple(Filled(word, concept.text) if word == concept.lemma else word for word in words)


@lru_cache(maxsize=REMEMBERED_WORDS)
def _word_class(lemma: str, is_frame: bool, is_special: bool) -> str:
    if lemma in PLACEHOLDERS or lemma[-1].isdigit():
        return "name" if lemma == NAME else "number"
    if lemma in PRONOUNS:
        return "pronoun"
    if lemma in (*CONJUNCTIONS, "multi-sentence"):
        return "list"
    if lemma in (NEGATION, "amr-unknown"):
        return lemma
    if is_special and is_frame:
        return "frame"
    classes = word_classes(lemma.partition("-")[0])
    order = ("adjective", "verb") if is_frame else ("adjective", "noun", "adverb")
    unknown = "verb" if is_frame and not classes else "other" if len(lemma) < 5 else "noun"
    return next((each for each in order if each in classes), unknown)


@lru_cache(maxsize=REMEMBERED_WORDS)
def _guessed_forms(lemma: str, is_frame: bool, is_constant: bool) -> dict[str, Words]:
    if lemma in PLACEHOLDERS:
        return {"NNP" if lemma == NAME else "CD": (lemma,)}
    if lemma in _FIXED:
        return {"X": (_FIXED[lemma],)}
    if lemma.isdigit():
        cardinal, ordinal = (number_word(int(lemma), ordinal=each) for each in (False, True))
        return {"CD": (lemma,), "CDW": (cardinal,), "ORD": (ordinal,)}
    if lemma in PRONOUNS:
        words = _PRONOUN_FORMS[lemma].split()
        return {t: (word,) for t, word in zip((SUBJECT, OBJECT, POSSESSIVE), words, strict=True)}
    parts = lemma.split("-")
    if is_constant:
        return {"X": tuple(f" {HYPHEN} ".join(parts).split())}
    head = 0 if is_frame else len(parts) - 1  # "gave up", but "cell lines"
    known = inflections(parts[head], "verb" if is_frame else "noun" if len(lemma) > 4 else "")
    if "JJ" in known:
        known = {"RB": adverb_of(known["JJ"])} | known
    tags = [tag for tag in (_VERB_FIRST if is_frame else _NOUN_FIRST) if tag in known]
    forms = {tag: (*parts[:head], known[tag], *parts[head + 1 :]) for tag in tags}
    return forms or {"X": tuple(parts)}


@lru_cache(maxsize=REMEMBERED_WORDS)
def _tag_of(lemma: str, is_frame: bool, is_constant: bool, words: Words) -> str:
    if not words:
        return NONE
    if lemma in PLACEHOLDERS:
        words = (lemma,)
    for tag, form in _guessed_forms(lemma, is_frame, is_constant).items():
        if form == words:
            return tag
    return likely_tag(words[-1].lower())
