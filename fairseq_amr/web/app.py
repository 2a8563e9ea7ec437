"""The service's public routes."""

import asyncio
from collections.abc import Coroutine, Mapping
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from fairseq_amr import __version__
from fairseq_amr.model import Model
from fairseq_amr.web import page
from fairseq_amr.web.generation import answer
from fairseq_amr.web.guard import Guard
from fairseq_amr.web.replies import Refusal, Reply
from fairseq_amr.web.scheduler import Scheduler
from fairseq_amr.web.schema import ErrorResponse, GenerateRequest, GenerateResponse, Health

_REFUSALS = {
    400: "The body is not JSON.",
    403: "The server listens on loopback, and the Host header names another.",
    413: "The request is too large, or asks for too much work.",
    415: "The content type is not application/json.",
    422: "A graph is broken, or an option is wrong.",
    500: "The model failed.",
    503: "Too many graphs are waiting.",
}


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
        return Reply(await _unless_abandoned(request, answer(body, models, scheduler)))

    @app.get("/health")
    async def health() -> Health:
        """Answers at once, even during a search."""
        return Health(status="ok", version=__version__, models=list(models))

    return app


async def _unless_abandoned(request: Request, work: Coroutine[Any, Any, Any]) -> Any:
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
        return _invalid(error.errors()[0]).reply()
    assert isinstance(error, Refusal)
    return error.reply()


def _invalid(fault: Mapping[str, Any]) -> Refusal:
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
