"""The one table of AMR's special concepts, roles and reifications.

It follows the AMR 3.0 guidelines (Banarescu et al. 2019) and those of UMR (Van Gysel et al. 2021).
Concepts stand here without their senses, because most models see none.

>>> [is_structure(label) for label in ("have-degree", "mass-quantity", "have", "possible")]
[True, True, False, False]
"""

import re
from typing import NamedTuple

from fairseq_amr.english.words import word_set

PRONOUNS = frozenset({"i", "you", "he", "she", "it", "we", "they"})
QUESTION = "amr-unknown"
SENTENCES = "multi-sentence"

# Roles whose values are features of their node and never words of the sentence.
HINTS = {":tense": ("past", "present", "future"), ":refer-number": ("singular", "plural")}
FEATURE_ROLES = frozenset({":wiki", ":mode", ":refer-person", ":aspect", *HINTS})

DATE_ROLES = word_set(
    ":calendar :century :day :dayperiod :decade :era :month :quarter :season :time :timezone "
    ":weekday :year :year2"
)

_STRUCTURE = re.compile(
    r"(amr|umr)-.+|.+-(entity|quantity|interval)|multi-sentence|truth-value|relative-position"
    r"|be-(located-at|temporally-at|destined-for|from|polite)|request-(confirmation|response)"
    r"|have-(?!to$|on$|at$|over$|back$|around$|hand-in$)[a-z-]+|byline|street-address"
    r"|score-on-scale|distribution-range|statistical-test|implicit-role|ack\w*-[a-z-]+"
)


def is_structure(label: str) -> bool:
    """Tell whether a concept only holds others together, so that its label is no English word."""
    return _STRUCTURE.fullmatch(label) is not None


class Reification(NamedTuple):
    """`(x :role y)` is also written `(frame :source x :target y)`."""

    role: str
    source: str = ":ARG1"
    target: str = ":ARG2"


_HAVE_ROLES = """
    age concession condition direction duration extent frequency instrument li manner medium mod
    mode name ord part path polarity purpose quant subevent topic unit value
"""
REIFICATIONS = {
    "be-destined-for": Reification(":destination"),
    "be-from": Reification(":source"),
    "be-located-at": Reification(":location"),
    "be-polite": Reification(":polite"),
    "be-temporally-at": Reification(":time"),
    "have-degree": Reification(":degree", ":ARG2", ":ARG3"),
    "have-example": Reification(":example", ":ARG2", ":ARG1"),
    **{f"have-{role}": Reification(f":{role}") for role in _HAVE_ROLES.split()},
}

# These reifications are ordinary verbs too, each in this one sense.
VERB_REIFICATIONS = {
    "accompany-01": Reification(":accompanier", ":ARG1", ":ARG0"),
    "age-01": Reification(":age"),
    "benefit-01": Reification(":beneficiary", ":ARG0", ":ARG1"),
    "concern-02": Reification(":topic", ":ARG0", ":ARG1"),
    "exemplify-01": Reification(":example", ":ARG1", ":ARG0"),
    "have-03": Reification(":poss", ":ARG1", ":ARG0"),
    "last-01": Reification(":duration"),
    "own-01": Reification(":poss", ":ARG1", ":ARG0"),
}

UMR_ROLES = {
    ":affectee": ":beneficiary",
    ":companion": ":accompanier",
    ":concessive-condition": ":concession",
    ":goal": ":destination",
    ":list-item": ":li",
    ":material": ":consist-of",
    ":modstr": ":modal-strength",
    ":other-role": ":mod",
    ":place": ":location",
    ":possessor": ":poss",
    ":quantity": ":quant",
    ":reason": ":cause",
    ":ref-number": ":refer-number",
    ":ref-person": ":refer-person",
    ":start": ":source",
    ":temporal": ":time",
}

UMR_PLURALS = word_set(
    "plural non-singular dual trial paucal non-dual-paucal non-trial-paucal greater-plural"
)

