"""A model that only tells where it runs, in a module that worker processes can import."""

import os
import signal
import time
from pathlib import Path


def load(path, *, device):
    if device == "absent":
        raise RuntimeError("no such device")
    return {"device": device, "process": os.getpid(), "threads": os.environ.get("OMP_NUM_THREADS")}


def work(model, window):
    """Answers the last item first. An item may be a command."""
    for index, item in reversed(list(enumerate(window))):
        if item == "die":
            os.kill(os.getpid(), signal.SIGKILL)
        if item == "fail":
            raise ValueError("a fault in the search")
        if item == "hang":
            time.sleep(600)
        yield index, {**model, "item": item, "window": len(window)}


def is_running(process):
    """A zombie that nobody has collected has ended."""
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)
