"""The service's public routes."""

import asyncio
from collections.abc import Awaitable, Mapping

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

from fairseq_amr import __version__
from fairseq_amr.corpus.entry import Entry
from fairseq_amr.corpus.penman_entries import single_entry
from fairseq_amr.errors import InputError
from fairseq_amr.model import Model
from fairseq_amr.web import limits, page
from fairseq_amr.web.guard import Guard
from fairseq_amr.web.records import Record, result_record
from fairseq_amr.web.scheduler import Outcome, Scheduler, Search
from fairseq_amr.web.schema import (
    ErrorResponse,
    GenerateRequest,
    GenerateResponse,
    Health,
    Refusal,
    Reply,
    graph_name,
)

_REFUSALS = {
    400: "The body is not JSON.",
    403: "The server listens on loopback, and the Host header names another.",
    413: "The request is too large, or asks for too much work.",
    415: "The content type is not application/json.",
    422: "A graph is broken, or an option is wrong.",
    500: "The model failed.",
    503: "Too many graphs are waiting.",
}


async def _answer(
    request: GenerateRequest, models: Mapping[str, Model], scheduler: Scheduler
) -> Reply:
    name = next(iter(models)) if request.model is None else request.model
    if name not in models:
        raise Refusal(422, f"model: must be one of {', '.join(models)}")
    search = Search(models[name], request.nbest, request.beam, request.faithful)
    entries = await run_in_threadpool(_read_all, request, search)
    futures = scheduler.submit(search, [each.graph for each in entries if isinstance(each, Entry)])
    outcomes = iter(await asyncio.gather(*map(asyncio.wrap_future, futures)))
    results: list[Record] = [
        _result(request, index, entry, next(outcomes))
        if isinstance(entry, Entry)
        else {"id": None, **result_record([]), "warnings": [], "error": entry.problem}
        for index, entry in enumerate(entries)
    ]
    sentences = [each["sentence"] for each in results]
    return Reply({"model": name, "sentences": sentences, "results": results})


def create_app(models: Mapping[str, Model], local_name: str | None = "localhost") -> FastAPI:
    """The first model answers a request that names none. See `Guard` for `local_name`."""
    app = FastAPI(
        title="fairseq-amr",
        summary="English from AMR graphs.",
        version=__version__,
        docs_url=None,  # these two pages load their scripts from other sites
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    app.add_middleware(Guard, local_name=local_name)
    for kind in (Refusal, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _refuse)
    app.include_router(page.router)
    scheduler = Scheduler()

    @app.post(
        "/generate",
        response_model=GenerateResponse,
        responses={
            status: {"model": ErrorResponse, "description": description}
            for status, description in _REFUSALS.items()
        },
    )
    async def generate(body: GenerateRequest, request: Request) -> Reply:
        """One sentence for each graph, in order, with its score and its faithfulness report."""
        return await _unless_abandoned(request, _answer(body, models, scheduler))

    @app.get("/health")
    async def health() -> Health:
        """Answers at once, even during a search."""
        return Health(status="ok", version=__version__, models=list(models))

    return app


async def _unless_abandoned(request: Request, work: Awaitable[Reply]) -> Reply:
    """The page drops a request whenever its graph is edited; that one need not be searched."""
    task = asyncio.ensure_future(work)
    gone = asyncio.ensure_future(request.receive())  # after the body, only the disconnection comes
    try:
        await asyncio.wait([task, gone], return_when=asyncio.FIRST_COMPLETED)
        if not task.done():
            raise Refusal(400, "the client has gone")
        return task.result()
    finally:
        task.cancel()
        gone.cancel()


async def _refuse(request: Request, error: Exception) -> Reply:
    if isinstance(error, HTTPException):
        return Refusal(error.status_code, error.detail).reply(error.headers)
    if isinstance(error, RequestValidationError):
        return _invalid(error).reply()
    assert isinstance(error, Refusal)
    return error.reply()


def _invalid(error: RequestValidationError) -> Refusal:
    fault = error.errors()[0]
    place = fault["loc"][1:]
    if fault["type"] == "json_invalid":
        return Refusal(400, f"invalid JSON at character {place[0]}: {fault['ctx']['error']}")
    if not place:
        return Refusal(422, 'the body must be an object such as {"graphs": ["(b / boy)"]}')
    if place[0] == "graphs" and len(place) > 1:
        return Refusal(422, "a graph must be a string of PENMAN", place[1])
    if fault["type"] == "extra_forbidden":
        return Refusal(422, f"unknown option; there are {', '.join(GenerateRequest.model_fields)}")
    return Refusal(422, f"{place[0]}: {fault['msg']}")


def _read_all(request: GenerateRequest, search: Search) -> list[Entry | Refusal]:
    _check_size(len(request.graphs), limits.MAX_GRAPHS, "graphs in a request")
    entries: list[Entry | Refusal] = []
    work = 0
    for index, text in enumerate(request.graphs):
        try:
            entry = _read(text, index)
        except Refusal as refusal:
            if not request.keep_going:
                raise
            entries.append(refusal)
        else:
            entries.append(entry)
            work += search.work(entry.graph)
        if work > limits.MAX_WORK:
            cause = f"nodes times beam is over the limit of {limits.MAX_WORK:,} for a request"
            raise Refusal(413, f"{cause}; send fewer graphs at a time, or narrow the beam")
    return entries


def _read(text: str, index: int) -> Entry:
    _check_size(len(text), limits.MAX_GRAPH_CHARACTERS, "characters in a graph", index)
    try:
        entry = single_entry(text, graph_name(index)).parse()
    except InputError as error:
        raise Refusal(422, error.cause, index, error.line or 1) from None
    _check_size(limits.size_of(entry.graph), limits.MAX_GRAPH_SIZE, "nodes in a graph", index)
    return entry


def _check_size(size: int, limit: int, what: str, index: int | None = None) -> None:
    if size > limit:
        cause = f"{size:,} {what}, over the service's limit of {limit:,}"
        raise Refusal(413, f"{cause}; `fairseq-amr generate` takes more", index)


def _result(request: GenerateRequest, index: int, entry: Entry, outcome: Outcome) -> Record:
    hypotheses = [] if isinstance(outcome, Refusal) else outcome
    warnings = [*entry.warnings, *(each for best in hypotheses[:1] for each in best._doubts())]
    result: Record = {"id": entry.id, **result_record(hypotheses), "warnings": warnings}
    if isinstance(outcome, Refusal):
        refusal = Refusal(outcome.status, outcome.cause, index, entry.line)
    elif request.strict and not outcome[0].report.faithful:
        refusal = Refusal(422, outcome[0].report._complaint(), index, entry.line)
    else:
        return result
    if not request.keep_going:
        raise refusal
    return result | {"error": refusal.problem}
