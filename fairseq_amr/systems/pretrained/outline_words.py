"""The English that an outline has for roles, and for concepts that are no words.

>>> role_words("export-01", ":ARG2", "country"), role_words("city", ":ARG4-of", "go-02")
('to importer', 'to of')
>>> role_words("stay-01", ":condition", "rain-01"), link_words(":ARG0-of", "cause-01", ":ARG1")
('if', 'so')
"""

from fairseq_amr.english.word_tables import argument_names
from fairseq_amr.graph.roles import ARGUMENT, uninverted

CONCEPTS = {
    "amr-unknown": "what?",
    "amr-choice": "either?",
    "contrast": "but",
    "date-entity": "date",
    "have-concession": "even so",
    "have-condition": "conditional",
    "have-degree": "degree",
    "have-org-role": "office",
    "have-quant": "count",
    "have-rel-role": "relation",
    "multi-sentence": "sentences",
    "rate-entity": "rate",
    "request-confirmation": "tag question",
    "truth-value": "whether",
}

_ROLES = {
    ":accompanier": "along with",
    ":beneficiary": "for",
    ":compared-to": "than",
    ":concession": "although",
    ":condition": "if",
    ":conj-as-if": "as if",
    ":consist-of": "made of",
    ":destination": "to",
    ":domain": "subject",
    ":example": "such as",
    ":frequency": "how often",
    ":instrument": "using",
    ":li": "item",
    ":location": "where",
    ":manner": "how",
    ":mod": "kind",
    ":ord": "rank",
    ":path": "via",
    ":poss": "owner",
    ":quant": "amount",
    ":source": "from",
    ":time": "when",
    ":topic": "about",
}

# From :ARG0 on, for the frames that AMR uses in ways of its own. PropBank's notes are too long.
_FRAMES = {
    "cause-01": "reason, result",
    "contrast-01": "agent, first, second",
    "have-concession-91": ", result, although",
    "have-condition-91": ", then, if",
    "have-degree-91": ", subject, quality, degree, than, among, result",
    "have-org-role-91": "holder, at, title, duty",
    "have-quant-91": ", subject, amount, degree, than, among, result",
    "have-rel-role-91": "subject, to, role, other role, basis",
    "include-91": ", part, whole, share",
    "instead-of-91": ", subject, instead of",
    "obligate-01": "agent, subject, duty",
    "rate-entity-91": ", amount, per, every, on each",
}

# A frame that only joins two nodes is said as one role: the roles into it and out of it.
_LINKS = {
    (":ARG1-of", "cause-01", ":ARG0"): "because",
    (":ARG0-of", "cause-01", ":ARG1"): "so",
    (":ARG1-of", "contrast-01", ":ARG2"): "but",
    (":ARG2-of", "except-01", ":ARG1"): "except",
    (":ARG1-of", "include-91", ":ARG2"): "out of",
    (":ARG2-of", "include-91", ":ARG1"): "including",
    (":ARG1-of", "instead-of-91", ":ARG2"): "instead of",
    (":ARG1-of", "mean-01", ":ARG2"): "that is",
    (":ARG1-of", "resemble-01", ":ARG2"): "like",
}


def link_words(role: str, frame: str, onward: str) -> str | None:
    return _LINKS.get((role, frame, onward))


def role_words(source: str, role: str, target: str) -> str:
    """Word a role between two concepts, which have their senses if those are known."""
    if forward := uninverted(role):
        return role_words(target, forward, source) + " of"
    if not ARGUMENT.fullmatch(role):
        return _ROLES.get(role) or role[1:].removeprefix("prep-").replace("-", " ")
    number = int(role.removeprefix(":ARG"))
    own = _FRAMES.get(source, "").split(", ")
    if number < len(own) and own[number]:
        return own[number]
    names = argument_names(source)
    if number == 0:
        return "agent"
    if number == 1:
        return "subject" if names and 0 not in names else "object"
    return names.get(number) or f"role {number}"
