"""The entries of a Parquet file, a few rows at a time. A row's number stands for its line."""

import base64
import io
import math
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any, TextIO

from fairseq_amr.corpus.entry import RawEntry
from fairseq_amr.corpus.fields import Fields, distinct
from fairseq_amr.corpus.files import blamed
from fairseq_amr.corpus.records import check_names, on_one_line, record_entry
from fairseq_amr.errors import InputError, needs_extra

SIGNATURE = b"PAR1\x15"  # the magic number, and the first byte of a page or of the footer
_ROWS_AT_ONCE = 256
_BUFFER = 1 << 20  # without one, pyarrow reads a whole row group, which may be the whole file


def is_parquet(stream: TextIO) -> bool:
    """Look at a file's first bytes without taking them."""
    peek = getattr(getattr(stream, "buffer", None), "peek", None)  # a string has no bytes
    return peek is not None and peek(len(SIGNATURE)).startswith(SIGNATURE)


def parquet_entries(binary: IO[bytes], source: str, fields: Fields) -> Iterator[RawEntry]:
    """Raises InputError if the file is damaged, or has no column of graphs."""
    try:
        import pyarrow as pa
        import pyarrow.parquet as pq
    except ImportError:
        raise InputError(needs_extra("reading Parquet needs pyarrow", "parquet"), source) from None
    number = 0
    try:
        with _seekable(binary) as seekable:
            file = pq.ParquetFile(seekable, buffer_size=_BUFFER, pre_buffer=False)
            names = distinct(file.schema_arrow.names)
            with blamed(source):
                check_names(names, fields, "column")
            for batch in file.iter_batches(_ROWS_AT_ONCE, use_threads=False):
                # As Python objects, times would lose their nanoseconds, or need pandas.
                columns = [
                    column.cast(pa.string()) if pa.types.is_timestamp(column.type) else column
                    for column in batch.columns
                ]
                for cells in zip(*columns, strict=True):
                    number += 1
                    yield _entry(dict(zip(names, cells, strict=True)), fields, source, number)
    except pa.ArrowException as error:
        cause = f"the Parquet file is damaged or incomplete: {error}"
        raise InputError(cause, source, number + 1 if number else None) from None


@contextmanager
def _seekable(binary: IO[bytes]) -> Iterator[IO[bytes]]:
    """Parquet keeps its index at the end, so what comes from a pipe or from gzip goes to disk."""
    if isinstance(binary, io.BufferedReader) and binary.seekable():
        yield binary
        return
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(binary, copy)
        yield copy


def _entry(cells: dict[str, Any], fields: Fields, source: str, number: int) -> RawEntry:
    record, fault = dict.fromkeys(cells), None
    for name, cell in cells.items():
        try:
            record[name] = _as_json(cell.as_py())
        except (ValueError, OverflowError) as error:
            fault = InputError(f"the column {name!r} cannot be read: {error}", source, number)
    entry = on_one_line(record_entry(record, fields, source, number, "column"))
    entry.fault = fault or entry.fault
    return entry


def _as_json(value: object) -> object:
    """
    >>> _as_json({"scores": (0.5, math.nan), "picture": b"\\xff"})
    {'scores': [0.5, None], 'picture': '/w=='}
    """
    if isinstance(value, dict):
        return {key: _as_json(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_as_json, value))
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    return value if value is None or isinstance(value, str | int | float) else str(value)
