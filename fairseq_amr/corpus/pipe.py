"""Text from a pipe or a terminal, whose writer may wait for an answer before it writes more.

A file's `read(4096)` waits for all 4,096 characters. Here it gives the lines that have arrived.
"""

import codecs
import io
import select
import sys
from collections.abc import Callable

_PAUSE = 0.05  # seconds of silence after which the writer is taken to be waiting
_CHUNK = 1 << 16


class Pipe(io.TextIOBase):
    """Decodes as `open_text` does: UTF-8 with any line ends, and bad bytes let through."""

    def __init__(self, binary: io.BufferedIOBase) -> None:
        self._binary = binary
        utf8 = codecs.getincrementaldecoder("utf-8-sig")("surrogateescape")
        self._decoder = io.IncrementalNewlineDecoder(utf8, translate=True)
        self._text, self._start = "", 0  # what has arrived, and where its unread part starts
        self._has_ended = False

    def is_paused(self) -> bool:
        """Tell whether all that was written has been read, and no more follows for a moment."""
        return self._start == len(self._text) and not (self._has_ended or self._has_more())

    def peek(self, size: int) -> str:
        """Show up to `size` characters and leave them unread. Fewer, if the writer pauses."""
        self._receive_until(lambda: self._has_line() and not self._has_more(), size)
        return self._text[self._start : self._start + size]

    def read(self, size: int | None = -1, /) -> str:
        """Read up to `size` characters, but wait for no more than a line. By default, read all."""
        if size is None or size < 0:
            self._receive_until(lambda: False, sys.maxsize)
            return self._take(sys.maxsize)
        self._receive_until(self._has_line, size)
        return self._take(size)

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        size = sys.maxsize if size < 0 else size
        self._receive_until(lambda: self._text.find("\n", self._start) >= 0, size)
        end = self._text.find("\n", self._start)
        return self._take(size if end < 0 else min(size, end + 1 - self._start))

    def _has_line(self) -> bool:
        """Blank lines do not count, since they show nothing of the format."""
        return "\n" in self._text[self._start :].lstrip()

    def _has_more(self) -> bool:
        return bool(select.select([self._binary], [], [], _PAUSE)[0])

    def _receive_until(self, is_enough: Callable[[], bool], size: int) -> None:
        while not (self._has_ended or len(self._text) - self._start >= size or is_enough()):
            data = self._binary.read1(_CHUNK)
            self._has_ended = not data
            self._text = self._text[self._start :] + self._decoder.decode(data, self._has_ended)
            self._start = 0

    def _take(self, size: int) -> str:
        taken = self._text[self._start : self._start + size]
        self._start += len(taken)
        return taken
