"""The hardware and the libraries."""

import os
import platform
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Any

import torch

from speedbench.setting import Setting
from speedbench.worker import Unavailable


class Machine:
    def __init__(self, setting: Setting) -> None:
        self._on_gpu = setting.device == "cuda"
        if self._on_gpu and not torch.cuda.is_available():
            raise Unavailable("torch finds no GPU")

    def describe(self) -> dict[str, Any]:
        versions = {"python": platform.python_version()}
        for name in ("fairseq-amr", "fairseq", "torch", "numpy", "ctranslate2", "transformers"):
            with suppress(metadata.PackageNotFoundError):
                versions[name] = metadata.version(name)
        return {
            "cpu": f"{_processor()} ({torch.backends.cpu.get_cpu_capability()})",
            "cores": os.cpu_count(),
            "gpu": torch.cuda.get_device_name() if self._on_gpu else None,
            "system": f"{platform.system()} {platform.machine()}",
            "versions": versions,
        }


def _processor() -> str:
    with suppress(OSError):
        for line in Path("/proc/cpuinfo").read_text().splitlines():
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.processor() or platform.machine()
