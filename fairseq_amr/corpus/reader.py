"""The entries of any file or folder of graphs."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TextIO

from fairseq_amr.corpus.entry import Entry, RawEntry
from fairseq_amr.corpus.fields import USUAL_FIELDS, Fields
from fairseq_amr.corpus.files import STANDARD_INPUT, bounded_lines, open_text, source_name
from fairseq_amr.corpus.json_entries import is_json, json_entries
from fairseq_amr.corpus.penman_entries import penman_entries
from fairseq_amr.errors import InputError

_DOCUMENTATION = re.compile(r"(readme|licen[cs]e)\b", re.IGNORECASE)


def read_entries(*paths: str | Path, fields: Fields = USUAL_FIELDS) -> Iterator[Entry]:
    """Raises InputError at the first broken entry."""
    return (entry.parse() for entry in raw_entries(paths, fields))


def raw_entries(paths: Iterable[str | Path], fields: Fields = USUAL_FIELDS) -> Iterator[RawEntry]:
    """Every entry, broken ones included. Raises InputError where a file cannot be read further."""
    for path in paths:
        for file in _files(path):
            empty = True
            with open_text(file) as stream:
                for entry in stream_entries(stream, source_name(file), fields):
                    empty = False
                    yield entry
            if empty:
                raise InputError(f"no graphs in {source_name(file)}")


def _files(path: str | Path) -> list[str | Path]:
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
        if path.name.startswith(".") or _DOCUMENTATION.match(path.name):
            continue
        if not path.is_dir():
            yield path
        elif path.resolve() not in above:
            yield from _files_under(path, above)


def stream_entries(
    stream: TextIO, source: str, fields: Fields = USUAL_FIELDS
) -> Iterator[RawEntry]:
    opening = stream.read(4096)
    if is_json(opening):
        return json_entries(stream, source, opening)
    return penman_entries(bounded_lines(stream, source, opening), source)
