"""An engine in a fresh process, so that it shares no threads, caches or memory with another."""

import logging
import os
import pkgutil
import resource
import sys
import warnings
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any, NamedTuple

from speedbench.setting import Setting

Batching = dict[str, int | None]


class Pass(NamedTuple):
    """One timed run of an engine."""

    seconds: float
    items: float  # pairs or graphs
    words: int = 0  # generated


class Unavailable(Exception):
    """The engine cannot run on this machine, for the reason given."""


class Worker:
    """Starts loading at once; `call` waits for it. `engine` is `module:Class` in `engines`."""

    def __init__(self, setting: Setting, engine: str, *arguments: Any) -> None:
        self._start = (setting, engine, arguments)
        self.restart()

    def restart(self) -> None:
        self._process = ProcessPoolExecutor(1, get_context("spawn"))
        self._loading = self._process.submit(_load, *self._start)

    def wait(self) -> None:
        self._loading.result()

    def call(self, method: str, *arguments: Any) -> Any:
        self.wait()
        return self._process.submit(_call, method, arguments).result()

    def peak_megabytes(self) -> float:
        return self._process.submit(_peak_megabytes).result()

    def close(self) -> None:
        self._process.shutdown()


def megabytes(usage: resource.struct_rusage) -> float:
    return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


_engine: Any = None


def _load(setting: Setting, engine: str, arguments: tuple[Any, ...]) -> None:
    global _engine
    os.dup2(2, 1)  # standard output is for the results
    logging.disable(logging.WARNING)  # every forced sentence "reaches the length limit"
    warnings.simplefilter("ignore")  # torch's, about fairseq's age
    _engine = pkgutil.resolve_name(f"speedbench.engines.{engine}")(setting, *arguments)


def _call(method: str, arguments: tuple[Any, ...]) -> Any:
    return getattr(_engine, method)(*arguments)


def _peak_megabytes() -> float:
    return megabytes(resource.getrusage(resource.RUSAGE_SELF))
