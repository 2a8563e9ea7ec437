"""The passive of a verb with its auxiliaries.

>>> for group in ("ate", "does not eat", "can't eat", "has eaten", "is eating", "eaten"):
...     print(in_the_passive(group.split(), "eat", is_plural=True))
were eaten
are not eaten
can't be eaten
have been eaten
are being eaten
None
"""

from collections.abc import Sequence

from fairseq_amr.english.inflection import inflections
from fairseq_amr.english.words import word_set

_MODALS = word_set(
    "will would can could may might must should cannot won't wouldn't can't couldn't shouldn't"
)
# For each auxiliary: the tag of the verb after it, and its passive for one thing and for many.
_AUXILIARIES = {
    **dict.fromkeys(("do", "does"), ("VB", "is{}", "are{}")),
    "did": ("VB", "was{}", "were{}"),
    **dict.fromkeys(("have", "has"), ("VBN", "has{} been", "have{} been")),
    "had": ("VBN", "had{} been", "had{} been"),
    **dict.fromkeys(("is", "are"), ("VBG", "is{} being", "are{} being")),
    **dict.fromkeys(("was", "were"), ("VBG", "was{} being", "were{} being")),
    **{modal: ("VB", *[modal + "{} be"] * 2) for modal in _MODALS},
}


def in_the_passive(group: Sequence[str], lemma: str, *, is_plural: bool) -> str | None:
    """Return the passive for a subject in the third person, or None if the words are unclear."""
    forms, (*before, verb) = inflections(lemma), group
    if "VBN" not in forms:
        return None
    if not before:
        is_past, is_present = verb == forms.get("VBD"), verb in (lemma, forms.get("VBZ"))
        if is_past == is_present:  # "cut" may be either
            return None
        before, verb = ["did" if is_past else "do"], lemma
    auxiliary, negation = before[0], " not" * (before[1:] == ["not"])
    if auxiliary not in _AUXILIARIES and auxiliary.endswith("n't"):
        auxiliary, negation = auxiliary.removesuffix("n't"), "n't"
    if auxiliary not in _AUXILIARIES or before[1:] not in ([], ["not"]):
        return None
    tag, *patterns = _AUXILIARIES[auxiliary]
    is_fit = verb == (lemma if tag == "VB" else forms.get(tag))
    return f"{patterns[is_plural].format(negation)} {forms['VBN']}" if is_fit else None
