"""Describes entries to the page, from its editor or from a whole file, and writes their table."""

import io
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TypedDict

from fairseq_amr.corpus.entry import Entry, RawEntry
from fairseq_amr.corpus.fields import Fields
from fairseq_amr.corpus.files import read_lines
from fairseq_amr.corpus.reader import stream_entries
from fairseq_amr.corpus.table_writer import table_writer
from fairseq_amr.errors import InputError
from fairseq_amr.faithful.pausing import give_way
from fairseq_amr.graph.writer import to_penman
from fairseq_amr.web import limits
from fairseq_amr.web.reading import check_size
from fairseq_amr.web.schema import Refusal
from fairseq_amr.web.uploads import Bookmark, Upload

_ENTRIES_IN_A_BATCH, _CHARACTERS_IN_A_BATCH = 1_000, 2**19


@dataclass(frozen=True)
class _Remark:
    level: str  # "warning" or "error"
    line: int
    cause: str


class _PageEntry(TypedDict, total=False):
    id: str | None
    line: int
    reference: str | None
    problems: list[_Remark]
    graph: dict[str, object]  # none if the entry is broken
    # Only for an entry of a file:
    text: str
    holds_a_place: bool


class _Batch(TypedDict):
    entries: list[_PageEntry]
    next: int | None
    total: int


def of_text(text: str, fields: Fields) -> Iterator[_PageEntry]:
    """Every entry of the editor's text, read as a file would be."""
    after_plain_text = False
    try:
        found = stream_entries(io.StringIO(text, newline=None), "", fields)
        for raw in islice(found, limits.MAX_PAGE_ENTRIES):
            give_way()
            if not (raw.is_plain_text and after_plain_text):  # one message for a run of lines
                yield _described(raw, _parsed(raw))
            after_plain_text = raw.is_plain_text
        if beyond := next(found, None):
            cause = f"the page reads no further than {limits.MAX_PAGE_ENTRIES:,} entries"
            raise InputError(cause, line=beyond.line)
    except InputError as error:
        yield _broken(error, error.line or 1)


def of_file(upload: Upload, fields: Fields, start: int) -> _Batch:
    """The next batch of a file's entries, from the one at `start`."""
    mark = upload.bookmarks.pop((fields, start), None)
    if mark is None:
        total = sum(1 for _ in upload.entries(fields))
        mark = Bookmark(total, islice(upload.entries(fields), start, None))
    entries, characters = [], 0
    for raw in islice(mark.rest, _ENTRIES_IN_A_BATCH):
        parsed = _parsed(raw)
        text = _text(raw, parsed)
        entries.append(_described(raw, parsed) | {"text": text, "holds_a_place": raw.holds_a_place})
        if (characters := characters + len(text)) >= _CHARACTERS_IN_A_BATCH:
            break
    end = start + len(entries)
    if end >= mark.total:
        return {"entries": entries, "next": None, "total": mark.total}
    upload.bookmarks = {(fields, end): mark}
    return {"entries": entries, "next": end, "total": mark.total}


def table(upload: Upload, fields: Fields, results: Upload, headings: Sequence[str]) -> bytes:
    """Write a file's own columns beside the results, which are one JSON object for each entry."""
    output = io.StringIO(newline="")
    with table_writer(output, headings, one_file=True, for_excel=True) as write_row:
        for raw, result in zip(upload.entries(fields), _objects(results), strict=False):
            if raw.holds_a_place:
                write_row(raw, result)
            check_size(output.tell(), limits.MAX_TABLE_CHARACTERS, "or more characters in a table")
    return output.getvalue().encode(errors="backslashreplace")


def _objects(results: Upload) -> Iterator[dict[str, object]]:
    for number, line in enumerate(read_lines(results.path), 1):
        try:
            found = json.loads(line)
        except (ValueError, RecursionError):
            found = None
        if not isinstance(found, dict):
            raise Refusal(422, "a result must be a JSON object", line=number)
        yield found


def _parsed(raw: RawEntry) -> Entry | InputError:
    if (size := sum(len(line) for _, line in raw.body)) > limits.MAX_BODY_BYTES:
        return InputError(f"the page reads no graph of {size:,} characters")
    try:
        return raw.parse()
    except InputError as error:
        return error


def _described(raw: RawEntry, entry: Entry | InputError) -> _PageEntry:
    if isinstance(entry, InputError):
        return _broken(entry, raw.line or entry.line or 1) | {"id": raw.id}
    remarks = (each.removeprefix(entry.source).split(":", 2)[1:] for each in entry.warnings)
    return {
        "id": entry.id,
        "line": raw.line,
        "reference": next(iter(entry.sentences), None),
        "problems": [_Remark("warning", int(line), cause.strip()) for line, cause in remarks],
        "graph": {
            "penman": to_penman(entry.graph),
            "nodes": [node._asdict() for node in entry.graph.nodes],
            "edges": [step.edge._asdict() | {"new": step.new} for step in entry.graph.walk()],
        },
    }


def _broken(error: InputError, line: int) -> _PageEntry:
    return {"line": line, "problems": [_Remark("error", error.line or line, error.cause)]}


def _text(raw: RawEntry, entry: Entry | InputError) -> str:
    """The entry as PENMAN for the editor, with an id and a sentence that came from columns."""
    lines = list(raw.comments)
    for key, value in (("id", raw.id), ("snt", next(iter(raw.sentences), None))):
        if value and not any(f"::{key} " in line for line in raw.comments):
            lines.append(f"# ::{key} {' '.join(value.split())}")
    if isinstance(entry, Entry):
        return "\n".join([*lines, entry.penman or to_penman(entry.graph)])
    return "\n".join([*lines, *(line for _, line in raw.body)])
