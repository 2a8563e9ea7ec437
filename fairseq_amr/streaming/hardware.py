"""How many worker processes this machine has room for, and on which devices.

A search is hundreds of small operations a step, with Python between them. Threads share only the
largest of those, so a process for each core does more, if the memory holds a model for each.
"""

import os
import sys
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

_MEMORY_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
_SHARE_OF_MEMORY = 0.5


class Place(NamedTuple):
    """Where one worker runs."""

    device: str
    threads: int


def places(device: str | None, workers: int | None = None) -> list[Place]:
    """Spread workers over a device, or over every GPU. By default, as many as are of use."""
    devices = [device] if device else gpus() or ["cpu"]
    usable = cores()
    if workers is None:
        workers = max(min(usable, copies_in_memory()), 1) if devices == ["cpu"] else len(devices)
    threads = max(usable // workers, 1)
    return [Place(each, threads) for each in islice(cycle(devices), workers)]


def gpus() -> list[str]:
    """List the GPUs that torch sees. A model that has not imported torch can use none."""
    torch = sys.modules.get("torch")
    return [f"cuda:{index}" for index in range(torch.cuda.device_count() if torch else 0)]


def cores() -> int:
    """Count those that the affinity mask, a container, OMP_NUM_THREADS and torch all allow."""
    from joblib import cpu_count  # slow to import, and short inputs never get here

    limits = [cpu_count()]
    if (asked := os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()).isdecimal():
        limits.append(int(asked))
    if torch := sys.modules.get("torch"):
        limits.append(torch.get_num_threads())
    return min(filter(None, limits))


def copies_in_memory() -> int:
    """Count how many more processes fit that grow as large as this one has."""
    import resource

    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    for path in _MEMORY_LIMITS:
        with suppress(OSError, ValueError):  # there is no container, or its limit is "max"
            limits.append(int(Path(path).read_text(encoding="ascii")))
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
    return int(_SHARE_OF_MEMORY * min(limits) / peak)
