"""Nitrogen's grammar: instance rules inflect a concept, and keyword rules say what is under it.

The rules overgenerate on purpose: agreement, tense and articles are all left open.

To say a meaning in a category, the first rule is taken that has the category and whose keywords the
meaning has. Failing that, the category's default is. In a pattern,

    $1.np   says the filler of the first keyword as `np`; with no category, in the one asked for
    $.np    says the meaning without the rule's keywords
    a/an/_  is one of these words, or with `_` none
    @       is a preposition for the last keyword, or "of" if none is listed
    *       first, marks the pattern as a less usual one

The categories are `top` (an utterance), `s` (a finite clause), `inf` (an infinitive), the verb
phrases `tensed`, `base`, `ing` and `done`, `pred` (after "is"), `arg` (any complement), the noun
phrases `np`, `subj` and `poss`, `n` (without its article), `adj` (before a noun), `adv` and `word`.
"""

from collections.abc import Callable
from typing import NamedTuple

from fairseq_amr.systems.statistical.lattice.recasting import Meaning
from fairseq_amr.systems.statistical.tokens import HYPHEN, Filled, Words
from fairseq_amr.systems.statistical.tree import ORDINAL, Concept
from fairseq_amr.systems.statistical.word_forms import (
    OBJECT,
    POSSESSIVE,
    SUBJECT,
    guessed_forms,
    is_structure,
    word_class,
)

_TAGS = {
    "tensed": ("VB", "VBZ", "VBD"),
    "base": ("VB",),
    "ing": ("VBG",),
    "done": ("VBN",),
    "n": ("NN", "NNS", "CD", "CDW"),
    "adj": ("JJ", "CD", "CDW"),
    "adv": ("RB",),
    "np": (OBJECT,),
    "subj": (SUBJECT,),
    "poss": (POSSESSIVE,),
}
_VERBAL = ("tensed", "base", "ing", "done")
_OF_ANY_WORD = ("n", "word")
Condition = Callable[[Meaning], bool]


def is_verb(concept: Concept) -> bool:
    """A frame that may also be an adjective, such as `open-01`, is a verb if it has an agent."""
    roles = [role for role, _ in concept.returns] + [child.role for child in concept.children]
    return word_class(concept) == "verb" or (":ARG0" in roles and "VB" in guessed_forms(concept))


def instances(concept: Concept, category: str) -> list[Words]:
    """List the inflections of a concept that has no keywords. `n` and `word` always have some."""
    if concept.text is not None:
        words: Words = tuple(Filled(word, word) for word in concept.text.split())
        return [words] * (category in (*_OF_ANY_WORD, "adj"))
    if is_structure(concept) and concept.children:
        return [()] * (category in _OF_ANY_WORD)
    if concept.label == "amr-unknown":
        return [("what",), ("who",)] * (category in (*_OF_ANY_WORD, "np"))
    forms = guessed_forms(concept)
    if "X" in forms:  # such as "this" and "now"
        words = tuple(word for word in forms["X"] if word != HYPHEN)
        return [words] * (category in (*_OF_ANY_WORD, "adj", "adv"))
    if ORDINAL in concept.marks and "ORD" in forms:
        return [forms["ORD"]] * (category in (*_OF_ANY_WORD, "adj", "adv"))
    if category in _VERBAL and not is_verb(concept):
        return []
    tags = ("NNS",) if category == "n" and "plural" in concept.marks else _TAGS.get(category, ())
    found = [forms[tag] for tag in tags if tag in forms]
    if not found and category in _OF_ANY_WORD:
        found = [forms.get("VBG" if category == "n" else "JJ") or next(iter(forms.values()))]
    return list(dict.fromkeys(found))


class Rule(NamedTuple):
    keywords: str  # regular expressions
    patterns: dict[str, str]  # for some categories, alternatives
    when: Condition = lambda meaning: True


def _under(keyword: str, *classes: str) -> Condition:
    """Whether the keyword's filler is a bare word of one of the classes."""

    def holds(meaning: Meaning) -> bool:
        filler = meaning.get(keyword)
        return filler is not None and not filler.slots and word_class(filler.concept) in classes

    return holds


