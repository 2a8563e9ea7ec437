"""Decides which requests are under way. Those take turns; the others wait, and cost little memory.

Each model has a lane for each class of size: work under 4, under 16, under 64, and so on. A lane
runs two batches at a time. So a request waits to begin only behind others of about its own size,
and all that a model has under way comes to less than four times the largest request.

Requests that wait in a lane and ask the same share a batch, so a busy server does less for each.
"""

import asyncio
import logging
import threading
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

from fairseq_amr.errors import InputError
from fairseq_amr.faithful.pausing import Abandoned
from fairseq_amr.web import limits
from fairseq_amr.web.schema import Refusal
from fairseq_amr.web.turns import Turns

Item = TypeVar("Item", contravariant=True)
Result = TypeVar("Result", covariant=True)

_BATCHES_IN_A_LANE = 2
_WORK_IN_A_SHARED_BATCH = 1_024  # each of its requests waits for all of it
_READ_FOR_ONE_OF_WORK = 256  # characters
_log = logging.getLogger(__name__)


class Task(Protocol[Item, Result]):
    """What is to be done with each item of a request. Equal tasks may share a batch."""

    @property
    def worker(self) -> Hashable:
        """The model, or whatever else does it."""

    def __call__(self, items: Sequence[Item], /) -> Sequence[Result]: ...


class _Chore(Generic[Result]):
    """A call that needs no model."""

    worker = None

    def __call__(self, calls: Sequence[Callable[[], Result]]) -> list[Result]:
        return [call() for call in calls]


@dataclass(eq=False)
class _Job:
    task: Task[Any, Any]
    items: Sequence[Any]
    work: int
    future: Future[list[Any]]


class _Lane:
    def __init__(self) -> None:
        self.threads = ThreadPoolExecutor(_BATCHES_IN_A_LANE, "search")
        self.waiting: list[_Job] = []


class Scheduler:
    def __init__(self, turns: Turns | None = None) -> None:
        self._turns = turns or Turns()
        self._lock = threading.Lock()
        self._lanes: dict[tuple[Hashable, int], _Lane] = defaultdict(_Lane)

    def submit(
        self, task: Task[Item, Result], items: Sequence[Item], work: int
    ) -> Future[list[Result | Refusal]]:
        """Give each item's result or refusal. Cancelling the future stops the work."""
        job, size_class = _Job(task, items, work, Future()), (max(work, 1).bit_length() + 1) // 2
        with self._lock:
            lane = self._lanes[task.worker, size_class]
            lane.waiting = [each for each in lane.waiting if not each.future.cancelled()]
            if sum(len(each.items) or 1 for each in (*lane.waiting, job)) > limits.MAX_WAITING:
                raise Refusal(503, "too many graphs are waiting; try again shortly")
            lane.waiting.append(job)
        # A larger request pays more for its time, so a small one beside it is hardly slowed.
        lane.threads.submit(self._run_next, lane, price=size_class)
        return job.future

    async def run(
        self, task: Task[Item, Result], items: Sequence[Item], work: int
    ) -> list[Result | Refusal]:
        """`submit`, for a coroutine."""
        return await asyncio.wrap_future(self.submit(task, items, work))

    async def read(self, call: Callable[[], Result], characters: int) -> Result:
        """Make a call that reads so much text. It takes turns, so as not to slow the searches."""
        (outcome,) = await self.run(_Chore[Result](), [call], characters // _READ_FOR_ONE_OF_WORK)
        if isinstance(outcome, Refusal):
            raise outcome
        return outcome

    def _run_next(self, lane: _Lane, price: int) -> None:
        batch = self._next_batch(lane)

        def is_wanted() -> bool:
            return not all(job.future.cancelled() for job in batch)

        if not batch:
            return
        with suppress(Abandoned), self._turns.taken(price, is_wanted):
            outcomes = iter(_outcomes(batch[0].task, [item for job in batch for item in job.items]))
            for job in batch:
                own = [next(outcomes) for _ in job.items]
                # Only now, since a future that is marked as running cannot be cancelled.
                if job.future.set_running_or_notify_cancel():
                    job.future.set_result(own)

    def _next_batch(self, lane: _Lane) -> list[_Job]:
        batch: list[_Job] = []
        work = 0
        with self._lock:
            jobs, lane.waiting = lane.waiting, []
            for job in (each for each in jobs if not each.future.cancelled()):
                if batch and (
                    job.task != batch[0].task or work + job.work > _WORK_IN_A_SHARED_BATCH
                ):
                    lane.waiting.append(job)
                else:
                    batch.append(job)
                    work += job.work
        return batch


def _outcomes(task: Task[Item, Result], items: Sequence[Item]) -> Sequence[Result | Refusal]:
    try:
        return task(items) if items else []
    except Refusal as refusal:  # of the task, whatever its items
        return [refusal] * len(items)
    except Exception as error:
        if len(items) == 1:
            return [_refusal(error)]
    # One client's graph must not fail another's.
    return [_outcomes(task, [item])[0] for item in items]


def _refusal(error: Exception) -> Refusal:
    if isinstance(error, InputError):
        return Refusal(422, error.cause)
    _log.error("a request failed", exc_info=error)  # not for the client: it may name a path
    return Refusal(500, "the server failed on this input; its log says why")
