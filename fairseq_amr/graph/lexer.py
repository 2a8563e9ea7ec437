"""The tokens of one PENMAN graph, checked so that every character is accounted for.

penman is lenient: it reads a node that never gets a concept or a role with no value, and stops
without a word at a surplus bracket. Here each of those is an error at its line. What passes has
lost its comments and alignments, has plain quotes, and is read by penman as exactly one tree.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from fairseq_amr import limits
from fairseq_amr.errors import InputError
from fairseq_amr.graph.indentation import gaps

_STRAIGHT, _CURLY = r'"[^"\\]*(?:\\.[^"\\]*)*', r'[“„][^“”„"]*'
_STRING = rf'{_STRAIGHT}"|{_CURLY}[”“"]'
# Where brackets do not count: a string, closed or not, and a comment.
OPAQUE = re.compile(rf'{_STRAIGHT}"?|{_CURLY}[”“"]?|(?<![^\s()])#.*')
_NAME = r'[^\s"()/:~“”„]'
# A no-break space between two words joins them, as in `10 000`. Anywhere else it is a space.
_SYMBOL = rf"{_NAME}+(?:[\xa0\u2007\u202f]+(?!#){_NAME}+)*"
_TOKEN = re.compile(
    rf"(?P<comment>#.*)|(?P<open>\()|(?P<close>\))|(?P<slash>/)"
    rf"|(?:(?P<string>{_STRING})|(?P<role>:{_NAME}+)|(?P<symbol>{_SYMBOL}))"
    r"(?:~(?:[a-zA-Z]\.?)?[0-9]+(?:,[0-9]+)*(?![^\s():/]))?"
    r"|(?P<other>\S)"
)
_QUOTE_IT = "put the value in double quotes"
_LINEARISED = "this looks like a linearised graph, not PENMAN"
_USUAL_VARIABLE = re.compile(r"[a-z][0-9]*|[a-z]{2}[0-9]+|s[0-9]+\.?[a-z][0-9]*")
_MOST_TOKENS = 6 * (limits.MAX_EDGES + 1)  # an edge and its node are `:role ( v / concept )`

# For each place in a graph, the kinds of token that may come next and the place that they lead to.
_GRAMMAR = {
    "start": {"open": "variable"},
    "variable": {"symbol": "slash"},
    "slash": {"slash": "concept"},
    "concept": {"symbol": "edges", "string": "edges"},
    "edges": {"role": "value", "close": "edges"},
    "value": {"open": "variable", "symbol": "edges", "string": "edges"},
    "end": {},
}


class Token(NamedTuple):
    kind: str
    text: str
    line: int
    end: int  # the column after the text
    marker: str  # the alignment that stands there, such as `~e.3`
    column: int  # where it starts, counting a tab as 8
    starts_line: bool


def tokenize(lines: Iterable[tuple[int, str]]) -> list[Token]:
    """The tokens of the one graph that the numbered lines hold."""
    tokens = list(islice(_scan(lines), _MOST_TOKENS + 1))  # any more pass a limit below
    defined = {
        variable.text
        for (bracket, variable), (_, slash) in pairwise(pairwise(tokens))
        if bracket.kind == "open" and slash.kind == "slash"
    }
    place, depth, roles = "start", 0, 0
    for index, token in enumerate(tokens):
        if place == "slash" and token.kind != "slash" and tokens[index - 1].text in defined:
            place = "edges"  # penman may write a second mention as `(g)` or `(g :mod b)`
        if token.kind not in _GRAMMAR[place]:
            raise _unopened(tokens, index) or _unexpected(token, place, tokens[:index])
        depth += (token.kind == "open") - (token.kind == "close")
        roles += token.kind == "role"
        place = _GRAMMAR[place][token.kind] if depth else "end"
        if depth > limits.MAX_DEPTH:
            cause = f"the graph is nested deeper than the limit of {limits.MAX_DEPTH} levels"
            raise InputError(cause, line=tokens[0].line)
        if roles > limits.MAX_EDGES:
            cause = f"the graph has more than the limit of {limits.MAX_EDGES:,} edges"
            raise InputError(cause, line=tokens[0].line)
    if not tokens:
        raise InputError("there is no graph")
    if depth:
        raise _unclosed(tokens, depth)
    return tokens


def without_markers(penman: str) -> str:
    """
    >>> without_markers('(a / b~e.1 :c~e.2 "d~e.3"~e.4,5)')
    '(a / b :c "d~e.3")'
    """
    lines = penman.split("\n")
    return "\n".join(_TOKEN.sub(lambda found: found[str(found.lastgroup)], line) for line in lines)


def unquote(text: str) -> str:
    return re.sub(r'\\(["\\])', r"\1", text[1:-1]) if text.startswith('"') else text


def quote(label: str) -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", label) + '"'


def is_symbol(label: str) -> bool:
    """Whether PENMAN can hold the label without quotes."""
    return not label.startswith("#") and re.fullmatch(f"{_NAME}+", label) is not None


def _scan(lines: Iterable[tuple[int, str]]) -> Iterator[Token]:
    for number, line in lines:
        tabs = line.count("\t", 0, len(line) - len(line.lstrip()))
        for index, found in enumerate(_TOKEN.finditer(line)):
            kind = str(found.lastgroup)
            text = found[kind]
            if kind == "string" and not text.startswith('"'):
                text = quote(text[1:-1])
            if kind != "comment":
                end = found.end(kind)
                marker, column = line[end : found.end()], found.start() + 7 * tabs
                yield Token(kind, text, number, end, marker, column, starts_line=not index)
            if kind == "other":  # an error, and each further open quote would rescan the line
                return


def _unclosed(tokens: Sequence[Token], missing: int) -> InputError:
    found, first, last = gaps(tokens), tokens[0], tokens[-1]
    if not found or found[0].before == len(tokens):
        cause = f"the graph that starts here is never closed: {missing} ')' missing"
        if found:
            where = f"line {last.line}" if last.line != first.line else "its last line"
            cause += f"; by the indentation, on {where}"
        return InputError(cause, line=first.line)
    opened, before = found[0]
    here = sum(gap.before == before for gap in found)
    node = " ".join(token.text for token in tokens[opened + 1 : opened + 4])
    cause = (
        f"{here} ')' missing: by the indentation, {node[:60]!r} ends before "
        f"{tokens[before].text[:40]!r}, but it is never closed"
    )
    more = f"; {missing - here} more missing further on" * (missing > here)
    return InputError(cause + more, line=tokens[before - 1].line)


def _unopened(tokens: Sequence[Token], index: int) -> InputError | None:
    """Tell `:ARG0 b / boy)`, which lacks a bracket, from `:unit km/h`, which lacks quotes."""
    start = max(index - 1, 0)
    if [token.kind for token in tokens[start : start + 2]] != ["symbol", "slash"]:
        return None
    variable, slash = tokens[start : start + 2]
    if (start and tokens[start - 1].kind != "role") or not variable.text[0].isalpha():
        return None
    node = " ".join(token.text for token in tokens[start : start + 3])[:60]
    if sum((token.kind == "close") - (token.kind == "open") for token in tokens) > 0:
        return InputError(f"a '(' is missing before {node!r}", line=variable.line)
    if _USUAL_VARIABLE.fullmatch(variable.text) and slash.end > variable.end + 1:
        return InputError(f"the node {node!r} needs '(' and ')' around it", line=variable.line)
    return None


def _unexpected(token: Token, place: str, before: Sequence[Token]) -> InputError:
    shown = repr(token.text[:40])
    last = before[-1] if before else token
    line = token.line
    if place == "start":
        cause = f"expected a PENMAN graph, which starts with '(', but found {shown}"
    elif place == "end" and token.kind == "open":
        cause = "a second top node: one entry holds one connected graph"
    elif place == "end" and token.kind in ("close", "role"):
        cause = f"one ')' too many: the graph is already closed before {shown}"
    elif place == "end":
        cause = f"stray text after the graph: {shown}"
    elif token.text in ('"', "“", "”", "„"):
        cause = "a quoted string is not closed on its line"
    elif last.text.startswith("<pointer"):
        cause = f"{_LINEARISED}: it has <pointer:N> tokens in place of variables"
    elif token.kind == "other" or (token.kind == "slash" and place in ("edges", "value")):
        cause = (
            f"unexpected {shown} after {last.text[:40]!r}; if it is part of a value, {_QUOTE_IT}"
        )
    elif place == "variable":
        cause = f"expected a variable after '(', but found {shown}"
    elif place == "slash":
        cause, line = f"node {last.text[:40]!r} has no '/ concept'", last.line
        if len(before) == 2:
            cause += f"; if it is a concept, {_LINEARISED}"
    elif place == "concept":
        cause, line = f"node {before[-2].text[:40]!r} has no concept after its '/'", last.line
    elif place == "value":
        cause, line = f"role {last.text[:40]!r} has no value", last.line
        if last.text[1].isdigit():
            cause += f"; if the colon is part of a value, {_QUOTE_IT}"
    else:
        cause = f"expected a role or ')' after {last.text[:40]!r}, but found {shown}"
    return InputError(cause, line=line)
