"""The entries of CSV or TSV. The header shows the delimiter, and may stand below a title."""

import ast
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice, zip_longest
from typing import NamedTuple

from fairseq_amr.corpus.cells import unguarded
from fairseq_amr.corpus.entry import RawEntry
from fairseq_amr.corpus.fields import USUAL_FIELDS, Fields, distinct
from fairseq_amr.corpus.files import blamed, encoding_fault
from fairseq_amr.corpus.records import record_entry
from fairseq_amr.corpus.table_rows import PENMAN_LINE, Layout, Row, Rows
from fairseq_amr.errors import InputError

# Stricter than PENMAN_LINE, since a sentence may hold a comma and then "(and/or)".
GRAPH_CELL = re.compile(
    r'(?!\s*#)("|.*?[,;\t|] ?"?) ?'
    r'(# ?::\w|\( ?[\w.]+( / ?|/(?=\S+ +:))[^\s()]+(\s+:\w|\s*$|\)"?([,;\t|]|$)))'
)
_DELIMITERS = ",\t;|"
_EXCELS_HINT = re.compile(r'"?sep=.?"?[,;\t]*')
_STRING = r"""'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*\""""
_LIST = re.compile(rf"\[(?:(?:{_STRING})(?:,? |\n |(?=\])))*\]")  # as Python and NumPy print one
_STRING_OR_ESCAPE = re.compile(r'("(?:[^"\\\n]|\\.)*")|(\\n)|\\[rt]|_x000D_')


class Header(NamedTuple):
    layout: Layout
    names: list[str]
    row: int
    line: int  # its last


def is_table(opening: str, fields: Fields, *, may_be_prose: bool = False) -> bool:
    """Tell whether a file is a table, from its lines up to the first that shows a graph.

    >>> is_table("id;Graph\\n", Fields()), is_table("id;Graph\\n", Fields(), may_be_prose=True)
    (True, False)
    """
    lines = opening.split("\n")
    if any(GRAPH_CELL.match(line) for line in lines if not PENMAN_LINE.match(line)):
        return True
    header = find_header(opening, fields)
    if header is None or not (fields.graphs(header.names) or USUAL_FIELDS.graphs(header.names)):
        return False
    if header.names[0].startswith("#"):  # a comment that happens to name AMR
        return False
    return any(map(PENMAN_LINE.match, lines)) or (len(header.names) > 1 and not may_be_prose)


def find_header(opening: str, fields: Fields) -> Header | None:
    """Find the fullest row above the first graph, preferring one that names the graph's column."""

    def merit(header: Header) -> tuple[bool, int, int, int]:
        filled = sum(map(bool, header.names))
        return bool(fields.graphs(header.names)), filled, -header.row, len(header.names)

    return max(_possible_headers(opening), key=merit, default=None)


def _possible_headers(opening: str) -> Iterator[Header]:
    above = []
    for line in io.StringIO(opening.lstrip("\ufeff")):
        if PENMAN_LINE.match(line) or GRAPH_CELL.match(line):
            break
        above.append(line.replace("\0", ""))
    for delimiter in _DELIMITERS:
        end = 0
        for number, cells in enumerate(Layout(delimiter, False).rows(above), 1):
            start, end = end, end + 1 + "".join(cells).count("\n")
            if any(map(str.strip, cells)) and not _EXCELS_HINT.fullmatch(above[start].strip()):
                is_spaced = len(cells) > 1 and all(cell.startswith(" ") for cell in cells[1:])
                layout = Layout(delimiter, is_spaced)
                names = next(layout.rows(above[start:end]))
                yield Header(layout, [name.strip() for name in names], number, end)


def table_entries(
    lines: Iterable[str], opening: str, source: str, fields: Fields
) -> Iterator[RawEntry]:
    """`lines` are all those of the file, and `opening` repeats the first of them."""
    header = find_header(opening, fields)
    if header is None:
        cause = "the table has no header; add a first row that names the columns, such as id,amr"
        raise InputError(cause, source, 1)
    if fault := encoding_fault("".join(header.names), source, header.line):
        raise fault
    names = distinct(header.names)
    with blamed(source, header.line):
        graph, sentence = _columns(header.names, fields)
    below = islice(enumerate(lines, 1), header.line, None)
    rows = Rows(below, header.layout, len(names), names.index(graph))
    for number, row in enumerate(rows, header.row + 1):
        stripped = [cell.strip().lstrip("\ufeff") for cell in row.cells]
        is_missing_value = len(names) == 1 and row.cells == [""]  # pandas writes it as ""
        # Joined files repeat their header.
        if row.fault or is_missing_value or (any(stripped) and stripped != header.names):
            columns = _by_name(row.cells, names, header.layout.delimiter)
            entry = _entry(row, columns, Fields(graph=graph, sentence=sentence), source)
            entry.row = number
            yield entry


def _columns(names: list[str], fields: Fields) -> tuple[str, str | None]:
    """Choose the graph's column and the sentence's."""
    numbered = distinct(names)
    fields.require_graph(numbered, "column")
    fields.require_sentence(numbered, "column")
    graph = fields.graphs(numbered)[0]
    sentence = next((name for name in fields.sentences(numbered) if name != graph), None)
    for name, given, kind in (
        (graph, fields.graph, "graph"),
        (sentence, fields.sentence, "sentence"),
    ):
        if given is None and name and names.count(name) > 1:
            same = [new for old, new in zip(names, numbered, strict=True) if old == name]
            choice = " or ".join(map(repr, same))
            raise InputError(f"several columns are named {name!r}; give --{kind}-field {choice}")
    return graph, sentence


def _by_name(cells: list[str], names: list[str], delimiter: str) -> dict[str, str]:
    """A row with too many cells keeps them all in its last column."""
    if any(cells[len(names) :]):
        cells = [*cells[: len(names) - 1], delimiter.join(cells[len(names) - 1 :])]
    return dict(zip_longest(names, cells[: len(names)], fillvalue=""))


def _entry(row: Row, columns: dict[str, str], chosen: Fields, source: str) -> RawEntry:
    graph = str(chosen.graph)
    record: dict[str, object] = {**columns, graph: _graph_text(columns[graph])}
    if chosen.sentence is not None:
        record[chosen.sentence] = _sentences(columns[chosen.sentence])
    entry = record_entry(record, chosen, source, row.line, "column")
    above = "".join(row.cells[: list(columns).index(graph)]).count("\n")
    last = row.line + row.lines - 1
    entry.body = [(min(row.line + above + line - 1, last), text) for line, text in entry.body]
    broken = InputError(row.fault, source, row.line) if row.fault else None
    entry.fault = encoding_fault("".join(row.cells), source, row.line) or broken or entry.fault
    entry.columns = columns
    return entry


def _graph_text(cell: str) -> str:
    r"""To keep a row on one line, TSV writers put `\n` for a line break.

    >>> _graph_text(r'(a / b\n  :op1 "C:\new")')
    '(a / b\n  :op1 "C:\\new")'
    """
    return _STRING_OR_ESCAPE.sub(lambda m: m[1] or ("\n" if m[2] else " "), unguarded(cell))


def _sentences(cell: str) -> list[str]:
    """
    >>> _sentences("['Go.' 'Leave.']"), _sentences("[laughs]"), _sentences(" ")
    (['Go.', 'Leave.'], ['[laughs]'], [])
    """
    text = unguarded(cell).strip()
    if _LIST.fullmatch(text):
        with suppress(SyntaxError, ValueError):
            return [ast.literal_eval(each) for each in re.findall(_STRING, text)]
    return [text] * bool(text)
