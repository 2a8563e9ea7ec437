"""The entries of any file or folder of graphs."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TextIO

from fairseq_amr.corpus.entry import Entry, RawEntry
from fairseq_amr.corpus.fields import USUAL_FIELDS, Fields
from fairseq_amr.corpus.files import STANDARD_INPUT, bounded_lines, open_text, source_name
from fairseq_amr.corpus.json_entries import is_json, json_entries
from fairseq_amr.corpus.other_formats import refuse_other_formats
from fairseq_amr.corpus.parquet_entries import is_parquet, parquet_entries
from fairseq_amr.corpus.penman_entries import penman_entries
from fairseq_amr.corpus.pipe import Pipe
from fairseq_amr.corpus.table_entries import GRAPH_CELL, is_table, table_entries
from fairseq_amr.corpus.table_rows import PENMAN_LINE
from fairseq_amr.errors import InputError

_NOT_DATA = re.compile(r"(readme|licen[cs]e)\b|_SUCCESS$", re.IGNORECASE)
_TABLE_NAME = re.compile(r"\.[ct]sv(\.gz)?$", re.IGNORECASE)
_OPENING_LINES, _OPENING_WIDTH = 50, 1 << 16


def read_entries(*paths: str | Path, fields: Fields = USUAL_FIELDS) -> Iterator[Entry]:
    """Raises InputError at the first broken entry."""
    return (entry.parse() for entry in raw_entries(paths, fields))


def raw_entries(paths: Iterable[str | Path], fields: Fields = USUAL_FIELDS) -> Iterator[RawEntry]:
    """Every entry, broken ones included. Raises InputError where a file cannot be read further."""
    for path in paths:
        for file in files_of(path):
            empty = True
            with open_text(file) as stream:
                for entry in stream_entries(stream, source_name(file), fields):
                    empty = False
                    yield entry
            if empty:
                raise InputError(f"no graphs in {source_name(file)}")


def files_of(path: str | Path) -> list[str | Path]:
    """The path itself, or the files that are read from a folder."""
    if path == STANDARD_INPUT or not Path(path).is_dir():
        return [path]
    files: list[str | Path] = list(_files_under(Path(path), ()))
    if not files:
        raise InputError(f"no graphs in {path}: the folder has no files")
    return files


def _files_under(folder: Path, above: tuple[Path, ...]) -> Iterator[Path]:
    """Follows links, which `rglob` does not, but never back into a folder that it is inside."""
    above = (*above, folder.resolve())
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or _NOT_DATA.match(path.name):
            continue
        if not path.is_dir():
            yield path
        elif path.resolve() not in above:
            yield from _files_under(path, above)


def stream_entries(
    stream: TextIO, source: str, fields: Fields = USUAL_FIELDS
) -> Iterator[RawEntry]:
    """The entries of an open file, or of a string in `io.StringIO(text, newline=None)`.

    The content tells the format, so standard input and pasted text are read like any file.
    """
    if is_parquet(stream):
        return parquet_entries(stream.buffer, source, fields)
    opening = read_opening(stream)
    refuse_other_formats(opening, source)
    if is_json(opening):
        return json_entries(stream, source, fields, opening)
    lines = bounded_lines(stream, source, opening)
    if is_table(opening, fields) or _is_named_as_table(source, opening):
        return table_entries(lines, opening, source, fields)
    return penman_entries(lines, source, stream.is_paused if isinstance(stream, Pipe) else None)


def read_opening(stream: TextIO) -> str:
    """Take lines until one shows the format, and no more, since a pipe may have no more yet."""
    opening = ""
    for _ in range(_OPENING_LINES):
        opening += (line := stream.readline(_OPENING_WIDTH))
        shows_graph = PENMAN_LINE.match(line) or GRAPH_CELL.match(line)
        if shows_graph or not line.endswith("\n") or is_json(opening):
            break
    return opening


def _is_named_as_table(source: str, opening: str) -> bool:
    """A column of graphs without a header may be plain PENMAN."""
    is_penman = PENMAN_LINE.match(opening) or not opening.strip()
    return bool(_TABLE_NAME.search(source)) and not is_penman
