"""Where the indentation of an unclosed graph says that its brackets are missing.

Adding them at the end would make this graph well-formed, but would deny the boy and not the going:

    (g / go-02
       :ARG0 (b / boy
       :polarity -)

A role that starts a line stands to the right of its node's own role. So `:polarity` is not the
boy's, and his bracket had to close before it. Such a reading is offered only if it accounts for
every bracket and leaves each node's roles in one column.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol


class Placed(Protocol):
    @property
    def kind(self) -> str: ...

    @property
    def column(self) -> int: ...

    @property
    def starts_line(self) -> bool: ...


class Gap(NamedTuple):
    """A missing `)`, by places in the list of tokens."""

    opened: int  # the `(` that lacks it
    before: int  # the token that it belongs before, or the number of tokens


@dataclass
class _Open:
    place: int
    margin: int  # a role of this node starts to the right of this column
    column: int | None = None  # of those of its roles that start a line


def gaps(tokens: Sequence[Placed]) -> list[Gap]:
    """Find every missing `)` of a graph, or none if its indentation does not show them."""
    return _gaps(tokens, hanging=False) or _gaps(tokens, hanging=True)


def _gaps(tokens: Sequence[Placed], *, hanging: bool) -> list[Gap]:
    """With `hanging`, a node's roles only have to be indented more than the line that opens it."""
    found: list[Gap] = []
    nodes: list[_Open] = []
    indentation, is_indented = 0, False
    for place, token in enumerate(tokens):
        if place and not nodes:
            return []
        if token.starts_line:
            indentation = token.column
        if token.kind == "open":
            start = tokens[max(place - 1, 0)]  # its role, if it has one
            nodes.append(_Open(place, min(start.column, indentation) if hanging else start.column))
        elif token.kind == "close":
            nodes.pop()
        elif token.kind == "role" and token.starts_line:
            while nodes and token.column <= nodes[-1].margin:
                found.append(Gap(nodes.pop().place, place))
            if not nodes or nodes[-1].column not in (None, token.column):
                return []
            nodes[-1].column, is_indented = token.column, True
    at_the_end = [Gap(node.place, len(tokens)) for node in reversed(nodes)]
    return found + at_the_end if is_indented else []
