"""The page's own routes. They are private: any release may change those under `/_page/`."""

from collections.abc import Callable
from pathlib import Path

from fastapi import APIRouter, Request, Response
from pydantic import Base64Bytes, BaseModel, Field

from fairseq_amr.corpus.fields import Fields
from fairseq_amr.web import limits, page_entries
from fairseq_amr.web.cutoff import Cutoff
from fairseq_amr.web.scheduler import Scheduler
from fairseq_amr.web.schema import Refusal, Reply
from fairseq_amr.web.uploads import Uploads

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


class _Named(BaseModel):
    graph_field: str | None = None
    sentence_field: str | None = None

    @property
    def fields(self) -> Fields:
        return Fields(graph=self.graph_field, sentence=self.sentence_field)


class _Text(_Named):
    text: str


class _Piece(BaseModel):
    name: str = Field(max_length=1_000)
    piece: Base64Bytes
    file: str | None = None  # None begins a file


class _Entries(_Named):
    file: str
    start: int = Field(0, ge=0, le=limits.MAX_FILE_ENTRIES)


class _Table(_Named):
    file: str
    results: str
    headings: list[str] = Field(max_length=50)


def router(scheduler: Scheduler, cutoff: Cutoff, uploads: Uploads) -> APIRouter:
    routes = APIRouter(include_in_schema=False)
    routes.get("/")(index)
    routes.get("/_page/{name:path}")(static)

    async def in_turn(
        request: Request, answer: Callable[[], Response], size: int = limits.MAX_FILE_BYTES
    ) -> Response:
        """A file may be packed, so each counts as of the largest size."""
        return await cutoff.answer(request, scheduler.read(answer, size))

    @routes.post("/_page/read")
    async def read(body: _Text, request: Request) -> Response:
        entries = page_entries.of_text(body.text, body.fields)
        return await in_turn(request, lambda: Reply({"entries": list(entries)}), len(body.text))

    @routes.post("/_page/upload")
    async def upload(body: _Piece) -> Response:
        return Reply({"file": uploads.add(body.file, body.name, body.piece)})

    @routes.post("/_page/entries")
    async def entries(body: _Entries, request: Request) -> Response:
        file = uploads[body.file]

        def answer() -> Response:
            return Reply(page_entries.of_file(file, body.fields, body.start))

        return await in_turn(request, answer)

    @routes.post("/_page/table")
    async def table(body: _Table, request: Request) -> Response:
        file, results = uploads[body.file], uploads[body.results]

        def answer() -> Response:
            written = page_entries.table(file, body.fields, results, body.headings)
            return Response(written, media_type="text/csv")

        return await in_turn(request, answer)

    return routes


def index() -> Response:
    return static("index.html")


def static(name: str) -> Response:
    if name not in _FILES:
        raise Refusal(404, "Not Found")
    return Response(_FILES[name].read_bytes(), media_type=_TYPES[_FILES[name].suffix])