# UMR's roles for a predicate without a roleset, each with the arguments that it may stand for.
UMR_PARTICIPANTS = {
    ":causer": (":ARG0",),
    ":actor": (":ARG0", ":ARG1"),
    ":force": (":ARG0", ":instrument"),
    ":experiencer": (":ARG0", ":ARG2"),
    ":undergoer": (":ARG1", ":ARG2"),
    ":theme": (":ARG1", ":ARG2"),
    ":stimulus": (":ARG1", ":ARG2"),
    ":recipient": (":ARG2", ":beneficiary"),
}

# With these verbs the stimulus is the subject: "the noise annoys me", against "I fear the noise".
STIMULUS_FIRST = word_set(
    """
    alarm amaze amuse anger annoy astonish bore bother comfort confuse delight depress disappoint
    disgust distress disturb embarrass excite fascinate frighten frustrate horrify hurt impress
    interest irritate offend please puzzle sadden satisfy scare shock startle surprise terrify
    thrill tire trouble upset worry
    """
)

# Roles that AMR writes with a frame: that frame, its argument for the source, and for the target.
FRAMED_ROLES = {
    ":cause": ("cause-01", ":ARG1", ":ARG0"),
    ":substitute": ("instead-of-91", ":ARG1", ":ARG2"),
    ":subtraction": ("except-01", ":ARG2", ":ARG1"),
}


def reification_of(lemma: str) -> Reification | None:
    """Look up a `-91` frame of AMR, or one that reifies a role of UMR."""
    role = ":" + lemma.removeprefix("have-")
    if lemma.startswith("have-") and (role in UMR_PARTICIPANTS or role == ":modal-strength"):
        return Reification(role)
    return REIFICATIONS.get(lemma)


_SHIFTED = {f":ARG{number + 1}": f":ARG{number}" for number in range(5)}
_CAUSE_FIRST = {":ARG1": ":ARG0", ":ARG2": ":ARG1"}

# UMR's concepts, each with the AMR concept and the arguments whose numbers differ there.
UMR_CONCEPTS: dict[str, tuple[str, dict[str, str]]] = {
    **{f"umr-{x}": (f"amr-{x}", {}) for x in ("unknown", "choice", "empty", "unintelligible")},
    "belong-91": ("belong-01", _CAUSE_FIRST),
    "but-91": ("contrast-01", {}),
    "contrast-91": ("contrast-01", {}),
    "exist-91": ("be-located-at-91", {":ARG1": ":ARG2", ":ARG2": ":ARG1"}),
    "have-91": ("have-03", _CAUSE_FIRST),
    "have-affectee-91": ("benefit-01", _CAUSE_FIRST),
    "have-cause-91": ("cause-01", _CAUSE_FIRST),
    "have-companion-91": ("accompany-01", {":ARG2": ":ARG0"}),
    "have-concessive-condition-91": ("have-concession-91", {}),
    "have-degree-92": ("have-degree-91", {":ARG1": ":ARG2", ":ARG2": ":ARG3"}),
    "have-goal-91": ("be-destined-for-91", {}),
    "have-list-item-91": ("have-li-91", {}),
    "have-location-91": ("be-located-at-91", {}),
    "have-material-91": ("consist-01", {}),
    "have-org-role-92": ("have-org-role-91", _SHIFTED),
    "have-other-role-91": ("have-mod-91", {}),
    "have-place-91": ("be-located-at-91", {}),
    "have-pure-addition-91": ("and", {":ARG1": ":op1", ":ARG2": ":op2"}),
    "have-reason-91": ("cause-01", _CAUSE_FIRST),
    "have-rel-role-92": ("have-rel-role-91", _SHIFTED),
    "have-role-91": ("have-org-role-91", _SHIFTED),
    "have-source-91": ("be-from-91", {}),
    "have-start-91": ("be-from-91", {}),
    "have-substitute-91": ("instead-of-91", {}),
    "have-substitution-91": ("instead-of-91", {}),
    "have-subtraction-91": ("except-01", {":ARG1": ":ARG2", ":ARG2": ":ARG1"}),
    "have-temporal-91": ("be-temporally-at-91", {}),
    "identity-91": ("have-mod-91", {}),
    "infer-91": ("infer-01", {}),
    "mean-91": ("mean-01", {}),
    "resemble-91": ("resemble-01", {}),
    "unexpected-co-occurrence-91": ("contrast-01", {}),
}