def _is_verb(meaning: Meaning) -> bool:
    return is_verb(meaning.concept)


def _has_known_subject(meaning: Meaning) -> bool:
    """As in "I want to go", where the graph names `i` a second time."""
    subject = meaning.get(":ARG0")
    return subject is not None and subject.label.startswith("~")


def _is_event(meaning: Meaning) -> bool:
    return meaning.concept.is_frame


def _is_conjunction(meaning: Meaning) -> bool:
    return meaning.label in ("and", "or", "but")


def _is_long_list(meaning: Meaning) -> bool:
    return _is_conjunction(meaning) and bool(meaning.without(":op[12]").find(":op[12]"))


def _is_command(meaning: Meaning) -> bool:
    return "imperative" in meaning.concept.marks


_BE, _DO = "is/are/was/were/am", "do/does/did"
_VERB = "tensed base ing done"
_LEAF = f"{_VERB} n adj adv word"
_PHRASE = f"top s inf {_VERB} pred arg np subj"

DEFAULTS = {
    "top": "$.s | * $.np | * $.base | * $.adj",
    "inf": "to $.base",
    "tensed": f"{_BE} $.pred",
    "base": "be $.pred",
    "ing": "being $.pred",
    "pred": "$.np | $.adj",
    "arg": "$.np | that/_ $.s | $.inf | * $.adj",
    "np": "the/a/an/_ $.n",
    "subj": "$.np",
    "poss": "$.np 's",
}

PREPOSITIONS = {
    ":ARG0": "by",
    ":ARG1": "of",
    ":ARG2": "to/with/in/for/as/_",
    ":ARG3": "from/for/with/in",
    ":ARG4": "to/at",
    ":accompanier": "with",
    ":age": "aged",
    ":beneficiary": "for/to",
    ":cause": "because",
    ":compared-to": "than",
    ":concession": "although/despite",
    ":condition": "if/when",
    ":destination": "to/on",
    ":direction": "to/_",
    ":duration": "for",
    ":example": "like/including",
    ":extent": "by",
    ":instrument": "with",
    ":location": "in/on/at",
    ":manner": "by/with/in",
    ":meaning": ",/:",
    ":medium": "in/on",
    ":part": "with",
    ":path": "through/along",
    ":purpose": "for",
    ":source": "from",
    ":time": "in/at/on/when/after",
    ":topic": "about/on",
}

