"""Clocks and memory gauges for the engines that run on torch."""

import os
import time
from collections.abc import Callable
from itertools import accumulate
from typing import Any

import torch
from torch.profiler import ProfilerActivity, profile

from speedbench.setting import SEED, Setting


class TorchEngine:
    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self.on_gpu = setting.device == "cuda"
        torch.set_num_threads(setting.threads)
        torch.manual_seed(SEED)

    def now(self) -> float:
        if self.on_gpu:
            torch.cuda.synchronize()
        return time.perf_counter()

    def seconds(self, work: Callable[[], Any]) -> float:
        start = self.now()
        work()
        return self.now() - start

    def take_gpu_peak(self) -> int:
        peak = torch.cuda.max_memory_allocated()
        torch.cuda.reset_peak_memory_stats()
        return round(peak / 2**20)

    def tensor_megabytes(self, work: Callable[[], Any]) -> float:
        """The most that `work` holds at once. The process's size would hide so little."""
        if self.on_gpu:
            torch.cuda.reset_peak_memory_stats()
            before = torch.cuda.memory_allocated()
            work()
            return (torch.cuda.max_memory_allocated() - before) / 2**20
        os.environ.setdefault("KINETO_LOG_LEVEL", "6")  # or it announces each start and stop
        with profile(activities=[ProfilerActivity.CPU], profile_memory=True) as run:
            work()
        recorded: Any = run.profiler
        events = [each for each in recorded.kineto_results.events() if each.name() == "[memory]"]
        events.sort(key=lambda event: event.start_ns())
        return max(accumulate((event.nbytes() for event in events), initial=0)) / 2**20

    def peak_flops(self) -> float:
        """The best rate of a square fp32 matrix product, in operations a second."""
        return max(map(self._product_flops, self.setting.sizes.matrices))

    def _product_flops(self, side: int) -> float:
        left, right, out = torch.randn(3, side, side, device=self.setting.device)
        seconds = min(self.seconds(lambda: torch.mm(left, right, out=out)) for _ in range(8))
        return 2 * side**3 / seconds
