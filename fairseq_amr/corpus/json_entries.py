"""Finds the entries of JSON Lines, or of a JSON array, which is read a piece at a time."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import TextIO

from fairseq_amr import limits
from fairseq_amr.corpus.entry import RawEntry
from fairseq_amr.corpus.fields import Fields
from fairseq_amr.corpus.mrp import is_mrp
from fairseq_amr.corpus.records import on_one_line, record_entry
from fairseq_amr.errors import InputError

_OPENING = re.compile(r'\s*(```[a-z]*\s+)?((?P<field>(\[\s*)?\{\s*"[^"\n]*"\s*:)|\{|\[\s*[{"\]])')
_CHUNK = 1 << 16
_SPACE = re.compile(r"(?:[\s\ufeff]+|```[a-z]*)*")  # with the marks of joined files, and fences
_INSIDE_RECORD = (" ", "\t", '"', "}", "]")  # how the later lines of a record start
_DECODER = json.JSONDecoder()
_WHOLE_TABLE = (
    "the graphs are nested in this object; write one object for each graph, "
    'as pandas does with to_json(orient="records", lines=True)'
)


def is_json(opening: str, *, may_be_prose: bool = False) -> bool:
    """Whether a file that starts so is JSON. Prose has brackets too, so there it takes a field.

    >>> is_json("{sighs} No."), is_json("{sighs} No.", may_be_prose=True)
    (True, False)
    """
    found = _OPENING.match(opening)
    return found is not None and (found["field"] is not None or not may_be_prose)


def json_entries(stream: TextIO, source: str, fields: Fields, opening: str) -> Iterator[RawEntry]:
    """`opening` is text that has been taken from the stream already."""
    cursor = _Cursor(stream, source, opening)
    return (_array if cursor.peek() == "[" else _series)(cursor, source, fields)


def _series(cursor: "_Cursor", source: str, fields: Fields) -> Iterator[RawEntry]:
    """Each record stands alone, so those after a broken one can still be read."""
    last_line = 0
    while cursor.peek():
        line = cursor.line
        try:
            yield _entry(cursor.value(), fields, source, line)
        except InputError as error:
            yield replace(_broken(error.cause, source, line), holds_a_place=line != last_line)
            cursor.skip_record()
        else:
            last_line = cursor.line


def _array(cursor: "_Cursor", source: str, fields: Fields) -> Iterator[RawEntry]:
    cursor.expect("[")
    more = cursor.peek() != "]"
    while more:
        cursor.peek()
        line = cursor.line
        yield _entry(cursor.value(), fields, source, line)
        more = cursor.peek() == ","
        if more:
            cursor.expect(",")
    cursor.expect("]")
    cursor.expect("")


class _Cursor:
    """A place in a JSON text, with its line number, which streaming parsers do not give."""

    def __init__(self, stream: TextIO, source: str, text: str) -> None:
        self._stream, self._source, self._text = stream, source, text
        self._position = 0
        self.line = 1

    def peek(self) -> str:
        """The next character that is not white space; empty at the end."""
        while True:
            self._move_to(_SPACE.match(self._text, self._position).end())  # type: ignore[union-attr]
            if self._position < len(self._text) or not self._read_more():
                return self._text[self._position : self._position + 1]

    def expect(self, character: str) -> None:
        if (found := self.peek()) != character:
            wanted, got = (repr(each) if each else "the end" for each in (character, found))
            raise InputError(
                f"invalid JSON: expected {wanted}, found {got}", self._source, self.line
            )
        self._move_to(self._position + len(character))

    def value(self) -> object:
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._position)
            except json.JSONDecodeError as error:
                # No token holds a line break, so more text cannot mend a fault before one.
                line = self.line + self._text.count("\n", self._position, error.pos)
                if self._text.find("\n", error.pos) >= 0 or not self._read_more():
                    raise InputError(f"invalid JSON: {error.msg}", self._source, line) from None
            except (RecursionError, ValueError):
                cause = "invalid JSON: nested too deeply, or a number is too long"
                raise InputError(cause, self._source, self.line) from None
            else:
                self._move_to(end)
                return value
            if len(self._text) > 2 * limits.MAX_ENTRY_CHARACTERS:
                cause = f"invalid JSON, or an entry over {limits.MAX_ENTRY_CHARACTERS:,} characters"
                raise InputError(cause, self._source, self.line)

    def skip_record(self) -> None:
        """Move to the next line that can start a record."""
        while True:
            end = self._text.find("\n", self._position, len(self._text) - 1)
            if end < 0:
                self._move_to(max(len(self._text) - 1, self._position))
                if not self._read_more():
                    return self._move_to(len(self._text))
            else:
                self._move_to(end + 1)
                if not self._text.startswith(_INSIDE_RECORD, self._position):
                    return None

    def _move_to(self, position: int) -> None:
        self.line += self._text.count("\n", self._position, position)
        self._position = position

    def _read_more(self) -> bool:
        rest = self._text[self._position :]
        # Between records, do not wait for more than a line. Within one, doubling keeps time linear.
        more = self._stream.read(max(_CHUNK, len(rest))) if rest else self._stream.readline(_CHUNK)
        self._text, self._position = rest + more, 0
        return bool(more)


def _entry(record: object, fields: Fields, source: str, line: int) -> RawEntry:
    if not isinstance(record, dict):
        entry = _broken("expected a JSON object with a graph field", source, line)
    elif _holds_a_table(record, fields):
        entry = _broken(_WHOLE_TABLE, source, line)
    else:
        entry = on_one_line(record_entry(record, fields, source, line, "field"))
    entry.columns_vary = True
    return entry


def _broken(cause: str, source: str, line: int) -> RawEntry:
    fault = InputError(cause, source, line)
    return RawEntry(source=source, line=line, fault=fault, columns_vary=True)


def _holds_a_table(record: dict[str, object], fields: Fields) -> bool:
    """Whether it has a column of graphs, or records inside it, as pandas writes by default."""
    graphs = [record[name] for name in fields.graphs(record)]
    if graphs or is_mrp(record):
        return bool(graphs) and all(isinstance(each, dict | list) for each in graphs)
    inner = (each[0] if isinstance(each, list) and each else each for each in record.values())
    has_records = any(isinstance(each, dict) and fields.graphs(each) for each in inner)
    return has_records or record.keys() >= {"columns", "data"}
