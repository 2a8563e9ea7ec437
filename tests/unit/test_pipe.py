"""A pipe gives the entries of the same file, and each of them without waiting for the next."""

import io
import os
from contextlib import contextmanager

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.commands import DATA

from fairseq_amr.corpus import pipe
from fairseq_amr.corpus.files import open_text
from fairseq_amr.corpus.pipe import Pipe
from fairseq_amr.corpus.reader import stream_entries
from fairseq_amr.errors import InputError


class Pieces(io.BufferedIOBase):
    def __init__(self, pieces):
        self._pieces = iter(pieces)

    def read1(self, size):
        return next(self._pieces, b"")


class Hesitant(Pipe):
    """Its writer pauses after every piece."""

    def is_paused(self):
        return self._start == len(self._text)


@contextmanager
def real_pipe():
    """A read that would wait sees the end of the input instead."""
    reading, writing = os.pipe()
    os.set_blocking(reading, False)
    with os.fdopen(reading, "rb") as binary, os.fdopen(writing, "wb", 0) as writer:
        yield Pipe(binary), writer


def described(stream):
    found = []
    for raw in stream_entries(stream, "in"):
        try:
            entry = raw.parse()
            found.append((entry.line, entry.id, entry.sentences, entry.graph))
        except InputError:
            found.append(raw.holds_a_place)
    return found


_BYTES = [b"a", b"\n", b"\r", b"\xc5", b"\x81", b"\xef\xbb\xbf", b"\xe2\x80\xa8"]


@given(st.lists(st.lists(st.sampled_from(_BYTES), min_size=1).map(b"".join)), st.integers(1, 9))
def test_it_decodes_and_cuts_lines_as_a_file_does(pieces, size):
    file = io.TextIOWrapper(io.BytesIO(b"".join(pieces)), "utf-8-sig", "surrogateescape")
    stream = Pipe(Pieces(pieces))
    assert [stream.readline(size) for _ in range(4)] == [file.readline(size) for _ in range(4)]
    assert stream.read(size) + stream.read() == file.read()


@pytest.mark.parametrize("path", sorted((DATA / "cases").glob("[0-2]*.amr")), ids=lambda p: p.name)
def test_a_pause_after_every_line_changes_no_readable_case(path):
    with open_text(path) as file:
        expected = described(file)
    assert described(Hesitant(Pieces(path.read_bytes().splitlines(keepends=True)))) == expected


def test_the_rest_of_a_graph_that_closed_too_soon_is_an_error_that_takes_no_line():
    lines = [b"(a / b :mod (c / d))\n", b"  :mod (e / f))\n", b"(g / h)\n"]
    first, rest, last = described(Hesitant(Pieces(lines)))
    assert (first[0], rest, last[0]) == (1, False, 3)


@pytest.mark.parametrize(
    "text", ["(a / b)\n", "(a / b\n  :mod (c / d))\n", '{\n"amr": "(a / b)"\n}\n']
)
def test_an_entry_does_not_wait_for_the_next(text, monkeypatch):
    monkeypatch.setattr(pipe, "_PAUSE", 0)
    with real_pipe() as (stream, writer):
        writer.write(text.encode())
        entries = stream_entries(stream, "in")
        for _ in range(3):
            assert next(entries).parse().graph.nodes[0].label == "b"
            writer.write(text.encode())
