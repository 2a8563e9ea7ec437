"""Work on a corpus of any size in a pool of processes, a chunk at a time."""

import signal
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from functools import partial
from itertools import chain, islice
from typing import TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_CHUNK = 500


def in_order(
    items: Iterator[_Item], work: Callable[[list[_Item]], list[_Result]], workers: int
) -> Iterator[_Result]:
    """Like `Pool.imap`, but never reading far ahead of the results."""
    chunks = iter(lambda: list(islice(items, _CHUNK)), [])
    first = list(islice(chunks, 2))
    if workers == 1 or len(first) < 2:
        yield from chain.from_iterable(map(work, chain(first, chunks)))
        return
    ignore_interrupts = partial(signal.signal, signal.SIGINT, signal.SIG_IGN)  # the parent answers
    with ProcessPoolExecutor(workers, initializer=ignore_interrupts) as pool:
        running: deque[Future[list[_Result]]] = deque()
        for chunk in chain(first, chunks):
            running.append(pool.submit(work, chunk))
            if len(running) > 2 * workers:
                yield from running.popleft().result()
        for future in running:
            yield from future.result()
