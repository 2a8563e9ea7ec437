"""Whether a sentence obeys a hint, or agrees with a time word such as "tomorrow".

The check refuses only what the words rule out. A node with several words passes if one of them
fits, and a form that shows nothing ("to go", "sheep", "put") fits every hint.
"""

from fairseq_amr.english.tense import Reading
from fairseq_amr.english.tense_words import DETERMINERS, FUTURE, PAST, tags_of
from fairseq_amr.graph.hints import NUMBER, TENSE
from fairseq_amr.graph.roles import heads_a_clause
from fairseq_amr.grounding.content import Item
from fairseq_amr.grounding.inflections import Inflections

_OF_CLAUSES = (":time", ":location", ":polarity", ":manner")


def is_obeyed(forms: Inflections, item: Item) -> bool:
    """Judge an item of the kind "hint"."""
    if item.role not in (TENSE, NUMBER):
        return _agrees_with_time(forms, item)
    if _is_spoken(forms, item):
        return False
    if item.role == TENSE:
        return _has_tense(forms, item.head, item.text)
    numbers = [forms.number(item.head, place) for place in forms.places(item.head)]
    return not numbers or any(item.text in each.possible for each in numbers)


def _is_spoken(forms: Inflections, item: Item) -> bool:
    """Tell whether a hint's value stands in the sentence, where no node accounts for it."""
    words, explained = forms.evidence.words, forms.evidence.explained
    places = (each for each in words.places(item.text) if each not in explained)
    return any(item.text != PAST or words[each + 1] not in DETERMINERS for each in places)


def _has_tense(forms: Inflections, node: int, tense: str) -> bool:
    # A main predicate needs a verb. Even if its own is not found, some word must be able to be it.
    roles = (edge.role for edge in forms.evidence.index.outgoing[node])
    is_predicate = any(heads_a_clause(role) or role in _OF_CLAUSES for role in roles)
    if is_predicate and node in forms.main_clauses and not forms.clauses.may_have(tense):
        return False
    clauses = forms.clauses_of(forms.bearer_of(node))
    return not clauses or any(tense in reading.possible for _, reading in clauses)


def _agrees_with_time(forms: Inflections, item: Item) -> bool:
    words = forms.evidence.words
    if any(words[each - 1] == "the" for word in ("next", "last") for each in words.places(word)):
        return True  # "the next year" and "the last night" count from some other moment
    clauses = forms.clauses_of(item.head)
    if item.text == FUTURE:
        return not clauses or not all(_is_over(forms, item.head, *each) for each in clauses)
    return not clauses or any(PAST in reading.possible for _, reading in clauses)


def _is_over(forms: Inflections, node: int, place: int, reading: Reading) -> bool:
    """Tell whether a clause is a past that cannot speak of tomorrow.

    These can: "I was leaving tomorrow", "she said it was due tomorrow", "if it rained tomorrow".
    """
    if reading.sure != PAST or "VBG" in tags_of(forms.evidence.words[place]):
        return False
    is_condition = forms.evidence.index.concepts[node].role == ":condition"
    return node in forms.main_clauses or (reading.finite == place and not is_condition)
