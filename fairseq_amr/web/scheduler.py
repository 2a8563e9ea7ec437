"""Runs every search on one thread, since models are not thread-safe.

Graphs that arrive during a search wait. The oldest is searched next, in one batch with those that
ask the same of the same model, so a busy server does less work for each.
"""

import logging
import threading
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

from fairseq_amr.errors import InputError
from fairseq_amr.graph.graph import Graph
from fairseq_amr.graph.writer import to_penman
from fairseq_amr.model import Hypothesis, Model
from fairseq_amr.web import limits
from fairseq_amr.web.schema import Refusal

Outcome = list[Hypothesis] | Refusal

_WORK_IN_A_BATCH = 6_000  # a batch cannot be given up half way
_log = logging.getLogger(__name__)


class Search(NamedTuple):
    model: Model
    nbest: int
    beam: int | None
    faithful: bool

    def work(self, graph: Graph) -> int:
        return limits.size_of(graph) * max(self.beam or limits.USUAL_BEAM, self.nbest)


class _Job(NamedTuple):
    search: Search
    graph: Graph
    future: Future[Outcome]


class Scheduler:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "search")
        self._lock = threading.Lock()
        self._waiting: list[_Job] = []

    def submit(self, search: Search, graphs: Sequence[Graph]) -> list[Future[Outcome]]:
        """A graph whose future is cancelled while it waits is never searched."""
        jobs = [_Job(search, graph, Future()) for graph in graphs]
        with self._lock:
            if len(self._waiting) + len(jobs) > limits.MAX_WAITING_GRAPHS:
                raise Refusal(503, "too many graphs are waiting; try again shortly")
            self._waiting += jobs
        self._thread.submit(self._drain)
        return [job.future for job in jobs]

    def _drain(self) -> None:
        while batch := self._next_batch():
            outcomes = _outcomes(batch[0].search, [job.graph for job in batch])
            for job, outcome in zip(batch, outcomes, strict=True):
                job.future.set_result(outcome)

    def _next_batch(self) -> list[_Job]:
        batch: list[_Job] = []
        work = 0
        with self._lock:
            jobs, self._waiting = self._waiting, []
            for job in jobs:
                if batch and (job.search != batch[0].search or work >= _WORK_IN_A_BATCH):
                    self._waiting.append(job)
                elif job.future.set_running_or_notify_cancel():
                    batch.append(job)
                    work += job.search.work(job.graph)
        return batch


def _outcomes(search: Search, graphs: Sequence[Graph]) -> Sequence[Outcome]:
    try:
        return search.model.generate_scored(
            map(to_penman, graphs), nbest=search.nbest, beam=search.beam, faithful=search.faithful
        )
    except Exception as error:
        if len(graphs) == 1:
            return [_refusal(error)]
    # One client's graph must not fail another's.
    return [_outcomes(search, [graph])[0] for graph in graphs]


def _refusal(error: Exception) -> Refusal:
    if isinstance(error, InputError):
        return Refusal(422, error.cause)
    _log.error("a search failed", exc_info=error)  # not for the client: it may name a path
    return Refusal(500, "the model failed on this graph; the server's log says why")
