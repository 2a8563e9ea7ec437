"""The rating sheet: CSV whose text a spreadsheet leaves alone, read however it was saved."""

import csv
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TextIO

from fairseq_amr.corpus.cells import as_text
from fairseq_amr.corpus.files import bounded_lines, open_text, source_name
from fairseq_amr.corpus.other_formats import WORKBOOKS
from fairseq_amr.errors import InputError
from fairseq_amr.evaluation.references import References
from fairseq_amr.evaluation.study.key import Key
from fairseq_amr.graph.writer import to_penman

# Stored sheets have these headings, so they can never be reworded.
ID, GRAPH, REFERENCE, SENTENCE, NOTES = "id", "graph", "reference", "sentence", "notes"
# The paper's four kinds, in its order. It calls the last two mistranslated nodes and edges.
ERRORS = ("unnatural language", "missing information", "wrong words", "wrong relations")
NO_ERROR = "no error"  # without it, a good sentence would look like one that nobody rated
MARKED = (*ERRORS, NO_ERROR)
_LONGEST_CELL = 32_000  # Excel spills what is over 32,767 into the next row
_NEEDED = (ID, *ERRORS)
_READ = (ID, SENTENCE, *MARKED)
_DELIMITERS = ",;\t|"
_SAVE = 'save the sheet as "CSV UTF-8"'


def write_sheet(key: Key, references: References, stream: TextIO) -> None:
    entries = references.require_entries()
    stream.write("\ufeff")  # Excel needs it to see UTF-8
    writer = csv.writer(stream, quoting=csv.QUOTE_ALL)
    writer.writerow(
        [  # Stored sheets have these headings, so they can never be reworded.
            ID,
            GRAPH,
            REFERENCE,
            SENTENCE,
            *MARKED,
            NOTES,
        ]
    )
    for row in key.rows:
        entry, sentences = entries[row.number - 1], references.sentences[row.number - 1]
        texts = (entry.penman or to_penman(entry.graph), "\n".join(sentences), row.sentence)
        writer.writerow([row.id, *map(_cell, texts), *[""] * len(MARKED), ""])


def _cell(text: str) -> str:
    """A spreadsheet may also hide a leading apostrophe, and take `#N/A` for an error."""
    text = text.strip()
    if len(text) > _LONGEST_CELL:
        text = text[:_LONGEST_CELL] + " [cut]"
    return as_text(text, also=("'", "#"))


class Record(NamedTuple):
    row: int  # as a spreadsheet counts: a graph takes many lines of the file, but one row
    cells: dict[str, str]  # by heading; empty for a column that the sheet lacks


def read_records(path: str) -> list[Record]:
    """The rows below the headings. Columns may be in any order, and among others."""
    source = source_name(path)
    lines = _lines(path)
    if not any(line.strip() for line in lines):
        raise InputError("the file is empty", source)
    candidates = list(_headings(lines))
    if not candidates:
        raise InputError(f"not a rating sheet: no row has the headings {_listed(_NEEDED)}", source)
    found, delimiter, start = max(candidates, key=lambda each: len(each[0]))
    if lacking := [heading for heading in _NEEDED if heading not in found]:
        raise InputError(f"row {start} has the headings, but lacks {_listed(lacking)}", source)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        rows = list(reader)
    except csv.Error as error:
        raise InputError(f"not valid CSV: {error}", source, reader.line_num) from None
    if any(len(cell) > 4 * _LONGEST_CELL for row in rows for cell in row):
        raise InputError("not valid CSV: a cell is longer than a spreadsheet allows", source)
    headings = list(map(_heading, rows[start - 1]))
    if twice := [heading for heading in _READ if headings.count(heading) > 1]:
        cause = f"more than one column is headed {_listed(twice)}; keep one rater's marks a sheet"
        raise InputError(cause, source)
    blank = dict.fromkeys(_READ, "")
    return [
        Record(number, blank | dict(zip(headings, map(str.strip, row), strict=False)))
        for number, row in enumerate(rows[start:], start + 1)
    ]


def _lines(path: str) -> list[str]:
    """Bytes that are not UTF-8 may stay: Excel's plain "CSV" has them, but not in ids or marks."""
    source = source_name(path)
    with open_text(path) as stream:
        opening = stream.read(1024)
        for signature, kind in WORKBOOKS.items():
            if opening.startswith(signature):
                raise InputError(f"this is {kind}; {_SAVE}", source)
        if "\0" in opening:
            raise InputError(f"the file has NUL bytes, as UTF-16 does; {_SAVE}", source)
        return [line + "\n" for line in bounded_lines(stream, source, opening)]


def _headings(lines: Sequence[str]) -> Iterator[tuple[set[str], str, int]]:
    """Each row with some of the headings, with the delimiter that shows them and its number."""
    for delimiter in _DELIMITERS:
        rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        try:
            for number, row in enumerate(rows, 1):
                if found := set(map(_heading, row)).intersection(_NEEDED):
                    yield found, delimiter, number
        except csv.Error:
            continue  # under the wrong delimiter, a quotation may never end


def _heading(cell: str) -> str:
    """
    >>> _heading(" Wrong_Words (0/1):")
    'wrong words'
    """
    return " ".join(re.findall(r"[^\W_]+", cell.partition("(")[0].casefold()))


def _listed(headings: Sequence[str]) -> str:
    return ", ".join(map(repr, headings))
