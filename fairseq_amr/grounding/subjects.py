"""The subject of a finite verb, and the person and number that the verb must agree in.

The graph says which nodes could be the subject, and the word order says which one is.
"""

from fairseq_amr.english.noun_number import PLURAL, SINGULAR
from fairseq_amr.english.tense_finite import before
from fairseq_amr.english.tense_words import RELATIVES, tags_of
from fairseq_amr.graph.roles import uninverted
from fairseq_amr.grounding.inflections import Inflections

_PRONOUNS = {"i": "i", "he": SINGULAR, "she": SINGULAR, "we": PLURAL, "they": PLURAL}
_UNLESS_OBJECTS = {"it": SINGULAR, "you": PLURAL}
_VERBS = {"is": SINGULAR, "was": SINGULAR, "has": SINGULAR, "are": PLURAL, "were": PLURAL}


def subject_of(forms: Inflections, node: int, finite: int) -> int | None:
    """Return the node that is the subject of a node's clause, unless a pronoun stands for it."""
    index, words = forms.evidence.index, forms.evidence.words
    previous = words[before(words, finite)]
    if _pronoun(forms, finite):
        return None
    arrival = index.concepts[forms.top_of_list(node)]
    described = arrival.parent if uninverted(arrival.role) or arrival.role == ":mod" else None
    if described is not None and previous in RELATIVES:
        return described
    follows = previous == "there" or forms.clauses.stands_first(finite)
    offers = [
        (place - finite if follows else finite - place, each)
        for each in forms.arguments(node)
        for place in forms.places_of_phrase(each)
    ]
    nearest = min((offer for offer in offers if offer[0] > 0), default=None)
    if nearest:
        return nearest[1]
    if forms.is_verbless(node) or previous == "there":  # "the keys are on the table"
        return node
    # "The rules are easy to learn" has a subject from further down.
    return min(forms.evidence.owners.get(before(words, finite), ()), default=described)


def agreement(forms: Inflections, node: int, finite: int) -> str:
    """Return "i", "singular" or "plural" for the subject of a node's clause."""
    index, words = forms.evidence.index, forms.evidence.words
    if shown := _pronoun(forms, finite) or _VERBS.get(words[finite].removesuffix("n't")):
        return shown
    subject = subject_of(forms, node, finite)
    if subject is None:
        return SINGULAR
    if index.label(subject) == "or":  # the verb agrees with the nearest
        items = (edge.target for edge in index.outgoing[subject] if edge.role.startswith(":op"))
        subject = max(
            items, key=lambda n: max(forms.places_of_phrase(n), default=0), default=subject
        )
    return _by_quantity(forms, subject) or _by_word(forms, subject)


def _by_quantity(forms: Inflections, subject: int) -> str | None:
    """No noun shows the number of "three", "many sheep" or "one of the boys"."""
    index = forms.evidence.index
    if (quantity := index.child(subject, ":quant")) is None:
        return None
    label = index.label(quantity)
    if label.isdecimal():
        return SINGULAR if label == "1" else PLURAL
    return PLURAL if label in ("both", "few", "many", "multiple", "several") else None


def _by_word(forms: Inflections, subject: int) -> str:
    place, label = forms.head_word(subject), forms.evidence.index.label(subject)
    word = forms.evidence.words[place] if place is not None else ""
    is_plural = word in ("people", "police", "these", "those") or "NNS" in tags_of(word)
    return (
        PLURAL
        if is_plural or label == "and"
        else (_PRONOUNS | _UNLESS_OBJECTS).get(label, SINGULAR)
    )


def _pronoun(forms: Inflections, finite: int) -> str | None:
    words = forms.evidence.words
    place = finite + 1 if forms.clauses.stands_first(finite) else before(words, finite)
    if words[place - 1] in ("and", "of", "with", "for", "to") and words[place - 2].isalpha():
        return None  # "Ada and I", "a friend of it"; the graph tells those from "and I left"
    return (_PRONOUNS | _UNLESS_OBJECTS).get(words[place])
