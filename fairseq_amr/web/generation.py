"""Answers `POST /generate`."""

import asyncio
from collections.abc import Mapping
from typing import Any

from starlette.concurrency import run_in_threadpool

from fairseq_amr.corpus.entry import Entry
from fairseq_amr.corpus.penman_entries import single_entry
from fairseq_amr.errors import InputError
from fairseq_amr.model import Model
from fairseq_amr.web import limits
from fairseq_amr.web.records import result_record
from fairseq_amr.web.replies import Refusal, graph_name
from fairseq_amr.web.scheduler import Outcome, Scheduler, Search
from fairseq_amr.web.schema import GenerateRequest


async def answer(
    request: GenerateRequest, models: Mapping[str, Model], scheduler: Scheduler
) -> dict[str, Any]:
    name = next(iter(models)) if request.model is None else request.model
    if name not in models:
        raise Refusal(422, f"model: must be one of {', '.join(models)}")
    search = Search(models[name], request.nbest, request.beam, request.faithful)
    entries = await run_in_threadpool(_read_all, request, search)
    futures = scheduler.submit(search, [each.graph for each in entries if isinstance(each, Entry)])
    outcomes = iter(await asyncio.gather(*map(asyncio.wrap_future, futures)))
    results = [
        _result(request, index, entry, next(outcomes))
        if isinstance(entry, Entry)
        else {"id": None, **result_record([]), "warnings": [], "error": entry.to_json()}
        for index, entry in enumerate(entries)
    ]
    return {"model": name, "sentences": [each["sentence"] for each in results], "results": results}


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


def _result(request: GenerateRequest, index: int, entry: Entry, outcome: Outcome) -> dict[str, Any]:
    hypotheses = [] if isinstance(outcome, Refusal) else outcome
    warnings = [*entry.warnings, *(each for best in hypotheses[:1] for each in best._doubts())]
    result = {"id": entry.id, **result_record(hypotheses), "warnings": warnings}
    if isinstance(outcome, Refusal):
        refusal = Refusal(outcome.status, outcome.cause, index, entry.line)
    elif request.strict and not outcome[0].report.faithful:
        refusal = Refusal(422, outcome[0].report._complaint(), index, entry.line)
    else:
        return result
    if not request.keep_going:
        raise refusal
    return result | {"error": refusal.to_json()}
