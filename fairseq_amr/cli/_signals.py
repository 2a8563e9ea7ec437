"""Makes SIGTERM and SIGHUP stop a command as Ctrl-C does: by an exception, so that it cleans up."""

import math
import os
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import FrameType

_SIGNALS = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]
_SECONDS_TO_CLEAN_UP = 5


class Stopped(KeyboardInterrupt):
    """A signal has asked the command to end."""

    def __init__(self, number: int) -> None:
        super().__init__(number)
        self.number = number


@contextmanager
def stoppable() -> Iterator[None]:
    """Raise `Stopped` in the block on either signal, after passing it to what the block started."""
    command, stopped_at = os.getpid(), -math.inf

    def stop(number: int) -> None:
        nonlocal stopped_at
        if time.monotonic() < stopped_at + _SECONDS_TO_CLEAN_UP:
            return  # `timeout` and a closing terminal both send their signal twice
        stopped_at = time.monotonic()
        if os.getpid() != command:
            # A forked worker that died halfway through a reply would hang its pool. The command
            # closes the pool, and the alarm ends any worker that is left.
            signal.alarm(_SECONDS_TO_CLEAN_UP)
            return
        # A terminal sends Ctrl-C to all of them, but `kill` reaches only this process.
        for process in _descendants(command, _parents()):
            with suppress(OSError):
                os.kill(process, number)
        raise Stopped(number)

    with _handled_by(stop):
        yield


@contextmanager
def _handled_by(action: Callable[[int], None]) -> Iterator[None]:
    """A signal that is ignored, as SIGHUP is under nohup, stays so."""

    def handler(number: int, frame: FrameType | None) -> None:
        action(number)

    allowed = threading.current_thread() is threading.main_thread()
    before = {
        number: signal.signal(number, handler)
        for number in _SIGNALS
        if allowed and signal.getsignal(number) not in (signal.SIG_IGN, None)
    }
    try:
        yield
    finally:
        for number, earlier in before.items():
            signal.signal(number, earlier)


def _descendants(process: int, parents: dict[int, int]) -> Iterator[int]:
    for child in [each for each, parent in parents.items() if parent == process != each]:
        yield child
        yield from _descendants(child, parents)


def _parents() -> dict[int, int]:
    """Each running process with its parent. Containers often lack `ps`, and macOS lacks /proc."""
    parents = {}
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError, IndexError):  # it has just ended
            fields = (folder / "stat").read_bytes().rpartition(b")")[2].split()
            parents[int(folder.name)] = int(fields[1])
    if not parents:
        with suppress(OSError, subprocess.CalledProcessError):
            table = subprocess.check_output(["ps", "-A", "-o", "pid=", "-o", "ppid="])
            parents = {int(pid): int(ppid) for pid, ppid in map(bytes.split, table.splitlines())}
    return parents
