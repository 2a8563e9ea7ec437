"""The concepts that a correct sentence needs no word for, because its other words imply them.

AMR gives "a brown dog" no more nodes than it has words, but annotators often do: they add the kind
of a thing (`color`, `company`), the speaker of a greeting, or the unit of an age.
"""

import re

from fairseq_amr.english.stems import lemmas
from fairseq_amr.english.words import word_set
from fairseq_amr.graph.inventory import PRONOUNS
from fairseq_amr.graph.roles import uninverted
from fairseq_amr.grounding.evidence import Evidence, GraphIndex
from fairseq_amr.grounding.wordings import BOUNDS

# Each only names the kind of what is said above or below it.
_KINDS = word_set("""
    amount animal area city color company country event food government-organization group location
    manner material money organization place product publication quantity size substance time title
    """)
_PARTS_OF_A_PHRASE = {("before", "now"), ("after", "now"), ("relative-position", "away")}
_SPEECH_ACTS = word_set(
    "say thank sorry apologize congratulate welcome greet wish hope agree recommend"
)
_DETERMINERS = word_set("a an the this that another my your his her its our their")
_NOUN = re.compile(r"(er|or|ist|ant|ent|ee|ion|ment|ure|nce)s?$")
_LIGHT_VERBS = frozenset({"do", "have", "make", "mean", "exist", "be", "equal", "consist"})


def is_implied(evidence: Evidence, node: int) -> bool:
    index = evidence.index
    label, (_, _, role, parent, _) = index.label(node), index.concepts[node]
    edges = index.outgoing[node]
    if label in PRONOUNS:
        return _is_understood(evidence, node)
    if label in _KINDS and (uninverted(role) or role in (":mod", ":domain")):
        return True
    if label in _KINDS and any(uninverted(e.role) or e.role in (":mod", ":quant") for e in edges):
        return True
    if label in _LIGHT_VERBS:
        return label != "have" or uninverted(role) is not None
    if label == "say":  # how AMR addresses someone: "Good morning, Ada"
        speaker = index.child(node, ":ARG0")
        is_own = speaker is None or index.label(speaker) in ("i", "we")
        return is_own and index.child(node, ":ARG2") is not None
    if label == "year":
        return index.label(parent) == "date-entity" or (role == ":unit" and _is_age(index, parent))
    if (index.label(parent), label) in _PARTS_OF_A_PHRASE or (label == "multiple" and edges):
        return True
    return any(uninverted(e.role) and _is_said_as_noun(evidence, e.target) for e in edges)


def _is_understood(evidence: Evidence, pronoun: int) -> bool:
    """A command has no subject, a greeting no speaker, and "the decision" no one who decides."""
    index = evidence.index
    label, edges = index.label(pronoun), index.incoming[pronoun]
    if label == "it" or (label in ("you", "we") and "imperative" in index.labels):
        return True
    if label in ("i", "you", "we") and any(index.label(e.source) in _SPEECH_ACTS for e in edges):
        return True
    return bool(edges) and all(
        edge.role == ":ARG0" and _is_said_as_noun(evidence, edge.source) for edge in edges
    )


def _is_age(index: GraphIndex, quantity: int) -> bool:
    holder = index.concepts[quantity]
    if index.label(holder.parent) in BOUNDS or index.label(holder.parent) == "about":
        holder = index.concepts[holder.parent]
    return holder.role == ":age" or index.label(holder.parent) == "age"


def _is_said_as_noun(evidence: Evidence, verb: int) -> bool:
    """Tell whether a verb's word is the noun for its argument, as "drawing" is for a picture."""
    words, label = evidence.words, evidence.index.label(verb)
    for span in evidence.spans.get(verb, ()):
        word = words[span.start]
        if word.endswith(("ing", "ings")):
            is_in_phrase = any(words[span.start - back] in _DETERMINERS for back in (1, 2))
            if word.endswith("s") or (is_in_phrase and not evidence.is_spare(span.end)):
                return True
        elif label not in lemmas(word) and _NOUN.search(word):
            return True
    return False
