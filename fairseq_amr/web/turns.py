"""Threads that take turns, so that one computes at a time and a short task is soon done.

Left to Python, a neural search would wait for the interpreter's lock after each of its thousands of
small operations. Here a thread keeps the turn for a slice of time, and passes it on at a
`give_way`. The next turn goes to the thread that has been charged least, and none saves up credit
while it is idle: start-time fair queueing (Goyal, Vin and Cheng 1996).

One step can be long, as a large matrix product or a download is. The next thread then starts
beside it, and the slow one queues again at its next `give_way`.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from fairseq_amr.faithful.pausing import Abandoned, at_each_pause


@dataclass(eq=False)
class _Account:
    """Of one thread. It outlasts a task, or a stream of short ones would never be charged."""

    charged: float = 0.0
    since: float = 0.0  # when its last turn began


class Turns:
    """
    Args:
        length: the seconds of a turn.
        patience: the seconds after which a turn is taken from a thread that has not passed it on.
        clock: gives the time in seconds.
    """

    def __init__(
        self,
        length: float = 0.05,
        patience: float = 0.25,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._length, self._patience, self._clock = length, patience, clock
        self._changed = threading.Condition()
        self._accounts = threading.local()
        self._waiting: list[_Account] = []
        self._holder: _Account | None = None
        self._level = 0.0  # the charge at which the last turn began

    @contextmanager
    def taken(self, price: float, is_wanted: Callable[[], bool]) -> Iterator[None]:
        """Run the block in turns, at `price` a second. Raises Abandoned once it is not wanted."""
        account = vars(self._accounts).setdefault("own", _Account())

        def pause() -> None:
            if is_wanted() and self._clock() - account.since >= self._length:
                with self._changed:
                    self._end_turn(account, price)
                    self._await_turn(account)
            if not is_wanted():
                raise Abandoned

        with self._changed:
            self._await_turn(account)
        try:
            if not is_wanted():
                raise Abandoned
            with at_each_pause(pause):
                yield
        finally:
            with self._changed:
                self._end_turn(account, price)

    def _await_turn(self, account: _Account) -> None:
        account.charged = max(account.charged, self._level)
        self._waiting.append(account)
        while True:
            is_next = account is min(self._waiting, key=lambda each: each.charged)
            left = self._holder.since + self._patience - self._clock() if self._holder else 0
            if is_next and left <= 0:
                break
            self._changed.wait(left if is_next else None)
        self._waiting.remove(account)
        self._holder, self._level, account.since = account, account.charged, self._clock()
        self._changed.notify_all()

    def _end_turn(self, account: _Account, price: float) -> None:
        account.charged += price * min(self._clock() - account.since, self._patience)
        if self._holder is account:
            self._holder = None
            self._changed.notify_all()
