"""Mends the tense and the number of a sentence by rule, where a model ignored a hint.

A model that was never taught hints may not have "will" anywhere in its beam, so ranking alone
cannot enforce them. Only verb forms, nouns and their determiners change, and each change is kept
only if the check then finds fewer faults.

>>> from fairseq_amr.graph.line import decode_line
>>> line = "( buy-01 :ARG0 ( cook :refer-number plural ) :ARG1 ( boat ) :tense present )"
>>> matcher = Matcher(decode_line(line.split()))
>>> mended(matcher, matcher.match("A cook will buy the boat.")).evidence.words.sentence
'Cooks buy the boat.'
"""

from fairseq_amr.english.edits import Edits, edited
from fairseq_amr.english.noun_number import start_of_phrase
from fairseq_amr.english.number_change import in_number
from fairseq_amr.english.tense import Reading
from fairseq_amr.english.tense_change import Clause, in_tense
from fairseq_amr.english.tense_finite import after
from fairseq_amr.english.tense_words import (
    AUXILIARIES,
    FUTURE,
    PAST,
    PREPOSITIONS,
    PRESENT,
    tags_of,
)
from fairseq_amr.english.words import word_set
from fairseq_amr.graph.hints import NUMBER
from fairseq_amr.grounding.content import Item
from fairseq_amr.grounding.inflections import Inflections
from fairseq_amr.grounding.matcher import Grounding, Matcher
from fairseq_amr.grounding.subjects import agreement, subject_of

# For each number, the pronouns that would be left behind with the other.
_PRONOUNS = {
    "singular": word_set("they them their themselves"),
    "plural": word_set("he him his she her it its himself herself itself"),
}
_MOST_TRIES = 24  # each costs a match of the whole sentence


def mended(matcher: Matcher, found: Grounding) -> Grounding:
    """Obey as many hints as rules can. A sentence that breaks none comes back as it is."""
    # Numbers go first, so that each verb then agrees with the subject that it will keep.
    hints = sorted((i for i in found.unsaid() if i.kind == "hint"), key=lambda i: i.role != NUMBER)
    for item in hints[:_MOST_TRIES]:
        mend = _number_edits if item.role == NUMBER else _tense_edits
        if not found.strengths[item] and (edits := mend(found.forms, item)):
            changed = matcher.match(edited(found.evidence.words, edits))
            if changed.strengths[item] and _count_faults(changed) <= _count_faults(found):
                found = changed
    return found


def _count_faults(found: Grounding) -> int:
    return len(found.unsaid()) + len(found.added)


def _tense_edits(forms: Inflections, item: Item) -> Edits:
    node = forms.bearer_of(item.head)
    for place, reading in forms.clauses_of(node):
        if reading.finite < 0 and forms.is_bare_verb(node, place):  # "the boy go home"
            reading = Reading(finite=place)
        if item.text == FUTURE and _precedes_its_agent(forms, node, reading.finite):
            return {}
        if reading.finite >= 0:
            subject = agreement(forms, node, reading.finite)
            clause = Clause(reading.finite, _heads(forms, node, place, reading), subject)
            return in_tense(forms.evidence.words, clause, item.text)
    return {}


def _precedes_its_agent(forms: Inflections, node: int, verb: int) -> bool:
    """Tell "..., said the police", where "will say the police" would make them what is said."""
    agent = forms.evidence.index.child(node, ":ARG0")
    places = () if agent is None else forms.places_of_phrase(agent)
    return verb in forms.places(node) and min(places, default=verb) > verb


def _number_edits(forms: Inflections, item: Item) -> Edits:
    words = forms.evidence.words
    place = forms.head_word(item.head)
    noun = forms.noun(item.head, place) if place is not None else None
    index = forms.evidence.index
    has_pronoun = index.incoming[item.head][1:] and not _PRONOUNS[item.text].isdisjoint(words)
    if noun is None or has_pronoun or index.child(item.head, ":quant") is not None:
        return {}
    if _is_equated(forms, item):
        return {}
    edits = in_number(words, noun, item.text)
    for node in range(len(index.concepts)) if edits else ():
        for place, reading in forms.clauses_of(node):
            tense = _agreeing_tense(words[reading.finite])
            if tense and subject_of(forms, node, reading.finite) == item.head:
                clause = Clause(reading.finite, _heads(forms, node, place, reading), item.text)
                edits = _agreed(forms, clause, tense) | edits
    # A verb right after its subject must have been found, or it would no longer agree.
    verb = after(words, noun.place)
    is_verb = words[verb] in AUXILIARIES or tags_of(words[verb]) in ({"VB"}, {"VBZ"})
    is_object = words[start_of_phrase(words, noun) - 1] in PREPOSITIONS
    is_missed = is_verb and _agreeing_tense(words[verb]) and not is_object and verb not in edits
    return {} if is_missed else edits


def _is_equated(forms: Inflections, item: Item) -> bool:
    """Tell whether a copula joins a noun to one that will not take its number: "is a teacher"."""
    index = forms.evidence.index
    edges = (*index.outgoing[item.head], *index.incoming[item.head])
    others = {n for e in edges if e.role == ":domain" for n in (e.source, e.target)} - {item.head}
    for other in others:
        hint = index.child(other, NUMBER)
        follows = hint is not None and index.label(hint) == item.text
        shown = {forms.number(other, place).sure for place in forms.places(other)}
        if not follows and shown - {None, item.text}:
            return True
    return False


def _agreeing_tense(finite: str) -> str | None:
    """Return the tense of a finite verb, if its form depends on the number of its subject."""
    if finite in AUXILIARIES:
        lemma, tense, _ = AUXILIARIES[finite]
        return tense if lemma == "be" or (lemma != "modal" and tense != PAST) else None
    return PRESENT if tags_of(finite) & {"VB", "VBZ"} else None


def _agreed(forms: Inflections, clause: Clause, tense: str) -> Edits:
    """Make a verb agree with a new subject, and keep "is going to"."""
    heads = clause.heads if clause.finite in clause.heads else {}
    return in_tense(forms.evidence.words, clause._replace(heads=heads), tense)


def _heads(forms: Inflections, node: int, place: int, reading: Reading) -> dict[int, str]:
    """Map the place of each word that shares a node's finite verb to its lemma."""
    index = forms.evidence.index
    heads = {place: node}
    for other in forms.conjuncts(node):
        heads |= {n: other for n, each in forms.clauses_of(other) if each.finite == reading.finite}
    return {place: index.label(each).partition("-")[0] for place, each in heads.items()}
