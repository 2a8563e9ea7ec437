"""An engine whose threads work on one batch together, or else in a process each.

`fairseq-amr generate` gives each core a process for a long input, fairseq has `--num-shards`, and
CTranslate2 has replicas of its own. So every side tries both layouts.
"""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from typing import Any

from speedbench.setting import Setting
from speedbench.worker import Batching, Pass, Worker


class Replicated(Worker):
    """Its engine's `run` takes the share of the sample that a batching's "replica" names."""

    def __init__(self, setting: Setting, engine: str, *arguments: Any) -> None:
        super().__init__(setting, engine, *arguments)
        self._new_replica = partial(Worker, replace(setting, threads=1), engine, *arguments)
        self._layouts = sorted({1, setting.threads if setting.device == "cpu" else 1})
        self._replicas: list[Worker] = []

    def call(self, method: str, *arguments: Any) -> Any:
        if method == "batchings":
            own = super().call(method)
            return [{**each, "replicas": count} for count in self._layouts for each in own]
        if method == "run" and arguments[0]["replicas"] > 1:
            return self._run_in_shares(*arguments)
        return super().call(method, *arguments)

    def peak_megabytes(self) -> float:
        return sum(each.peak_megabytes() for each in self._replicas) or super().peak_megabytes()

    def close(self) -> None:
        while self._replicas:
            self._replicas.pop().close()
        super().close()

    def _run_in_shares(self, batching: Batching, offset: float) -> Pass:
        if not self._replicas:
            self._replicas = [self._new_replica() for _ in range(self._layouts[-1])]
            for each in self._replicas:
                each.call("warm_up")

        def run(number: int) -> Pass:
            return self._replicas[number].call("run", {**batching, "replica": number}, offset)

        with ThreadPoolExecutor(len(self._replicas)) as callers:
            seconds, items, words = zip(*callers.map(run, range(len(self._replicas))), strict=True)
        return Pass(max(seconds), sum(items), sum(words))
