"""Hands out the items of an iterable, a window at a time.

An error in the iterable ends the supply and is kept, so that the items before it are not lost.
"""

import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from queue import Empty, Queue
from typing import Generic, TypeVar

Item = TypeVar("Item")

_GATHERING = 0.02  # seconds that an item waits for others to share its window


class Supply(Generic[Item]):
    """For items that are at hand, as those of a list or a file are."""

    def __init__(self, items: Iterable[Item], total: int | None = None) -> None:
        self.total = total
        self.error: Exception | None = None
        self._items = self._until_error(items)

    def take(self, size: int, *, wait: bool = True) -> list[Item]:
        """Give up to `size` items. None are left if it was allowed to wait and gives none."""
        return list(islice(self._items, size))

    def close(self) -> None:
        """Read no further."""

    def _until_error(self, items: Iterable[Item]) -> Iterator[Item]:
        try:
            for item in items:  # noqa: UP028 (`yield from` would close the caller's file with us)
                yield item
        except Exception as error:
            self.error = error


class LiveSupply(Supply[Item]):
    """For items that may be long in coming. A thread reads ahead, and a window has what arrived."""

    def __init__(self, items: Iterable[Item], ahead: int) -> None:
        super().__init__(items)
        self._arrived: Queue[tuple[Item] | None] = Queue(ahead)  # None marks the end
        self._has_ended = self._is_closed = False
        # A daemon, since nothing can wake a thread that waits for a silent writer.
        self._reader = threading.Thread(target=self._read, name="read ahead", daemon=True)

    def take(self, size: int, *, wait: bool = True) -> list[Item]:
        if self._reader.ident is None:
            self._reader.start()
        window: list[Item] = []
        deadline = None if wait else time.monotonic() + _GATHERING
        with suppress(Empty):
            while len(window) < size and not self._has_ended:
                left = None if deadline is None else max(deadline - time.monotonic(), 0)
                found = self._arrived.get(timeout=left)
                self._has_ended = found is None
                window += found or ()
                deadline = deadline or time.monotonic() + _GATHERING
        return window

    def close(self) -> None:
        self._is_closed = True
        with suppress(Empty):
            while True:  # this frees a reader that waits for room
                self._arrived.get_nowait()

    def _read(self) -> None:
        try:
            for item in self._items:
                self._arrived.put((item,))
                if self._is_closed:
                    break
        finally:
            if not self._is_closed:
                self._arrived.put(None)