RULES = (
    Rule(":top", {"top": "$1.top $.word"}),
    Rule("", {"top": "$.base"}, _is_command),
    # What may stand before the subject
    Rule(":question", {"top s": f"$1.np {_DO}/_ $.s | $1.np {_BE} $.np | * $1.np $.tensed"}),
    Rule(":whether :domain", {"top s": f"{_BE} $2.subj $.pred"}),
    Rule(":whether", {"top s": f"{_DO} $.s | {_BE} $.np", _LEAF: "$"}),
    Rule(":condition|:concession", {"s": "@ $1.arg ,/_ $ | $ @ $1.arg"}),
    Rule(":cause", {"s": "$ ,/_ because $1.s | $ because of $1.np"}),
    Rule(
        ":time", {"s": "$1.word ,/_ $ | $ $1.word"}, _under(":time", "adverb", "adjective", "other")
    ),
    Rule(":time", {"s": "$1.adv ,/_ $ | $ $1.adv | $ @ $1.arg | * @ $1.arg , $"}),
    Rule(":instrument", {"s": "$ @ $1.np | * @ $1.np , $"}),
    # The subject
    Rule(":located", {"s": f"$1.subj {_BE} in/on/at $.np"}),
    Rule(":domain", {"s": "$1.subj $.tensed", "inf": "$1.np to $.base"}),
    Rule(
        ":ARG0 :ARG1",
        {"s": f"$1.subj $.tensed $2.arg | * $2.subj {_BE} $.done by $1.np"},
        lambda meaning: len(meaning.slots) == 2 and _is_verb(meaning),
    ),
    Rule(":ARG0", {"inf base ing": "$"}, _has_known_subject),
    Rule(":ARG0", {"s": "$1.subj $.tensed", "inf": "$1.np to $.base"}),
    Rule(":ARG1", {"s": f"$1.subj {_BE} $.done | $1.subj $.tensed"}, _is_event),
    # Auxiliaries and negation
    Rule(":modal :polarity", {"tensed": "$1.word not $.base"}),
    Rule(":modal", {"tensed": "$1.word $.base", _LEAF.removeprefix("tensed"): "* $1.word $"}),
    Rule(":polarity", {"tensed": f"{_DO} $1.word $.base", "base": "do/_ $1.word $"}, _is_verb),
    Rule(":polarity", {"pred ing done adj adv word": "$1.word $", "np": "no $.n | $1.word $"}),
    # Lists, and words such as "after" that have one item
    Rule(":snt[12]", {_PHRASE: "$1.top ./,/; $"}),
    Rule(":sntN", {_PHRASE: "$1.top $.word"}),
    Rule(":op[12]", {f"{_PHRASE} n adj": "$1 , $"}, _is_long_list),
    Rule(":op[12] :opN", {f"{_PHRASE} n adj": "$1 ,/_ $.word $2"}, _is_conjunction),
    Rule(":op[1N]", {f"{_PHRASE} n adj": "$.word $1"}, _is_conjunction),
    Rule(":op1 :opN", {"np adv": "$.word $1.np and $2.np"}),
    Rule(":op1", {"np adv adj": "$.word of/_ $1.arg"}),
    # After a noun or a verb, from the outside in
    Rule(":purpose", {_LEAF: "$ $1.inf | $ @ $1.np"}),
    Rule(":ARG0-of", {"n": "$ that/who/which $1.tensed | $ $1.ing | * $1.ing $"}),
    Rule(":ARG1-of", {"n": "$ that/which/_ $1.s | $ $1.done | $1.done $ | * $ that $1.tensed"}),
    Rule(":(?!part-of|consist-of).*-of", {"n": "$ that/where/_ $1.s | $ $1.done | $ of $1.np"}),
    Rule(":location|:direction|:destination|:time", {_LEAF: "$ @ $1.np | $ $1.adv"}),
    Rule(":manner|:frequency", {_VERB: "$ $1.adv | $1.adv $ | * $ @ $1.np"}),
    Rule(":mod", {_VERB: "$1.adv $ | $ $1.adv | * $ $1.np"}, _is_verb),
    Rule(":ARG[2-9]", {_LEAF: "$ @ $1.np | $ $1.inf | * $ $1.arg"}),
    Rule(":ARG1", {_VERB: "$ $1.arg | * $ to/at/for/on $1.np", "n": "$ @ $1.np | $1.n $"}),
    # Before a noun or an adjective, from the outside in
    Rule(":which", {"np": "$1.word $.n"}),
    Rule(":poss|:part-of", {"np": "$1.poss $.n"}, _under(":poss|:part-of", "pronoun")),
    Rule(":poss|:part-of", {"np": "$1.poss $.n | $ of $1.np"}),
    Rule(":quant|:ord", {"n adj adv": "$1.adj $ | * $1.np of $"}),
    Rule(":mod", {"n": "$1.word $"}, _under(":mod", "adjective", "other")),
    Rule(":mod", {"n": "$1.adj $ | $1.n $ | * $ of $1.np", "adj adv": "$1.adv $ | * $1.n $"}),
    Rule(":degree", {_LEAF: "$1.word $"}),
    Rule(":polarity|:polite|:which|:question", {_LEAF.removeprefix("tensed base"): "$1.word $"}),
    Rule(":polite", {"tensed base": "$1.word $"}),
    # Any other keyword. A word that is no verb takes "be" first, by default.
    Rule(".*", {_VERB: "$ @ $1.arg"}, _is_verb),
    Rule(".*", {"n adj adv word done": "$ @ $1.arg"}),
)
