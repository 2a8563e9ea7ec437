"""Text from a pipe or a terminal, whose writer may wait for an answer before it writes more.

A file's `read(4096)` waits for all 4,096 characters. Here it gives the lines that have arrived.
"""

import codecs
import io
import select
import sys

_PAUSE = 0.05  # seconds of silence after which the writer is taken to be waiting
_CHUNK = 1 << 16


class Pipe(io.TextIOBase):
    """Decodes as `open_text` does: UTF-8 with any line ends, and bad bytes let through."""

    def __init__(self, binary: io.BufferedIOBase) -> None:
        self.buffer = binary
        utf8 = codecs.getincrementaldecoder("utf-8-sig")("surrogateescape")
        self._decoder = io.IncrementalNewlineDecoder(utf8, translate=True)
        self._text, self._start = "", 0  # what has arrived, and where its unread part starts
        self._has_ended = False

    def is_paused(self) -> bool:
        """Tell whether all that was written has been read, and no more follows for a moment."""
        if self._start < len(self._text) or self._has_ended:
            return False
        return not select.select([self.buffer], [], [], _PAUSE)[0]

    def read(self, size: int | None = -1, /) -> str:
        """Read up to `size` characters, but wait for no more than a line. By default, read all."""
        if size is None or size < 0:
            return "".join(iter(self.readline, ""))
        self._wait_for_line(size)
        return self._take(size)

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        size = sys.maxsize if size < 0 else size
        return self._take(min(self._wait_for_line(size), size))

    def _wait_for_line(self, most: int) -> int:
        """Give its length. Stop early at the end of the input, or with `most` characters."""
        while (end := self._text.find("\n", self._start)) < 0:
            if self._has_ended or len(self._text) - self._start >= most:
                return most
            data = self.buffer.read1(_CHUNK)
            self._has_ended = not data
            self._text = self._text[self._start :] + self._decoder.decode(data, self._has_ended)
            self._start = 0
        return end + 1 - self._start

    def _take(self, size: int) -> str:
        taken = self._text[self._start : self._start + size]
        self._start += len(taken)
        return taken
