"""Trains and scores a row, and notes in its folder what that cost."""

import json
import os
import subprocess
import sys
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from stages.folder import WorkFolder
from stages.scoring import SCORE_FILES, by_model, score_step

import fairseq_amr
from experiments.rows import ROWS, home
from fairseq_amr.corpus.files import write_text

RECIPES = Path(__file__).parents[1]
COST = "cost.json"  # written last, so it also marks a finished row
SCORES = {"dev": SCORE_FILES["valid"], "test": SCORE_FILES["test"]}
_EPOCHS = "30"  # on the open mix, whose recipe would give each system a number of its own


@dataclass(frozen=True, kw_only=True)
class Study:
    corpus: str
    size: str
    work: Path
    flags: tuple[str, ...] = ()  # the user's, for fairseq-train

    def folder(self, name: str) -> Path:
        return self.work / home(name, self.size)

    def arguments(self, name: str) -> list[str]:
        """Of the corpus's recipe."""
        system, own = ROWS[name].run(self.size)
        rate = () if is_ldc(self.corpus) else ROWS[name].rate(self.size)
        flags = [*own, *rate, *self.flags]
        return ["--system", system, *(["--", *flags] if flags else [])]

    def run(self, names: list[str]) -> list[str]:
        """Gives the rows that failed. One failure does not hold up the rest."""
        succeeded: dict[str, bool] = {}
        for name in (home(each, self.size) for n in names for each in (*ROWS[n].members, n)):
            if name in succeeded:
                continue
            print(f"==== {name}", file=sys.stderr, flush=True)
            (self.folder(name) / COST).unlink(missing_ok=True)
            if members := ROWS[name].members:
                succeeded[name] = all(map(succeeded.get, members)) and self._join(name)
            else:
                succeeded[name] = self._train(name)
        return [name for name, good in succeeded.items() if not good]

    def _train(self, name: str) -> bool:
        folder, recipe = self.folder(name), RECIPES / self.corpus / "run.sh"
        if not _call("bash", str(recipe), "--work", str(folder), *self.arguments(name)):
            return False
        _write(folder / COST, _cost(folder))
        return True

    def _join(self, name: str) -> bool:
        folder, members = self.folder(name), list(map(self.folder, ROWS[name].members))
        models = [str(member / "model") for member in members]
        if not _call("fairseq-amr", "export", *models, "--out", str(folder / "model")):
            return False
        with redirect_stdout(sys.stderr):
            score_step(WorkFolder(folder), members[0] / "corpus", by_model(folder / "model"))
        costs = [read(member / COST) for member in members]
        total = {part: sum(cost[part] for cost in costs) for part in ("parameters", "seconds")}
        _write(folder / COST, total | {"epochs": max(cost["epochs"] for cost in costs)})
        return True


def is_ldc(corpus: str) -> bool:
    return corpus.startswith("ldc")


def read(path: Path) -> dict[str, Any]:
    return json.loads(path.read_bytes())


def _write(path: Path, values: dict[str, Any]) -> None:
    with write_text(path) as out:
        json.dump(values, out, indent=2)


def _call(*command: str) -> bool:
    """Its output goes to standard error, which leaves standard output to the table."""
    environment = {"AMR_EPOCHS": _EPOCHS, **os.environ}
    return subprocess.run(command, env=environment, stdout=2).returncode == 0


def _cost(folder: Path) -> dict[str, Any]:
    fairseq_amr.register()
    from fairseq_amr.systems.neural.checkpoint import read_checkpoint
    from fairseq_amr.systems.neural.storage import read_model

    # fairseq carries the time over when it resumes, which its log does not.
    state = read_checkpoint(folder / "checkpoints" / "checkpoint_last.pt")["extra_state"]
    place = state["train_iterator"]
    return {
        "parameters": sum(p.numel() for p in read_model(folder / "model").build().parameters()),
        "seconds": state["previous_training_time"],
        "epochs": place["epoch"] - (place["iterations_in_epoch"] == 0),
    }
