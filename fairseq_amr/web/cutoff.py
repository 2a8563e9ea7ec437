"""Ends a request early: when its client hangs up, its time is up, or the server stops."""

import asyncio
from collections.abc import Awaitable
from typing import TypeVar

from starlette.requests import Request

from fairseq_amr.web.schema import Refusal

_T = TypeVar("_T")


class Cutoff:
    """Cancels the work, which stops its search, and raises the Refusal that tells the client."""

    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._stopping = asyncio.Event()

    def stop(self) -> None:
        """Refuse all requests, now and later. Call it on the server's event loop."""
        self._stopping.set()

    async def answer(
        self, request: Request, work: Awaitable[_T], timeout: float | None = None
    ) -> _T:
        """Await the work for a request whose body has been read."""
        return await self.wait(work, _hung_up(request), timeout=timeout)

    async def wait(
        self, work: Awaitable[_T], *interruptions: Awaitable[Refusal], timeout: float | None = None
    ) -> _T:
        """Await the work, unless the server stops or an interruption comes first."""
        seconds = min(timeout or self._timeout, self._timeout)
        task = asyncio.ensure_future(work)
        rivals = [asyncio.ensure_future(each) for each in (self._stopped(), *interruptions)]
        try:
            await asyncio.wait([task, *rivals], timeout=seconds, return_when="FIRST_COMPLETED")
            if task.done():
                return task.result()
            late = Refusal(504, f"the request was not done within its timeout of {seconds:g} s")
            raise next((each.result() for each in rivals if each.done()), late)
        finally:
            for each in (task, *rivals):
                each.cancel()

    async def _stopped(self) -> Refusal:
        await self._stopping.wait()
        return Refusal(503, "the server is stopping")


async def _hung_up(request: Request) -> Refusal:
    await request.receive()  # after the body, only the disconnection comes
    return Refusal(400, "the client has gone")
