"""Keeps the work of `generate -o` until its file is whole, so that a stopped run can go on.

Beside `out.txt` stands the private folder `.out.txt.unfinished`. It holds the draft of the output
and a journal, with a line for each answer and a checksum of the entry that it answers. A later run
reads its input from the start, and takes answers from the journal for as long as the entries are
the same. That works for a pipe too. Each model and set of options has a journal of its own, so a
mistyped command neither uses nor destroys the work of another.
"""

import fcntl
import hashlib
import json
import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from fairseq_amr.cli._answer import Answer
from fairseq_amr.corpus.entry import RawEntry
from fairseq_amr.corpus.files import staged
from fairseq_amr.errors import InputError

_LONGEST_NAME = 200  # in bytes; file systems allow 255


class Journal:
    """Recall answers until one is missing, and keep the new ones from there on."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._is_cut = False
        self.count = 0

    def recall(self, entry: RawEntry) -> Answer | None:
        """Give the next answer that was kept, if it is whole and is that of this entry."""
        line = self._file.readline()
        with suppress(ValueError, TypeError):
            checksum, fields = json.loads(line)
            if checksum == _checksum(entry) and line.endswith(b"\n"):
                answer = Answer(**fields)
                self.count += 1
                return answer
        self._file.seek(-len(line), os.SEEK_CUR)
        return None

    def keep(self, entry: RawEntry, answer: Answer) -> None:
        if not self._is_cut:  # what follows belongs to other entries
            self._file.truncate()
            self._is_cut = True
        self._file.write(json.dumps([_checksum(entry), vars(answer)]).encode() + b"\n")
        self._file.flush()
        self.count += 1


@contextmanager
def resumable(path: Path, settings: object) -> Iterator[tuple[IO[str], Journal]]:
    """Give a draft, which becomes `path` if the block ends well, and the journal of these settings.

    The `repr` of the settings must show all that an answer depends on, apart from its entry.
    """
    target = path.resolve()
    name = target.name if len(os.fsencode(target.name)) < _LONGEST_NAME else _checksum(target.name)
    folder = target.with_name(f".{name}.unfinished")
    draft, kept = folder / "draft", folder / f"{_checksum(settings)}.journal"
    with _locked(folder, path):
        is_whole = False
        try:
            kept.touch()
            with (
                kept.open("r+b") as file,
                draft.open("w", encoding="utf-8", errors="backslashreplace", newline="\n") as out,
            ):
                yield out, Journal(file)
                out.flush()
                os.fsync(out.fileno())  # the journal is about to go
            with staged(target) as new:
                draft.replace(new)
            is_whole = True
        finally:
            draft.unlink(missing_ok=True)
            if is_whole or not any(each.stat().st_size for each in folder.iterdir()):
                shutil.rmtree(folder, ignore_errors=True)  # on NFS, the open lock file stays


@contextmanager
def _locked(folder: Path, path: Path) -> Iterator[None]:
    """Make the folder if need be, and keep other runs out of it."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    folder.mkdir(mode=0o700, exist_ok=True)
    # Its name can be foreseen, so in /tmp somebody else may have made it. A file system that has
    # no owners of its own gives everything one.
    found, around = folder.lstat(), folder.parent.stat()
    is_shared = around.st_mode & stat.S_ISVTX or found.st_uid != around.st_uid
    if not stat.S_ISDIR(found.st_mode) or (found.st_uid != os.geteuid() and is_shared):
        raise InputError("is a link or another user's; remove it or write elsewhere", str(folder))
    with (folder / "lock").open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError("another run is writing this file", str(path)) from None
        except OSError:
            pass  # some clusters mount their file systems without locks
        yield


def _checksum(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:32]
