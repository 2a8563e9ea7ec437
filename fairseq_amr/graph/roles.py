"""How roles are spelled, ordered and inverted."""

import re
from collections import defaultdict
from collections.abc import Sequence

from fairseq_amr.graph.graph import Edge

NUMBERED_ROLE = re.compile(r"(:op|:snt)([0-9]{1,9})")  # of the items of a list
ARGUMENT = re.compile(r":ARG[0-9]+")
_LOWER_CASE_ARGUMENT = re.compile(r":arg(?=\d)")
_NOT_INVERSE = {":consist-of", ":prep-on-behalf-of", ":prep-out-of"}


def canonical_role(role: str) -> str:
    """
    >>> canonical_role(":arg0-OF"), canonical_role(":NAME")
    (':ARG0-of', ':name')
    """
    return _LOWER_CASE_ARGUMENT.sub(":ARG", role.lower())


def uninverted(role: str) -> str | None:
    """The role that this one is the inverse of, if any.

    >>> uninverted(":ARG0-of"), uninverted(":consist-of"), uninverted(":consist-of-of")
    (':ARG0', None, ':consist-of')
    """
    is_inverse = role.endswith("-of") and role not in _NOT_INVERSE and role != ":-of"
    return role.removesuffix("-of") if is_inverse else None


def heads_a_clause(role: str) -> bool:
    """Tell whether a node with this role has a subject or an object."""
    return role == ":domain" or ARGUMENT.fullmatch(role) is not None


def inverted(role: str) -> str:
    """
    >>> inverted(":ARG0"), inverted(":ARG0-of"), inverted(":consist-of")
    (':ARG0-of', ':ARG0', ':consist-of-of')
    """
    return uninverted(role) or f"{role}-of"


def in_numeric_order(edges: Sequence[Edge]) -> list[Edge]:
    """Sort each node's `:opN` and `:sntN` edges by N. All other edges keep their places."""
    families = defaultdict(list)
    for place, edge in enumerate(edges):
        if numbered := NUMBERED_ROLE.fullmatch(edge.role):
            families[edge.source, numbered[1]].append((int(numbered[2]), place))
    ordered = list(edges)
    for family in families.values():
        for (_, place), (_, origin) in zip(family, sorted(family), strict=True):
            ordered[place] = edges[origin]
    return ordered
