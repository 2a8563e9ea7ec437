"""References for scoring, from files of graphs or of plain lines."""

import io
import re
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple, TextIO

from fairseq_amr.corpus.entry import Entry, missing_sentence
from fairseq_amr.corpus.fields import USUAL_FIELDS, Fields
from fairseq_amr.corpus.files import STANDARD_INPUT, decoded_lines, open_text, source_name
from fairseq_amr.corpus.json_entries import is_json
from fairseq_amr.corpus.parquet_entries import is_parquet
from fairseq_amr.corpus.reader import read_entries, read_opening, stream_entries
from fairseq_amr.corpus.table_entries import is_table
from fairseq_amr.errors import InputError
from fairseq_amr.graph.graph import Graph

# A sentence may start with a bracket or a hash, but not like this.
PENMAN = re.compile(
    r"^\s*#\s*::|^\s*\(\s*[A-Za-z]\w*\s*/[^()\n]*?(\s:\w|$|\)\s*($|\())",
    re.MULTILINE,
)


class References(NamedTuple):
    source: str
    sentences: list[tuple[str, ...]]  # one or more for each line of a system's output
    entries: list[Entry] | None  # None for plain lines

    @property
    def graphs(self) -> list[Graph] | None:
        return [entry.graph for entry in self.entries] if self.entries else None

    def subset(self, places: Sequence[int]) -> "References":
        entries = [self.entries[place] for place in places] if self.entries else None
        return References(self.source, [self.sentences[place] for place in places], entries)

    def require_entries(self) -> list[Entry]:
        if not self.entries:
            cause = "has plain lines, but this needs the graphs, each with its ::snt sentence"
            raise InputError(cause, self.source)
        return self.entries

    def streams(self) -> list[list[str | None]]:
        """As sacrebleu wants them: all first references, then all second ones."""
        return [list(stream) for stream in zip_longest(*self.sentences)]

    def check_length(self, count: int, source: str, unit: str = "lines") -> None:
        if count != len(self.sentences):
            own = f"{len(self.sentences)} {'graphs' if self.graphs else 'lines'}"
            raise InputError(f"has {count} {unit}, but {self.source} has {own}", source)


def without_spare_lines(lines: Sequence[str], wanted: int = 0) -> list[str]:
    """Blank lines at the end are sentences only as far as they are needed to make up `wanted`.

    >>> without_spare_lines(["", "Yes.", "", " "], 3)
    ['', 'Yes.', '']
    """
    end = len(lines)
    while end > wanted and not lines[end - 1].strip():
        end -= 1
    return list(lines[:end])


def read_references(paths: Sequence[str], fields: Fields = USUAL_FIELDS) -> References:
    """Each file adds references for the same sentences. The first with graphs supplies them."""
    files = [_read(path, fields) for path in paths]
    wanted = max(len(_trimmed(each, 0).sentences) for each in files)
    first, *others = (_trimmed(each, wanted) for each in files)
    for other in others:
        first.check_length(len(other.sentences), other.source)
        sentences = [a + b for a, b in zip(first.sentences, other.sentences, strict=True)]
        first = References(first.source, sentences, first.entries or other.entries)
    return first


def _trimmed(file: References, wanted: int) -> References:
    if file.entries:
        return file
    lines = without_spare_lines([line for (line,) in file.sentences], wanted)
    return file._replace(sentences=[(line,) for line in lines])


def _read(path: str, fields: Fields) -> References:
    source = source_name(path)
    if path != STANDARD_INPUT and Path(path).is_dir():
        return _from_entries(list(read_entries(path, fields=fields)), source)
    with open_text(path) as stream:
        if is_parquet(stream):
            return _from_stream(stream, source, fields)
        lines = list(decoded_lines(stream, source))
    if not any(map(str.strip, lines)):
        raise InputError("the file is empty", source)
    text = "\n".join(lines)
    opening = "\n".join(line for line in lines if line.strip())[:10_000]
    if (
        PENMAN.search(opening)
        or is_json(opening, may_be_prose=True)
        or is_table(read_opening(io.StringIO(text)), fields, may_be_prose=True)
    ):
        return _from_stream(io.StringIO(text), source, fields)
    return References(source, [(line,) for line in lines], None)


def _from_stream(stream: TextIO, source: str, fields: Fields) -> References:
    return _from_entries([raw.parse() for raw in stream_entries(stream, source, fields)], source)


def _from_entries(entries: list[Entry], source: str) -> References:
    if not entries:
        raise InputError(f"no graphs in {source}")
    for entry in entries:
        if not entry.sentences:
            raise InputError(missing_sentence(entry, "to score against"), entry.source, entry.line)
    return References(source, [entry.sentences for entry in entries], entries)
