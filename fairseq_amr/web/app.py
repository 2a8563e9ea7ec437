"""The service's public routes."""

from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from fairseq_amr import __version__
from fairseq_amr.model import Model
from fairseq_amr.web import generating, page
from fairseq_amr.web.cutoff import Cutoff
from fairseq_amr.web.guard import Guard
from fairseq_amr.web.parsing import Parsing
from fairseq_amr.web.scheduler import Scheduler
from fairseq_amr.web.schema import (
    ErrorResponse,
    GenerateRequest,
    GenerateResponse,
    Health,
    ParseRequest,
    ParseResponse,
    Refusal,
    Reply,
    Timed,
    VerifyRequest,
    VerifyResponse,
)
from fairseq_amr.web.uploads import Uploads

_REFUSALS = {
    400: "The body is not JSON.",
    403: "The Host header names another site.",
    413: "The request is too large, or asks for too much work.",
    415: "The content type is not application/json.",
    422: "A graph is broken, or an option is wrong.",
    500: "The model failed.",
    503: "Too many graphs are waiting, or the server is stopping.",
    504: "The timeout has passed.",
}
_PARSER_REFUSALS = _REFUSALS | {501: "The server lacks the `pretrained` extra or the base model."}
_BODIES: dict[str, tuple[type[Timed], str]] = {
    "generate": (GenerateRequest, '{"graphs": ["(b / boy)"]}'),
    "parse": (ParseRequest, '{"text": "The boy sings."}'),
    "verify": (VerifyRequest, '{"graphs": ["(b / boy)"], "sentences": ["A boy."]}'),
}


def create_app(
    models: Mapping[str, Model],
    local_name: str | None,
    cutoff: Cutoff,
    uploads: Uploads,
    device: str | None,
) -> FastAPI:
    """The first model answers a request that names none. See `Guard` for `local_name`."""
    app = FastAPI(
        title="fairseq-amr",
        summary="English from AMR graphs.",
        version=__version__,
        docs_url=None,  # these two pages load their scripts from other sites
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    app.add_middleware(Guard, local_name=local_name, cutoff=cutoff)
    for kind in (Refusal, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _refuse)
    scheduler = Scheduler()
    parsing = Parsing(scheduler, device)
    app.include_router(page.router(scheduler, cutoff, uploads))

    @app.post("/generate", response_model=GenerateResponse, responses=_described(_REFUSALS))
    async def generate(body: GenerateRequest, request: Request) -> Reply:
        """One sentence for each graph, in order, with its score and its faithfulness report."""
        work = generating.answer(body, models, scheduler)
        return await cutoff.answer(request, work, body.timeout)

    @app.post("/parse", response_model=ParseResponse, responses=_described(_PARSER_REFUSALS))
    async def parse(body: ParseRequest, request: Request) -> Reply:
        """One graph for each sentence of a text, from the built-in parser."""
        return await cutoff.answer(request, parsing.parse(body), body.timeout)

    @app.post("/verify", response_model=VerifyResponse, responses=_described(_PARSER_REFUSALS))
    async def verify(body: VerifyRequest, request: Request) -> Reply:
        """For each graph, a report on whether its sentence says what it does."""
        return await cutoff.answer(request, parsing.verify(body), body.timeout)

    @app.get("/health")
    async def health() -> Health:
        """Answers at once, even during a search."""
        return Health(status="ok", version=__version__, models=list(models))

    return app


def _described(refusals: Mapping[int, str]) -> dict[int | str, dict[str, Any]]:
    return {
        status: {"model": ErrorResponse, "description": description}
        for status, description in sorted(refusals.items())
    }


async def _refuse(request: Request, error: Exception) -> Reply:
    if isinstance(error, HTTPException):
        return Refusal(error.status_code, error.detail).reply(error.headers)
    if isinstance(error, RequestValidationError):
        return _invalid(error, request.scope["route"].name).reply()
    assert isinstance(error, Refusal)
    return error.reply()


def _invalid(error: RequestValidationError, route: str) -> Refusal:
    fault = error.errors()[0]
    place = fault["loc"][1:]
    if fault["type"] == "json_invalid":
        return Refusal(400, f"invalid JSON at character {place[0]}: {fault['ctx']['error']}")
    if route not in _BODIES:  # one of the page's
        return Refusal(422, ": ".join([*map(str, place[:1]), fault["msg"]]))
    body, example = _BODIES[route]
    if not place:
        return Refusal(422, f"the body must be an object such as {example}")
    if place[0] == "graphs" and len(place) > 1:
        return Refusal(422, "a graph must be a string of PENMAN", place[1])
    if place[0] == "sentences" and len(place) > 1:
        return Refusal(422, "its sentence must be a string", place[1])
    if fault["type"] == "extra_forbidden":
        options = sorted(body.model_fields, key=Timed.model_fields.__contains__)
        return Refusal(422, f"unknown option; there are {', '.join(options)}")
    return Refusal(422, f"{place[0]}: {fault['msg']}")
