"""Answers `POST /parse` and `POST /verify`, which share the built-in parser."""

import logging
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from typing import Any

import fairseq_amr
from fairseq_amr.corpus.entry import Entry
from fairseq_amr.english.paragraphs import sentences_of
from fairseq_amr.errors import ModelError, needs_extra
from fairseq_amr.faithful.pausing import at_each_pause
from fairseq_amr.graph.writer import to_penman
from fairseq_amr.web import limits
from fairseq_amr.web.reading import check_english, check_sentences, read_graphs
from fairseq_amr.web.scheduler import Scheduler
from fairseq_amr.web.schema import (
    EXAMPLE,
    EXAMPLE_SENTENCE,
    ParseRequest,
    Refusal,
    Reply,
    VerifyRequest,
)

_UNAVAILABLE = 501
_log = logging.getLogger(__name__)


class Parsing:
    """The parser is loaded on first use, so a server that only generates never needs it."""

    def __init__(self, scheduler: Scheduler, device: str | None) -> None:
        self._scheduler = scheduler
        loader = _Loader()
        self._parse = _Use(loader, partial(_parse, device=device), EXAMPLE_SENTENCE)
        self._verify = _Use(loader, partial(_verify, device=device), (EXAMPLE, EXAMPLE_SENTENCE))

    async def parse(self, request: ParseRequest) -> Reply:
        work = check_english([request.text])
        sentences = await self._scheduler.read(partial(sentences_of, request.text), work)
        check_sentences(sentences, of_graphs=False)
        graphs = await self._scheduler.run(self._parse, sentences, work)
        parsed = []
        for number, (sentence, graph) in enumerate(zip(sentences, graphs, strict=True), 1):
            if isinstance(graph, Refusal):
                place = f"sentence {number}: " * (graph.status != _UNAVAILABLE)
                raise Refusal(graph.status, place + graph.cause)
            parsed.append({"sentence": sentence, "graph": graph})
        return Reply({"graphs": parsed})

    async def verify(self, request: VerifyRequest) -> Reply:
        if len(request.graphs) != len(request.sentences):
            counts = f"{len(request.sentences):,} for {len(request.graphs):,}"
            raise Refusal(422, f"sentences: there must be one for each graph, not {counts}")
        check_sentences(request.sentences, of_graphs=True)
        characters = check_english(request.sentences)
        read = partial(_read, request.graphs)
        graphs, work = await self._scheduler.read(read, sum(map(len, request.graphs)))
        pairs = list(zip(graphs, request.sentences, strict=True))
        reports = await self._scheduler.run(self._verify, pairs, max(work, characters))
        for index, report in enumerate(reports):
            if isinstance(report, Refusal):
                graph = None if report.status == _UNAVAILABLE else index
                raise Refusal(report.status, report.cause, graph)
        return Reply({"reports": reports})


class _Loader:
    """Lets one thread at a time load the parser, by a first use that is never paused or stopped."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._ready: set[_Use] = set()

    def prepare(self, use: "_Use") -> None:
        with self._lock, at_each_pause(lambda: None):
            if use in self._ready:
                return
            try:
                use.function([use.example])
            except ModelError as error:
                raise _unavailable(error) from None
            self._ready.add(use)


@dataclass(frozen=True)
class _Use:
    """A task for the scheduler."""

    worker: _Loader
    function: Callable[[Sequence[Any]], Sequence[object]]
    example: object

    def __call__(self, items: Sequence[Any]) -> Sequence[object]:
        self.worker.prepare(self)
        return self.function(items)


def _read(texts: Sequence[str]) -> tuple[list[str], int]:
    entries, work = read_graphs(texts, limits.USUAL_BEAM)
    return [to_penman(each.graph) for each in entries if isinstance(each, Entry)], work


def _parse(sentences: Sequence[str], device: str | None) -> list[str]:
    return fairseq_amr.parse(sentences, split=False, device=device)


def _verify(pairs: Sequence[tuple[str, str]], device: str | None) -> list[dict[str, object]]:
    graphs, sentences = zip(*pairs, strict=True)
    return [report.to_json() for report in fairseq_amr.verify(graphs, sentences, device=device)]


def _unavailable(error: ModelError) -> Refusal:
    if not find_spec("transformers"):
        return Refusal(
            _UNAVAILABLE, needs_extra("the server's parser needs an extra", "pretrained")
        )
    _log.error(
        "the parser could not be loaded: %s", error
    )  # not for the client: it may name a path
    return Refusal(
        _UNAVAILABLE,
        "the server could not load the parser, whose base model is downloaded from the "
        "Hugging Face hub on first use; the server's log says why",
    )
