"""The steps of fine-tuning: prepare like the model, extend its dictionary, train, export, score."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from fairseq_amr.corpus.fields import Fields
from fairseq_amr.corpus.files import count_lines
from fairseq_amr.corpus.prepare import GRAPH
from fairseq_amr.corpus.reader import read_entries
from fairseq_amr.corpus.vocabulary import extend_dictionary
from fairseq_amr.evaluation.graph_match import smatch_package
from fairseq_amr.fine_tuning.dev_score import bleu_of, smatch_of_parser
from fairseq_amr.fine_tuning.progress import Progress
from fairseq_amr.fine_tuning.schedule import schedule_for
from fairseq_amr.graph.hints import TENSE
from fairseq_amr.pipeline import Steps
from fairseq_amr.systems.neural.storage import DICTIONARY_FILE, export, read_model
from fairseq_amr.systems.table import PARSERS


@dataclass(frozen=True, kw_only=True)
class Job:
    model: Path
    train: Sequence[str]
    valid: Sequence[str]
    fields: Fields
    out: Path
    epochs: int | None
    batch_size: int | None
    train_flags: Sequence[str]  # they follow the usual ones, and so replace them


class Outcome(NamedTuple):
    metric: str
    before: float
    after: float


class FineTuning:
    def __init__(self, job: Job, steps: Steps) -> None:
        self._job, self._steps = job, steps
        self._start = read_model(job.model)
        self._parses = self._start.kind.system in PARSERS
        self._metric = "Smatch" if self._parses else "BLEU"
        if self._parses:
            smatch_package()

    def run(self) -> Outcome:
        job = self._job
        text = self._steps.step(
            "text", self._prepare, (len(job.train), job.fields), [job.model, *job.train, *job.valid]
        )
        data = self._binarized(text)
        before = self._score("before", job.model)
        self._steps.report(f"dev {self._metric} before: {before}")
        checkpoint = self._trained(data, count_lines(text / f"train.{GRAPH}"))
        export([read_model(checkpoint)], self._start.search, job.out)
        return Outcome(self._metric, before, self._score("after", job.out))

    def _prepare(self, folder: Path) -> None:
        job = self._job
        align = ["--align", "auto"] if self._start.kind.driver_type.needs_links else []
        splits = ["--train", *job.train, "--valid", *job.valid, *job.fields.flags()]
        dictionary = self._start.dictionary
        obeys = TENSE in dictionary and dictionary.settings.canonical and not align
        hints = ["--hints"] if obeys else []  # or it would forget them
        self._steps.prepare(*splits, "--like", job.model, "--out", folder, *align, *hints)

    def _binarized(self, text: Path) -> Path:
        def make(folder: Path) -> None:
            old = self._start.dictionary
            new = extend_dictionary(old, text / "train")
            words, roles = new.num_words - old.num_words, new.num_roles - old.num_roles
            self._steps.report(f"new to the model: {words:,} words and {roles:,} roles")
            (folder / DICTIONARY_FILE).write_text(new.to_text(), encoding="utf-8")
            self._steps.preprocess(text, folder, "--srcdict", folder / DICTIONARY_FILE)

        return self._steps.step("bin", make, "", [self._job.model, text])

    def _trained(self, data: Path, pairs: int) -> Path:
        job, steps = self._job, self._steps
        updates, flags = schedule_for(self._start, pairs, job.epochs, job.batch_size)
        flags += [f"--init-model={job.model}", *job.train_flags]
        with closing(Progress(updates, steps.report)) as progress:
            return steps.train("checkpoints", [data], flags, job.model, watch=progress)

    def _score(self, name: str, model: Path) -> float:
        job = self._job

        def make(folder: Path) -> None:
            measure = smatch_of_parser if self._parses else bleu_of
            device = "cpu" if "--cpu" in job.train_flags else None
            entries = list(read_entries(*job.valid, fields=job.fields))
            found = measure(model, entries, folder / "output.txt", device)
            (folder / "score.txt").write_text(f"{found}\n")

        folder = self._steps.step(name, make, job.fields, [model, *job.valid])
        return float((folder / "score.txt").read_text())
