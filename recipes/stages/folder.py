"""A recipe's work folder: the package's resumable steps, and which folders they may replace."""

import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from fairseq_amr.errors import AmrError
from fairseq_amr.pipeline import Steps

FAIRSEQ_AMR = (sys.executable, "-m", "fairseq_amr")
_REPLACED = ("corpus", "text", "bin", "checkpoints", "model", "output")


def report(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


class WorkFolder(Steps):
    """The settings of each step are a list of words."""

    version = "0.1.0"  # fixed, since a new release of the package must not restart a training

    def __init__(self, work: Path) -> None:
        super().__init__(work, (), report)

    def claim(self) -> None:
        """Mark the folder as a recipe's, unless the stages would replace something else's."""
        if not any((self.work / mark).exists() for mark in (".steps/corpus", ".stamps")):
            for path in filter(Path.exists, (self.work / name for name in _REPLACED)):
                raise AmrError(f"{path} was not made by a recipe; choose another --work")
        self.stamp("corpus", "gathered at each run")

    def made(self, name: str) -> Path:
        """Give the path of something that an earlier stage leaves."""
        if not (path := self.work / name).exists():
            raise AmrError(f"{path} is missing; run the earlier stages first")
        return path

    def link_train_log(self, step: str) -> None:
        """Have `train.log` lead to the log of this step."""
        link, log = self.work / "train.log", Path("logs", f"{step}.log")
        (self.work / "logs").mkdir(exist_ok=True)
        if link.is_file() and not link.is_symlink() and not (self.work / log).exists():
            link.rename(self.work / log)
        link.unlink(missing_ok=True)
        link.symlink_to(log)

    def step(
        self,
        name: str,
        make: Callable[[Path], object],
        settings: Any,
        inputs: Iterable[str | Path],
        *,
        resumes: bool = False,
    ) -> Path:
        if not (self.work / ".steps" / name).exists():  # the folder has been claimed
            self.stamp(name, "made from other inputs, if at all")
        return super().step(name, make, settings, inputs, resumes=resumes)
