"""Does work on a supply of items a window at a time, and gives the results in order.

Within a window a search can batch graphs of like size, so large windows are fast. Small ones answer
soon and lose little when a run is stopped. So they start small and grow with the work done.

This process does the first windows. If those show that the rest is long, workers are started, and
they take over once they have loaded the model. A short input thus never waits for them.
"""

import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any

from fairseq_amr.streaming import hardware
from fairseq_amr.streaming.origin import Origin
from fairseq_amr.streaming.supply import Supply
from fairseq_amr.streaming.workers import Work, Workers

SMALLEST, LARGEST = 32, 512

_WARMING_UP = 3.0  # seconds of work in which late imports hide the true rate
_WORTH_WORKERS = 15.0  # seconds of work that is left; starting one takes a few


@dataclass(frozen=True, kw_only=True)
class Pace:
    smallest: int = SMALLEST  # window, unless fewer items have arrived
    largest: int = LARGEST
    first: int = 0  # the size that a process which works alone starts with, if not the smallest
    workers: int | None = None  # 1 is this process alone; None chooses by the machine and the input

    @classmethod
    def of(cls, batch_size: int | None, workers: int | None) -> "Pace":
        """Let windows grow to hold a batch of any size that was asked for."""
        return cls(largest=max(LARGEST, batch_size or 0), workers=workers)

    def unhurried(self) -> "Pace":
        """Start with the largest windows, since nobody looks at a result before the last."""
        return replace(self, first=self.largest)


@dataclass
class Run:
    """One pass over a supply."""

    model: Any
    origin: Origin | None  # without one, there are no workers
    work: Work
    supply: Supply[Any]
    pace: Pace
    warn: Callable[[str], None]
    count_one: Callable[[], object]  # for each item that is done, even if an earlier one is not
    _taken: int = 0

    def results(self) -> Generator[tuple[Any, Any], None, None]:
        """Yield each item with its result. Closing the generator ends the workers."""
        with closing(self.supply), closing(Workers()) as workers:
            if self.origin and self.pace.workers != 1:
                yield from self._with_help(workers, self.origin)
            while window := self._take():
                yield from self._in_order(window, self.work(self.model, window))
        if self.supply.error:
            raise self.supply.error

    def _with_help(self, workers: Workers, origin: Origin) -> Iterator[tuple[Any, Any]]:
        """Do as much of the supply as it takes to see that workers are of no use, or else all."""
        is_automatic = self.pace.workers is None
        if is_automatic and not (yield from self._until_it_looks_long()):
            return
        places = hardware.places(origin.device, self.pace.workers)
        if len(places) == 1:
            return
        workers.start(origin, self.work, places)
        while is_automatic and not workers.have_loaded():
            if not (window := self._take(len(places))):
                return
            yield from self._in_order(window, self.work(self.model, window))
        if count := workers.enlist(self.warn):
            yield from self._by_workers(workers, count)

    def _until_it_looks_long(self) -> Generator[tuple[Any, Any], None, bool]:
        """Work alone, and tell whether it stopped because enough is left to repay workers."""
        behind = 0.0  # seconds of work since we last had to wait for input
        while window := self._take():
            watch = _Stopwatch()
            yield from self._in_order(window, watch.timed(self.work(self.model, window)))
            behind = behind + watch.seconds if len(window) >= self.pace.smallest else 0.0
            if self.supply.total is None:
                left = behind  # what has lasted so long will probably last as long again
            else:
                left = watch.seconds / len(window) * (self.supply.total - self._taken)
            if behind >= _WARMING_UP and left >= _WORTH_WORKERS:
                return True
        return False

    def _by_workers(self, workers: Workers, count: int) -> Iterator[tuple[Any, Any]]:
        running: deque[tuple[list[Any], Future[Any]]] = deque()
        while True:
            # With two windows each, a slow one at the front leaves nobody idle.
            while len(running) < 2 * count and (window := self._take(count, wait=not running)):
                running.append((window, workers.submit(window)))
            if not running:
                return
            window, future = running.popleft()
            yield from self._in_order(window, future.result())

    def _take(self, workers: int = 1, *, wait: bool = True) -> list[Any]:
        size = self._taken // (2 * workers)
        if workers == 1:
            size = max(size, self.pace.first)
        elif self.supply.total is not None:  # so that all of them end together
            size = min(size, (self.supply.total - self._taken) // (2 * workers))
        window = self.supply.take(min(max(size, self.pace.smallest), self.pace.largest), wait=wait)
        self._taken += len(window)
        return window

    def _in_order(
        self, window: list[Any], results: Iterable[tuple[int, Any]]
    ) -> Iterator[tuple[Any, Any]]:
        early, due = {}, 0
        for index, result in results:
            self.count_one()
            early[index] = result
            while due in early:
                yield window[due], early.pop(due)
                due += 1


class _Stopwatch:
    """Times an iterator, without what its consumer does between the items."""

    seconds = 0.0

    def timed(self, items: Iterable[Any]) -> Iterator[Any]:
        start = time.monotonic()
        for item in items:
            self.seconds += time.monotonic() - start
            yield item
            start = time.monotonic()
