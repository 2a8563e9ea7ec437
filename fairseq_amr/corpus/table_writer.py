"""Results beside the user's own columns, as CSV or as JSON. Neither side overwrites the other."""

import csv
import json
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import IO, Protocol

from fairseq_amr.corpus.cells import as_text, without_formulas
from fairseq_amr.corpus.entry import RawEntry
from fairseq_amr.corpus.fields import distinct

GENERATED = "generated"  # the heading of the sentences, by which `score` finds them
_KEYS_OF_SOME_RECORDS = ("error",)  # a user's column of this name would pass for a failure


class WriteRow(Protocol):
    def __call__(self, entry: RawEntry, results: Mapping[str, object], /) -> None:
        """Write the entry's own columns and its results. A result that is left out is empty."""


@contextmanager
def table_writer(
    stream: IO[str], headings: Sequence[str], *, one_file: bool = False, for_excel: bool = False
) -> Iterator[WriteRow]:
    """Write CSV with the user's columns first, and then the results under these headings.

    The first line has to name every column. If the entries come from `one_file` that is a table
    or PENMAN, the first of them shows the columns, and rows are written as they come. Otherwise a
    later entry may bring a new column, so rows wait in a temporary file until the block ends.

    `for_excel` starts with the byte-order mark by which Excel knows UTF-8.
    """
    writer = csv.writer(stream)
    names: dict[str, None] = {}  # an ordered set
    is_streaming = False

    def write_headings() -> None:
        stream.write("\ufeff" * for_excel)
        writer.writerow(map(without_formulas, distinct([*names, *headings])))

    def write_cells(own: Mapping[str, str], added: Sequence[str]) -> None:
        writer.writerow([*(own.get(name, "") for name in names), *added])

    def write_row(entry: RawEntry, results: Mapping[str, object]) -> None:
        nonlocal is_streaming
        own = {name: without_formulas(_text(value)) for name, value in _columns(entry).items()}
        added = [_result_cell(results.get(heading)) for heading in headings]
        is_first = not (is_streaming or waiting.tell())
        names.update(dict.fromkeys(own))
        if is_first and one_file and not entry.columns_vary:
            is_streaming = True
            write_headings()
        if is_streaming:
            write_cells(own, added)
        else:
            waiting.write(json.dumps([own, added]) + "\n")

    with tempfile.SpooledTemporaryFile(2**20, "w+", encoding="ascii") as waiting:
        try:
            yield write_row
        finally:  # after an error too, since the rows before it are good
            if waiting.tell():
                write_headings()
                waiting.seek(0)
                for line in waiting:
                    write_cells(*json.loads(line))


def with_columns(record: Mapping[str, object], columns: Mapping[str, object]) -> dict[str, object]:
    """Add the user's columns to a JSON record. Programs rely on its keys, so those stay.

    >>> with_columns({"id": "7", "sentence": "New."}, {"id": 7, "sentence": "Old.", "year": 1999})
    {'id': '7', 'sentence': 'New.', 'input_sentence': 'Old.', 'year': 1999}
    """
    joined = dict(record)
    for name, value in columns.items():
        if name == "id" and name in record and _text(value) == _text(record[name]):
            continue
        key = name
        while key in joined or key in _KEYS_OF_SOME_RECORDS or (key != name and key in columns):
            key = f"input_{key}"
        joined[key] = value
    return joined


def _columns(entry: RawEntry) -> Mapping[str, object]:
    """An entry of a PENMAN file has no columns, so it gets those that can be read back."""
    if entry.columns or entry.columns_vary:
        return entry.columns
    graph = "\n".join(line for _, line in entry.body)
    sentence = entry.sentences if len(entry.sentences) > 1 else "".join(entry.sentences)
    return {"id": entry.id, "sentence": sentence, "amr": graph}


def _result_cell(value: object) -> str:
    return as_text(value) if isinstance(value, str) else _text(value)


def _text(value: object) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False)
