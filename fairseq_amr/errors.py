"""The errors that users are meant to read."""

from collections.abc import Sequence
from typing import Any


def locate(message: str, source: str | None, line: int | None) -> str:
    """Put `file:line: ` before a message, in the form that editors can jump to."""
    if source is None:
        return message if line is None else f"line {line}: {message}"
    return f"{source}: {message}" if line is None else f"{source}:{line}: {message}"


def needs_extra(what: str, extra: str) -> str:
    """Add the way to get an extra. Only an old pip accepts the metadata of fairseq's omegaconf."""
    run = 'run pip install "pip<24.1", then' if extra == "train" else "run"
    installed, clone = (f'pip install "{source}[{extra}]"' for source in ("fairseq-amr", "."))
    return f"{what}: {run} {installed} if fairseq-amr is installed, or {clone} in a clone"


class AmrError(Exception):
    """The root of every error that fairseq-amr raises on purpose."""


class InputError(AmrError, ValueError):
    """A graph, a corpus or another input cannot be used. Says where and why."""

    def __init__(self, cause: str, source: str | None = None, line: int | None = None) -> None:
        super().__init__(cause, source, line)
        self.cause = cause
        self.source = source
        self.line = line

    def __str__(self) -> str:
        return locate(self.cause, self.source, self.line)


class ModelError(AmrError):
    """A model folder, checkpoint or dictionary is damaged, foreign, too new or mismatched."""


class UnfaithfulError(AmrError):
    """A sentence is not faithful to its graph, and `strict` was asked for.

    Attributes:
        indices: the graphs whose sentences failed the check.
        results: all that the call would have returned. A stream has yielded its results already.
    """

    def __init__(self, message: str, indices: Sequence[int] = ()) -> None:
        super().__init__(message)
        self.indices = list(indices)
        self.results: list[Any] = []
