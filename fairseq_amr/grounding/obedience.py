"""Whether a sentence obeys a `:tense` or `:refer-number` hint, as far as its word forms show."""

from fairseq_amr.english.inflection import inflections
from fairseq_amr.grounding.content import Item
from fairseq_amr.grounding.evidence import Evidence

_AUXILIARIES = {
    "future": "will won't wo 'll shall going gonna",
    "past": "did didn't was wasn't were weren't had hadn't could couldn't would wouldn't used",
    "present": "do don't does doesn't am 'm is isn't are aren't 're can can't cannot",
}
_TENSES = {word: tense for tense, words in _AUXILIARIES.items() for word in words.split()}
_BEFORE_A_PARTICIPLE = {"be", "is", "are", "am", "'s", "'re", "being", "get", "gets", "will", "'ll"}
_REACH = 5  # words from an auxiliary to its verb


def is_obeyed(evidence: Evidence, item: Item) -> bool:
    """A hint fails only if every word of its node has a form that contradicts it."""
    lemma = evidence.index.label(item.head).partition("-")[0]
    places = [span.start for span in evidence.spans.get(item.head, ())]
    if item.role == ":time":  # "tomorrow" goes with any form but a past
        past = inflections(lemma).get("VBD", lemma)
        return past == lemma or not all(_is_simple(evidence, n, past) for n in places or [-1])
    shown = _tense if item.role == ":tense" else _number
    forms = {shown(evidence, place, lemma) for place in places}
    return not forms or not forms.isdisjoint({item.text, None})


def _is_simple(evidence: Evidence, place: int, form: str) -> bool:
    before = {evidence.words[each] for each in range(place - _REACH, place)}
    has_auxiliary = not before.isdisjoint(_BEFORE_A_PARTICIPLE)
    return evidence.words[place] == form and not has_auxiliary


def _tense(evidence: Evidence, place: int, lemma: str) -> str | None:
    words, forms = evidence.words, inflections(lemma, "verb")
    before = [words[each] for each in range(place - 1, place - 1 - _REACH, -1)]
    if tense := next((_TENSES[word] for word in before if word in _TENSES), None):
        return tense
    if not {"has", "have", "'ve", "'s", "to"}.isdisjoint(before[:2]):
        return None
    is_past = words[place] == forms.get("VBD")
    is_present = words[place] in (lemma, forms.get("VBZ"))
    return None if is_past == is_present else "past" if is_past else "present"


def _number(evidence: Evidence, place: int, lemma: str) -> str | None:
    word, plural = evidence.words[place], inflections(lemma, "noun").get("NNS")
    if word == "people":
        return "plural" if lemma == "person" else None
    if plural in (None, lemma):  # "sheep"
        return None
    return "singular" if word == lemma else "plural" if word == plural else None
