"""Reading text files as UTF-8 whatever the locale, and writing them whole or not at all."""

import gzip
import io
import os
import re
import secrets
import shutil
import stat
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from itertools import chain
from pathlib import Path
from typing import IO, TextIO, cast

from fairseq_amr import limits
from fairseq_amr.corpus.pipe import Pipe
from fairseq_amr.errors import InputError

STANDARD_INPUT = "-"
_UNDECODED = re.compile("[\ud800-\udfff\x00]")  # NUL is how UTF-16 without a mark looks
_ACCESS_LIST = "system.posix_acl_access"


def source_name(path: str | Path) -> str:
    return "<stdin>" if path == STANDARD_INPUT else str(path)


@contextmanager
def open_text(path: str | Path) -> Iterator[TextIO]:
    """Open a file, a `.gz` file or `-`. Bad bytes get through, for `encoding_fault` to place."""
    try:
        binary: IO[bytes] | gzip.GzipFile
        if path == STANDARD_INPUT:
            binary = os.fdopen(sys.stdin.fileno(), "rb", closefd=False)
        else:
            binary = gzip.open(path) if str(path).endswith(".gz") else Path(path).open("rb")  # noqa: SIM115
        if isinstance(binary, io.BufferedReader) and not binary.seekable():
            with binary:
                yield cast(TextIO, Pipe(binary))
            return
        with io.TextIOWrapper(binary, encoding="utf-8-sig", errors="surrogateescape") as stream:
            yield stream
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot be read: {cause}", source_name(path)) from None


def bounded_lines(stream: TextIO, source: str, opening: str = "") -> Iterator[str]:
    """The lines of a stream from which `opening` was taken, never holding an endless one."""
    limit = limits.MAX_ENTRY_CHARACTERS
    is_cut = opening and not opening.endswith("\n")
    first_lines = io.StringIO(opening + stream.readline(limit + 1) if is_cut else opening)
    other_lines = iter(lambda: stream.readline(limit + 1), "")
    for number, line in enumerate(chain(first_lines, other_lines), 1):
        if len(line) > limit:
            raise InputError(f"the line is over the limit of {limit:,} characters", source, number)
        yield line.removesuffix("\n")


def encoding_fault(text: str, source: str, line: int) -> InputError | None:
    if _UNDECODED.search(text):
        return InputError("this is not UTF-8 text; re-save the file as UTF-8", source, line)
    return None


@contextmanager
def blamed(source: str, line: int | None = None) -> Iterator[None]:
    """Give an InputError from the block this file and, if it has none, this line."""
    try:
        yield
    except InputError as error:
        raise InputError(error.cause, source, error.line or line) from None


def read_lines(path: str | Path) -> Iterator[str]:
    with open_text(path) as stream:
        yield from decoded_lines(stream, source_name(path))


def decoded_lines(stream: TextIO, source: str) -> Iterator[str]:
    """Raises InputError at a line that is not UTF-8."""
    for number, line in enumerate(bounded_lines(stream, source), 1):
        if fault := encoding_fault(line, source, number):
            raise fault
        yield line


def blocks_of(path: Path) -> Iterator[bytes]:
    """Read a file a megabyte at a time, as a checksum needs it."""
    with path.open("rb") as stream:
        while block := stream.read(1 << 20):
            yield block


def count_lines(path: Path) -> int:
    return sum(1 for _ in read_lines(path))


@contextmanager
def staged(path: Path) -> Iterator[Path]:
    """A temporary path for a file or folder, which becomes `path` if the block ends well.

    Nobody else can read the draft. It takes the permissions of what it replaces.
    """
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    # Named before it is made, so that no interrupt can come between making it and the `try`.
    scratch = path.parent / f".partial-{secrets.token_hex(8)}"
    draft, old = scratch / "new", scratch / "old"
    try:
        scratch.mkdir(mode=0o700)
        yield draft
        _keep_permissions(path, draft)
        if draft.is_dir() and path.is_dir():
            path.rename(old)
        draft.replace(path)
    finally:
        if old.exists() and not path.exists():  # stopped between the two moves
            old.rename(path)
        try:
            if scratch.exists():
                shutil.rmtree(scratch)
        except KeyboardInterrupt:
            shutil.rmtree(scratch, ignore_errors=True)
            raise


def _keep_permissions(old: Path, new: Path) -> None:
    """In a folder, each file takes those of the old file of its name."""
    if not old.exists() or old.is_dir() != new.is_dir() or new.is_symlink():
        return
    for each in new.iterdir() if new.is_dir() else ():
        _keep_permissions(old / each.name, each)
    before = old.stat()
    for owner, group in ((-1, before.st_gid), (before.st_uid, -1)):
        with suppress(OSError):  # it takes a member to give a group, and root to give an owner
            os.chown(new, owner, group)
    if sys.platform == "linux":  # with an access list, the group's bits are only its upper bound
        with suppress(OSError):
            os.removexattr(new, _ACCESS_LIST)
        with suppress(OSError):
            os.setxattr(new, _ACCESS_LIST, os.getxattr(old, _ACCESS_LIST))
    mode = stat.S_IMODE(before.st_mode) & (0o7777 if new.is_dir() else 0o777)
    if new.stat().st_gid != before.st_gid:  # another group gets no more than everybody had
        mode &= ~stat.S_IRWXG | (mode & stat.S_IRWXO) << 3
    if stat.S_IMODE(new.stat().st_mode) != mode:  # a file system without modes may refuse
        new.chmod(mode)


@contextmanager
def write_text(path: Path) -> Iterator[TextIO]:
    is_special = path.exists() and not path.is_file()  # /dev/null or a pipe must not be replaced
    with (
        nullcontext(path) if is_special else staged(path) as draft,
        draft.open("w", encoding="utf-8", errors="backslashreplace", newline="\n") as stream,
    ):
        yield stream
