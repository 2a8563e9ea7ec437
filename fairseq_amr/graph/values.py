"""The values of the roles that can reverse a sentence. Any other value is refused, not guessed at.

>>> polarity("—"), modal_strength("FullNeg"), modal_strength("partial-affirmative").certainty
('-', Modality(certainty='full', negative=True), 'partial')
"""

import re
from typing import NamedTuple

from fairseq_amr.errors import InputError
from fairseq_amr.graph.graph import Edge, Graph, Node
from fairseq_amr.graph.inventory import HINTS, UMR_PLURALS, UMR_ROLES, reification_of
from fairseq_amr.graph.normalize import without_sense

_DASHES = frozenset("‐‑‒–—―−﹣－")  # what word processors and PDF files make of a hyphen
_POLARITIES = ("-", "+", "amr-unknown", "umr-unknown", "truth-value")
_MODAL_STRENGTH = re.compile(
    r"(?:(?P<full>full)|(?P<partial>partial|prt)|(?P<neutral>neutral|neut))"
    r"-?(?:aff(?:irmative)?|(?P<negative>neg(?:ative)?))|unsp(?:ecified)?"
)


class Modality(NamedTuple):
    certainty: str  # full, partial or neutral
    negative: bool


def role_of_value(source: Node, role: str) -> str:
    """Return the role that an edge's target fills, also where that role is reified."""
    reification = reification_of(without_sense(source))
    return reification.role if reification and role == reification.target else role


def checked(role: str, value: Node) -> Node:
    """Return the value of a role in its usual spelling. Raises InputError if it is not legal."""
    if role == ":polarity":
        label = polarity(value.label)
        if label in ("-", "+") and not value.constant:
            raise InputError(f"write `:polarity {label}` without brackets or a variable")
        return value._replace(label=label)
    if role in (":modal-strength", ":modstr"):
        modal_strength(value.label)
    if (hint := UMR_ROLES.get(role, role)) in HINTS:
        return _hint(hint, value)
    is_dash = value.constant and value.label in _DASHES
    return Node("-", constant=True) if is_dash and role == ":polite" else value


def _hint(role: str, value: Node) -> Node:
    label, (*others, last) = value.label.lower(), HINTS[role]
    if label not in HINTS[role] and not (role == ":refer-number" and label in UMR_PLURALS):
        raise InputError(f"{role} must be {', '.join(others)} or {last}, not {value.label!r}")
    if role == ":tense" and not value.constant:
        raise InputError(f"write `:tense {label}` without brackets or a variable")
    return value._replace(label=label)


def with_legal_values(graph: Graph) -> Graph:
    """Make a modifier of each illegal value, as a parser may guess one."""

    def legal(edge: Edge) -> Edge:
        try:
            checked(role_of_value(graph.nodes[edge.source], edge.role), graph.nodes[edge.target])
        except InputError:
            return edge._replace(role=":mod")
        return edge

    return Graph(graph.nodes, tuple(map(legal, graph.edges)))


def polarity(value: str) -> str:
    """Return a legal value of `:polarity`, with any dash as a hyphen."""
    if value in _DASHES:
        return "-"
    if value not in _POLARITIES:
        raise InputError(f":polarity must be -, + or amr-unknown, not {value!r}")
    return value


def modal_strength(value: str) -> Modality:
    """Read UMR's long and short names for how sure the author is of an event."""
    found = _MODAL_STRENGTH.fullmatch(value.lower())
    if found is None:
        legal = "full, partial or neutral, followed by -affirmative or -negative"
        raise InputError(f":modal-strength must be {legal}, not {value!r}")
    certainty = next((each for each in ("partial", "neutral") if found[each]), "full")
    return Modality(certainty, bool(found["negative"]))
