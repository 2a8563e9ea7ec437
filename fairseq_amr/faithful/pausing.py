"""The points at which a search lets its caller pause it or stop it.

A search calls `give_way` between its steps. That does nothing unless the caller has asked to be
called back there, as the service does: its callback waits while other requests have their turn,
and raises `Abandoned` once nobody wants the answer. Another search with the same model may run
meanwhile, so a search keeps its state to itself and holds no lock at these points.

>>> def stop():
...     raise Abandoned
>>> give_way()
>>> with at_each_pause(stop):
...     give_way()
Traceback (most recent call last):
fairseq_amr.faithful.pausing.Abandoned
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_callback: ContextVar[Callable[[], object] | None] = ContextVar("callback", default=None)


class Abandoned(BaseException):
    """Ends a search. Like KeyboardInterrupt, it passes code that recovers from a graph's errors."""


def give_way() -> None:
    """Let the caller pause or stop the search here. It is cheap enough for an inner loop."""
    if callback := _callback.get():
        callback()


@contextmanager
def at_each_pause(callback: Callable[[], object]) -> Iterator[None]:
    """Have `give_way` call back in this block, on this thread alone."""
    token = _callback.set(callback)
    try:
        yield
    finally:
        _callback.reset(token)
