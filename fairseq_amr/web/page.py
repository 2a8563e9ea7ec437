"""The page's own routes. They are private: any release may change those under `/_page/`."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Annotated, TypedDict

from fastapi import APIRouter, Body, Response

from fairseq_amr.corpus.entry import RawEntry
from fairseq_amr.corpus.reader import stream_entries
from fairseq_amr.errors import InputError
from fairseq_amr.graph.writer import to_penman
from fairseq_amr.web.limits import MAX_PAGE_ENTRIES
from fairseq_amr.web.schema import Refusal, Reply

_STATIC = Path(__file__).with_name("static")
# Not from `mimetypes`, which on Windows can call a script plain text.
_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
# A fixed table, so that no part of a request reaches the file system.
_FILES = {p.relative_to(_STATIC).as_posix(): p for p in _STATIC.rglob("*") if p.suffix in _TYPES}

router = APIRouter(include_in_schema=False)


@dataclass(frozen=True)
class _Remark:
    level: str  # "warning" or "error"
    line: int
    cause: str


class _PageEntry(TypedDict, total=False):
    id: str | None
    line: int
    reference: str | None
    problems: list[_Remark]
    graph: dict[str, object]  # none if the entry is broken


@router.get("/")
def index() -> Response:
    return static("index.html")


@router.get("/_page/{name:path}")
def static(name: str) -> Response:
    if name not in _FILES:
        raise Refusal(404, "Not Found")
    return Response(_FILES[name].read_bytes(), media_type=_TYPES[_FILES[name].suffix])


@router.post("/_page/read")
def read(text: Annotated[str, Body(embed=True)]) -> Reply:
    """Every entry of the editor's text, read as a file would be."""
    return Reply({"entries": list(_entries(text))})


def _entries(text: str) -> Iterator[_PageEntry]:
    found = stream_entries(io.StringIO(text, newline=None), "")
    after_plain_text = False
    try:
        for raw in islice(found, MAX_PAGE_ENTRIES):
            if not (raw.is_plain_text and after_plain_text):  # one message for a run of lines
                yield _entry(raw)
            after_plain_text = raw.is_plain_text
        if beyond := next(found, None):
            cause = f"the page reads no further than {MAX_PAGE_ENTRIES:,} entries"
            raise InputError(cause, line=beyond.line)
    except InputError as error:
        yield _broken(error, error.line or 1)


def _entry(raw: RawEntry) -> _PageEntry:
    try:
        entry = raw.parse()
    except InputError as error:
        return _broken(error, raw.line or error.line or 1) | {"id": raw.id}
    remarks = (warning.split(":", 2)[1:] for warning in entry.warnings)
    return {
        "id": entry.id,
        "line": raw.line,
        "reference": next(iter(entry.sentences), None),
        "problems": [_Remark("warning", int(line), cause.strip()) for line, cause in remarks],
        "graph": {
            "penman": to_penman(entry.graph),
            "nodes": [node._asdict() for node in entry.graph.nodes],
            "edges": [step.edge._asdict() | {"new": step.new} for step in entry.graph.walk()],
        },
    }


def _broken(error: InputError, line: int) -> _PageEntry:
    return {"line": line, "problems": [_Remark("error", error.line or line, error.cause)]}
