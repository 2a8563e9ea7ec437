"""The files that the page sends in pieces. Only the latest few are kept, in a private folder."""

import gzip
import secrets
import tempfile
import zlib
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from fairseq_amr.corpus.entry import RawEntry
from fairseq_amr.corpus.fields import Fields
from fairseq_amr.corpus.files import open_text
from fairseq_amr.corpus.reader import stream_entries
from fairseq_amr.errors import InputError
from fairseq_amr.faithful.pausing import give_way
from fairseq_amr.web import limits
from fairseq_amr.web.reading import check_size
from fairseq_amr.web.schema import Refusal


class Bookmark(NamedTuple):
    """Where the last batch of a file's entries ended, so that the next can go on from there."""

    total: int
    rest: Iterator[RawEntry]


@dataclass
class Upload:
    name: str  # the user's, which tells the readers what it may be; it is no part of `path`
    path: Path
    size: int = 0
    # At most one. A request takes it out while it reads, since two may want it.
    bookmarks: dict[tuple[Fields, int], Bookmark] = field(default_factory=dict)

    def entries(self, fields: Fields) -> Iterator[RawEntry]:
        """What `check` finds. Where the file cannot be read further, a broken entry says why."""
        self._check_unpacked_size()
        count = 0
        try:
            with open_text(self.path) as stream:
                for count, raw in enumerate(stream_entries(stream, self.name, fields), 1):
                    give_way()
                    check_size(count, limits.MAX_FILE_ENTRIES, "or more entries in a file")
                    yield raw
        except InputError as error:
            if not count:
                raise Refusal(422, error.cause, line=error.line) from None
            yield RawEntry(source="", line=error.line or raw.line, fault=error, holds_a_place=False)
        if not count:
            raise Refusal(422, "there are no graphs in this file")

    def _check_unpacked_size(self) -> None:
        if self.path.suffix != ".gz":
            return
        # The reader reports a damaged file, after the entries that it could read.
        with suppress(OSError, EOFError, zlib.error), gzip.open(self.path) as stream:
            while stream.read(2**20):
                give_way()
                check_size(stream.tell(), limits.MAX_FILE_BYTES, "or more bytes once unpacked")


class Uploads:
    """For the server's event loop alone. An id cannot be guessed, so a file stays its sender's."""

    def __init__(self) -> None:
        self._folder: tempfile.TemporaryDirectory[str] | None = None
        self._files: OrderedDict[str, Upload] = OrderedDict()  # the longest unused first

    def __getitem__(self, key: str) -> Upload:
        if key not in self._files:
            raise Refusal(404, "the server no longer has this file; send it again")
        self._files.move_to_end(key)
        return self._files[key]

    def add(self, key: str | None, name: str, piece: bytes) -> str:
        """Append to a file, or with no key begin one, and give its key."""
        try:
            key = key or self._begin(name)
            upload = self[key]
            check_size(upload.size + len(piece), limits.MAX_FILE_BYTES, "or more bytes in a file")
            with upload.path.open("ab") as file:
                upload.size += file.write(piece)
        except OSError as error:
            raise Refusal(507, f"the server cannot keep the file: {error.strerror}") from None
        upload.bookmarks = {}
        return key

    def close(self) -> None:
        """Delete all files."""
        self._files.clear()
        if self._folder:
            self._folder.cleanup()

    def _begin(self, name: str) -> str:
        if len(self._files) == limits.MAX_FILES:
            self._files.popitem(last=False)[1].path.unlink(missing_ok=True)
        self._folder = self._folder or tempfile.TemporaryDirectory(prefix="fairseq-amr-")
        key = secrets.token_hex(16)
        self._files[key] = Upload(name, Path(self._folder.name, key + ".gz" * name.endswith(".gz")))
        return key
