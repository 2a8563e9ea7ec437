"""The stages. Each but the first is one resumable step, named for the folder that it fills."""

import shutil
import subprocess
import sys
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from fairseq_amr import __version__
from fairseq_amr.corpus.files import staged
from fairseq_amr.errors import AmrError, ModelError
from fairseq_amr.model_folder import check_replaceable
from fairseq_amr.systems.table import STATISTICAL
from stages.challenge import challenge_scores
from stages.folder import FAIRSEQ_AMR, WorkFolder, report
from stages.scoring import amr_scores, by_checkpoint, by_model, score_step
from stages.settings import Settings, systems_in
from stages.training import train_flags

ROOT = Path(__file__).resolve().parents[2]
_RELEASE = f"fairseq-amr {__version__}"
_PREPARE_FLAGS = {
    "cache_transition": ["--align", "auto"],
    "seq2seq_anon": ["--anonymize"],
    "graph_transformer_faithful": ["--inflect"],
    "graph_transformer_global": ["--inflect"],
}
_COUNT_GPUS = "import torch; print(torch.cuda.device_count())"


@dataclass(frozen=True)
class Recipe:
    settings: Settings
    system: str
    flags: Sequence[str]  # the user's, for training
    silver: Path | None  # the user's ready-made pairs
    folder: WorkFolder

    def run(self, wanted: Container[int]) -> None:
        stages = {1: self.corpus, 4: self.train_statistical, 6: self.score}
        if self.system not in STATISTICAL:
            stages |= {2: self.prepare, 3: self.binarize, 4: self.train, 5: self.export}
        for number in sorted(stages):
            if number in wanted:
                report(f"== stage {number}, {stages[number].__name__}")
                stages[number]()

    def corpus(self) -> None:
        """Gather the corpus every time, since only reading it shows whether it has changed."""
        for script, *arguments in map(str.split, self.settings.corpus):
            path = ROOT / "preprocess" / script
            subprocess.run([sys.executable, path, *self._expanded(arguments)], check=True)

    def prepare(self) -> None:
        if self.settings.self_train_flags:
            self._self_train("text")
            return
        corpus, flags = self.folder.made("corpus"), self._prepare_flags
        repeated = self.settings.repeated
        train = [corpus / "train", *(corpus / "train" / name for name in repeated)]
        splits = ["--train", *train, "--valid", corpus / "valid", "--test", corpus / "test"]
        self.folder.step(
            "text",
            lambda out: self._command("prepare", "prepare", *splits, "--out", out, *flags),
            [" ".join([*flags, *repeated]), _RELEASE],
            [corpus, *self._start_files],
        )

    def binarize(self) -> None:
        if self.settings.self_train_flags:
            self._self_train("bin")
            return
        text, start = self.folder.made("text"), self._start_files
        flags = ["--srcdict", str(start[0])] if start else []
        self.folder.step(
            "bin",
            lambda out: self.folder.preprocess(text, out, "--workers", "2", *flags),
            flags,
            [text, *start],
        )

    def train(self) -> None:
        """Train with a worker on each GPU, and resume from `checkpoint_last.pt`."""
        settings, folder = self.settings, self.folder
        if settings.cannot_train:
            raise AmrError(settings.cannot_train)
        gold = folder.made("bin")
        devices = max(int(subprocess.check_output([sys.executable, "-c", _COUNT_GPUS])), 1)
        flags = train_flags(settings, self.system, self.flags, folder.work / "text", devices)
        turns = [gold]
        if settings.self_train_flags:
            turns = [each for shard in sorted(gold.glob("silver-*")) for each in (shard, gold)]
            flags = ["--validate-interval", "2", *flags]  # every second epoch is on gold
        folder.link_train_log("checkpoints")
        saved = folder.train("checkpoints", turns, flags, *map(Path, settings.train_inputs))
        if saved != (best := saved.with_name("checkpoint_best.pt")):  # there was no validation
            with staged(best) as draft:
                shutil.copy(saved, draft)

    def export(self) -> None:
        names = (f"checkpoints/checkpoint_{name}.pt" for name in self.settings.averaged)
        chosen = list(map(self.folder.made, names))
        final = self.folder.work / "checkpoints" / "final.pt"
        flags = ["--beam", "6", "--lenpen", "1.0"]
        if self.system == "pretrained":
            flags = ["--beam", "4", "--lenpen", "1.0", "--half"]

        def make(out: Path) -> None:
            self._command("export", "average", *chosen, "--out", final)
            self._command("export", "export", final, "--out", out, *flags)

        self._model_step(make, flags, chosen)

    def train_statistical(self) -> None:
        train, valid = self.folder.made("corpus/train"), self.folder.made("corpus/valid")
        flags = [*self.flags, *self._as_written]
        values = (Path(flag.partition("=")[2] if flag[:2] == "--" else flag) for flag in flags)
        files = filter(Path.is_file, values)  # of --text and --lm

        def make(out: Path) -> None:
            splits = ["--train", train, "--valid", valid]
            self._command("model", "train", self.system, *splits, "--out", out, *flags)

        self.folder.link_train_log("model")
        self._model_step(make, [self.system, " ".join(flags), _RELEASE], [train, valid, *files])

    def score(self) -> None:
        folder, webnlg = self.folder, self.settings.scoring == "webnlg"
        measure = challenge_scores if webnlg else amr_scores
        if webnlg or self.system in STATISTICAL:
            search = by_model(folder.made("model"))
        else:
            search = by_checkpoint(folder)
        score_step(folder, folder.made("corpus"), search, measure)

    @property
    def _as_written(self) -> list[str]:
        return [] if self.system in systems_in(self.settings.canonical) else ["--as-written"]

    @property
    def _prepare_flags(self) -> list[str]:
        if self.settings.start_model:
            return ["--like", self.settings.start_model, *self.settings.data_flags]
        own = _PREPARE_FLAGS.get(self.system, [])
        return [*self.settings.prepare_flags, *self.settings.data_flags, *own, *self._as_written]

    @property
    def _start_files(self) -> list[Path]:
        model = self.settings.start_model
        return [Path(model, "dictionary.txt"), Path(model, "settings.json")] if model else []

    def _self_train(self, last: str) -> None:
        """Hand a stage to `self-train`, whose steps fill the same folders."""
        corpus = self.folder.made("corpus")
        command: list[str | Path] = [*FAIRSEQ_AMR, "self-train", "--work", self.folder.work]
        for split in ("train", "valid", "test"):
            command += [f"--{split}", corpus / split]
        command += [f"--prepare-flags={' '.join(self._prepare_flags)}"]
        command += ["--silver", self.silver] if self.silver else []
        command += [*self._expanded(self.settings.self_train_flags), "--stop-after", last]
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)

    def _model_step(
        self, make: Callable[[Path], None], settings: list[str], inputs: list[Path]
    ) -> None:
        """Replace an outdated model, but move it aside if its folder holds anything else."""
        try:
            check_replaceable(self.folder.work / "model")
            keep = False
        except ModelError:
            keep = True
        self.folder.step("model", make, settings, inputs, resumes=keep)

    def _command(self, log: str, *arguments: object) -> None:
        """Run `fairseq-amr`, and show all that it says."""
        command = [*FAIRSEQ_AMR, *map(str, arguments)]
        self.folder.run(log, command, lambda line: report(line.rstrip()))

    def _expanded(self, words: Sequence[str]) -> Iterator[str]:
        """Put the corpus folder for `{}`, and a folder's files for a word that ends in `/*`."""
        for word in words:
            path = word.replace("{}", str(self.folder.work / "corpus"))
            if path.endswith("/*"):
                yield from map(str, sorted(Path(path).parent.iterdir()))
            else:
                yield path
