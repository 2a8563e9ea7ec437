"""Processes that each load the model, and do the windows that they are sent.

They are started afresh, since neither CUDA nor a process with threads survives a fork. They are not
multiprocessing's: those run the user's script again, and outlive a parent that is killed.
"""

import gc
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from queue import SimpleQueue
from typing import Any

from fairseq_amr.errors import AmrError
from fairseq_amr.streaming.hardware import Place
from fairseq_amr.streaming.origin import Origin

# Takes a model and a window, and yields each item's index with its result, in any order.
Work = Callable[[Any, list[Any]], Iterable[tuple[int, Any]]]

# It imports from where this process does, and not from the working directory.
_PROGRAM = f"import sys; sys.path[:] = sys.argv[2:]; import {__name__} as w; w._serve(sys.argv[1])"
_THREAD_VARIABLES = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS")


class Workers:
    """Gives each window to the next worker that is free. Call `close` in any case."""

    def __init__(self) -> None:
        self._started: list[_Worker] = []
        self._callers: list[threading.Thread] = []
        self._waiting: SimpleQueue[tuple[list[Any], Future[Any]] | None] = SimpleQueue()

    def start(self, origin: Origin, work: Work, places: Sequence[Place]) -> None:
        """Have the workers load the model, and do not wait for that."""
        for place in places:
            self._started.append(worker := _Worker(place.threads))
            worker.send((origin, place.device, work))

    def have_loaded(self) -> bool:
        return all(worker.connection.poll() for worker in self._started)

    def enlist(self, warn: Callable[[str], None]) -> int:
        """Wait until the workers have loaded the model, and count those that could."""
        reasons: dict[str, None] = {}
        for worker in self._started:
            try:
                worker.receive()
            except Exception as error:
                reasons[str(error)] = None
            else:
                # A daemon, so that a program which drops its stream does not wait to exit.
                caller = threading.Thread(target=self._call, args=[worker], daemon=True)
                caller.start()
                self._callers.append(caller)
        for reason in reasons:
            warn(f"going on without a worker process that could not start: {reason}")
        return len(self._callers)

    def submit(self, window: list[Any]) -> Future[list[tuple[int, Any]]]:
        future: Future[list[tuple[int, Any]]] = Future()
        self._waiting.put((window, future))
        return future

    def close(self) -> None:
        """End the workers at once. They hold nothing that needs saving."""
        if sys.is_finalizing():  # our threads are frozen, and the workers end with this process
            return
        for worker in self._started:
            worker.process.kill()
            self._waiting.put(None)
        for caller in self._callers:
            caller.join()
        for worker in self._started:
            worker.process.communicate()
            worker.connection.close()

    def _call(self, worker: "_Worker") -> None:
        for window, future in iter(self._waiting.get, None):
            try:
                worker.send(window)
                future.set_result(worker.receive())
            except Exception as error:
                future.set_exception(error)


class _Worker:
    def __init__(self, threads: int) -> None:
        self.connection, theirs = Pipe()
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-c", _PROGRAM, str(theirs.fileno()), *sys.path],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                env=os.environ | dict.fromkeys(_THREAD_VARIABLES, str(threads)),
                start_new_session=True,  # so that Ctrl-C reaches only us
            )

    def send(self, message: object) -> None:
        with suppress(OSError):  # it has ended, as `receive` will say
            self.connection.send(message)

    def receive(self) -> Any:
        try:
            reply = self.connection.recv()
        except (EOFError, OSError):
            status = self.process.wait()
            how = f"by signal {-status}" if status < 0 else f"with status {status}"
            raise AmrError(
                f"a worker process ended {how}; if memory ran out, use fewer workers"
            ) from None
        if isinstance(reply, Exception):
            raise reply
        return reply


def _serve(descriptor: str) -> None:
    """The life of a worker. It replies once when it has loaded the model, and once a window."""
    threading.Thread(target=_end_with_parent, daemon=True).start()
    connection = Connection(int(descriptor))
    with suppress(EOFError, OSError):  # the parent has gone
        origin, device, work = connection.recv()
        try:
            model = origin.reopen(device)
            gc.freeze()  # or each full collection would walk all of torch
            connection.send(None)
            while True:
                connection.send(list(work(model, connection.recv())))
        except Exception as error:
            connection.send(error)


def _end_with_parent() -> None:
    """Nothing is ever written to our input, and it closes however the parent ends."""
    os.read(0, 1)
    os._exit(0)
