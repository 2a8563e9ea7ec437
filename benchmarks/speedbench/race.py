"""Engines side by side: each finds its best batching, and then they take turns."""

import sys
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from statistics import median
from typing import Any, TypeVar

from speedbench.replicas import Replicated
from speedbench.setting import Setting
from speedbench.worker import Batching, Pass, Unavailable, Worker

T = TypeVar("T")
Figures = dict[str, Any]
OURS = "ours"


def rounded(value: float) -> float:
    return float(f"{value:.4g}")


def spread(values: Sequence[float]) -> Figures:
    return {
        "median": rounded(median(values)),
        "min": rounded(min(values)),
        "max": rounded(max(values)),
        "rounds": [rounded(value) for value in values],
    }


def ratio(ours: Figures, peer: Figures) -> Figures:
    """Of two `spread`s, round by round."""
    return spread([a / b for a, b in zip(ours["rounds"], peer["rounds"], strict=True)])


def in_turns(names: Sequence[str], rounds: int, run: Callable[[str, int], T]) -> dict[str, list[T]]:
    """`run(name, round)` for all names, in an order that is reversed after every round."""
    results: dict[str, list[T]] = {name: [] for name in names}
    for number in range(rounds):
        for name in names[:: -1 if number % 2 else 1]:
            results[name].append(run(name, number))
    return results


@contextmanager
def started(
    setting: Setting,
    engines: Mapping[str, tuple[Any, ...]],
    skipped: dict[str, str],
    replicated: Collection[str] = (),
) -> Iterator[dict[str, Worker]]:
    """The engines that can run here, all loaded. The others' reasons go into `skipped`."""
    workers = {
        name: (Replicated if name in replicated else Worker)(setting, *engine)
        for name, engine in engines.items()
    }
    try:
        for name, worker in list(workers.items()):
            try:
                worker.wait()
            except Unavailable as reason:
                skipped[name] = str(reason)
                workers.pop(name).close()
        yield workers
    finally:
        for worker in workers.values():
            worker.close()


def race(setting: Setting, workers: Mapping[str, Worker], rounds: int) -> dict[str, Figures]:
    """Each engine's speed and peak memory at its best batching."""
    trials = {name: _try_batchings(name, worker) for name, worker in workers.items()}
    best = {name: max(tried, key=lambda trial: trial[1])[0] for name, tried in trials.items()}
    # A process's peak memory cannot be reset, and must not be that of a batching that lost.
    stale = [workers[name] for name in workers if setting.device == "cpu" and len(trials[name]) > 1]
    for worker in stale:
        worker.close()
        worker.restart()
    for worker in stale:
        worker.wait()
    for worker in stale:
        worker.call("warm_up")
    on_gpu = workers.values() if setting.device == "cuda" else ()
    for worker in on_gpu:
        worker.call("take_gpu_peak")

    def run(name: str, number: int) -> Pass:
        return workers[name].call("run", best[name], (number + 0.5) / rounds)

    return {
        name: {
            "per_second": spread([each.items / each.seconds for each in passes]),
            "batching": best[name],
            "tried": [{**batching, "per_second": rounded(rate)} for batching, rate in trials[name]],
            "peak_mb": round(workers[name].peak_megabytes()),
            **({"peak_gpu_mb": workers[name].call("take_gpu_peak")} if on_gpu else {}),
            **({"words": passes[0].words} if passes[0].words else {}),
            **workers[name].call("describe"),
        }
        for name, passes in in_turns(list(workers), rounds, run).items()
    }


def _try_batchings(name: str, worker: Worker) -> list[tuple[Batching, float]]:
    worker.call("warm_up")
    trials = []
    for batching in worker.call("batchings"):
        done = worker.call("run", batching, 0.5)
        trials.append((batching, done.items / done.seconds))
        print(f"  {name} {batching}: {trials[-1][1]:.1f} a second", file=sys.stderr)
    return trials
