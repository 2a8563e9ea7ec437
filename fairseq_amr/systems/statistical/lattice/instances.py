"""Instance rules: the words for a concept without keywords, with all their inflections."""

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


def is_verb(concept: Concept) -> bool:
    """A frame that may also be an adjective, such as `open-01`, is a verb if it has an agent."""
    has_agent = any(role == ":ARG0" for role, _ in concept.returns) or any(
        child.role == ":ARG0" for child in concept.children
    )
    return word_class(concept) == "verb" or (has_agent and "VB" in guessed_forms(concept))


def instances(concept: Concept, category: str) -> list[Words]:
    """There always are some for `n` and `word`."""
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
