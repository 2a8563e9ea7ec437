"""The paired training of Konstas et al. (2017), by the stock fairseq commands.

1. Train the parser on the gold pairs.
2. In each round: parse a sample of the text, train the parser on that, and fine-tune it on gold.
3. Parse a new sample.
4. Train the generator on those silver pairs,
5. with an epoch on gold after each silver one (Wang, Wan and Jin 2020), or with gold mixed in.
"""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from fairseq_amr.corpus.fields import Fields
from fairseq_amr.corpus.files import count_lines, read_lines, write_text
from fairseq_amr.corpus.prepare import ALIGN, GRAPH, TEXT
from fairseq_amr.errors import InputError
from fairseq_amr.pipeline import TRAIN_FLAGS, Steps
from fairseq_amr.self_training.choice import choose_pairs
from fairseq_amr.self_training.sentences import HeldOut, usable_sentences
from fairseq_amr.self_training.silver import (
    SENTENCES_IN_A_PART,
    in_parts,
    parse_sample,
    sample,
)
from fairseq_amr.tokens.settings import SETTINGS_FILE

_DICTIONARY, _PAIRS = f"dict.{GRAPH}.txt", "silver.txt"
_COMMON_FLAGS = f"{TRAIN_FLAGS} --log-format simple"
_PARSER_FLAGS = (
    "--arch parser --optimizer fused_adam --label-smoothing 0.05 --clip-norm 1 --weight-decay 0.05 "
    "--max-tokens 600 --max-train-words 32 --max-train-nodes 40 --lr-scheduler polynomial_decay "
    "--disable-validation --valid-subset train"  # fairseq loads that split all the same
)
_GENERATOR_FLAGS = "--optimizer adam --validate-interval 2"  # after the epochs on gold
_PAIRS_IN_A_BATCH = 40
_PARSER_SEARCH: dict[str, Any] = {"beam": 3}


@dataclass(frozen=True, kw_only=True)
class Plan:
    """The fields are the flags of `fairseq-amr self-train`."""

    train: Sequence[str]
    valid: Sequence[str]
    test: Sequence[str]
    text: Sequence[str]
    silver: Sequence[str]
    fields: Fields
    max_words: int
    keep: str
    workers: int
    parser_model: Path | None
    parser_train: Sequence[str]
    parser_flags: Sequence[str]
    samples: Sequence[int]
    pairs: int | None
    shard_size: int
    mix_gold: int
    prepare_flags: Sequence[str]
    vocabulary_flags: Sequence[str]
    train_flags: Sequence[str]
    finetune_flags: Sequence[str]


class PairedTraining:
    """Each property is a step's folder, and is made when it is first asked for."""

    def __init__(self, plan: Plan, steps: Steps) -> None:
        self._plan, self._steps = plan, steps
        self._held_out_files = [*plan.valid, *plan.test]
        self._workers = ("--workers", str(plan.workers))

    @cached_property
    def parser(self) -> Path:
        """Steps 1 and 2."""
        plan = self._plan
        model = plan.parser_model or self._train_parser("parser-0", self._parser_gold, 25, 4e-3)
        for number, size in enumerate(plan.samples, 1):
            name = f"parser-{number}"
            pairs = self._chosen(f"{name}-pairs", [self._parse(name, model, size, number)])
            data = self._parser_data(f"{name}-data", [pairs / _PAIRS], model)
            model = self._train_parser(f"{name}-silver", data, 2, 2e-3, model)
            model = self._train_parser(name, self._parser_gold, 5, 1.5e-3, model)
        return model

    @cached_property
    def silver(self) -> Path:
        """Step 3, and any ready-made pairs."""
        plan = self._plan
        parsed = [self._parse("silver", self.parser, plan.pairs, 0)] if plan.text else []
        return self._chosen("silver", [*parsed, *plan.silver])

    @cached_property
    def text(self) -> Path:
        """The gold splits as `prepare` writes them, and the silver pairs in shards."""
        plan, steps, pairs = self._plan, self._steps, self.silver / _PAIRS

        def make(folder: Path) -> None:
            splits = ["--train", *plan.train, "--valid", *plan.valid]
            splits += ["--test", *plan.test] if plan.test else []
            steps.prepare(*splits, *plan.fields.flags(), "--out", folder, *plan.prepare_flags)
            whole = folder / "silver"
            steps.prepare("--train", pairs, "--skip-broken", "--out", whole, *plan.prepare_flags)
            self._shard(whole, folder)
            shutil.rmtree(whole)

        settings = (
            plan.prepare_flags,
            plan.pairs,
            plan.shard_size,
            len(plan.train),
            len(plan.valid),
            plan.fields,
        )
        return steps.step("text", make, settings, [*plan.train, *self._held_out_files, pairs])

    @cached_property
    def bin(self) -> Path:
        """The gold splits and a folder for each shard, with one dictionary for them all."""
        steps, text, flags = self._steps, self.text, self._plan.vocabulary_flags
        copies = self._plan.mix_gold

        def make(folder: Path) -> None:
            joined = _joined([text, *_shards(text)], folder / "joined")
            steps.preprocess(joined, joined, "--dict-only", *flags)
            like = ["--srcdict", str(joined / _DICTIONARY), *self._workers]
            steps.preprocess(text, folder, *like)
            for shard in _shards(text):
                mixed = _joined([text] * copies + [shard], joined) if copies else shard
                steps.preprocess(mixed, folder / shard.name, *like)
            for path in folder.glob("valid.*"):  # the task validates on the first folder
                shutil.copy(path, _shards(folder)[0])
            shutil.rmtree(joined)

        return steps.step("bin", make, (flags, copies), [text])

    @cached_property
    def model(self) -> Path:
        """Steps 4 and 5."""
        plan, steps, gold = self._plan, self._steps, self.bin
        flags = [*_COMMON_FLAGS.split(), *_GENERATOR_FLAGS.split(), *plan.train_flags]
        between = [] if plan.mix_gold else [gold]
        turns = [folder for shard in _shards(gold) for folder in (shard, *between)]
        if plan.finetune_flags:
            start = steps.train("pretraining", turns, flags)
            flags += ["--finetune-from-model", str(start), *plan.finetune_flags]
            checkpoint = steps.train("checkpoints", [gold], flags, start)
        else:
            checkpoint = steps.train("checkpoints", turns, flags)
        return self._export("model", checkpoint, {})

    @cached_property
    def _held_out(self) -> HeldOut:
        return HeldOut(self._held_out_files, self._plan.fields)

    @cached_property
    def _sentences(self) -> Path:
        plan, name = self._plan, "sentences.txt"

        def make(folder: Path) -> None:
            usable = usable_sentences(plan.text, self._held_out, plan.max_words)
            with write_text(folder / name) as out:
                out.writelines(f"{sentence}\n" for sentence in usable)
            if not (count := count_lines(folder / name)):
                raise InputError(f"no usable sentence in {', '.join(plan.text)}")
            self._steps.report(f"{count:,} usable sentences")

        inputs = [*plan.text, *self._held_out_files]
        return self._steps.step("sentences", make, (plan.max_words, plan.fields), inputs) / name

    @cached_property
    def _parser_gold(self) -> Path:
        plan = self._plan
        return self._parser_data("parser-data", plan.parser_train or plan.train, plan.parser_model)

    def _parse(self, name: str, model: Path, size: int | None, seed: int) -> Path:
        make = partial(parse_sample, model, self._sentences, size, seed, self._plan.workers)
        inputs = [model, self._sentences]
        return self._steps.step(
            f"{name}-parses", make, (size, seed, SENTENCES_IN_A_PART), inputs, resumes=True
        )

    def _chosen(self, name: str, paths: Sequence[str | Path]) -> Path:
        keep, fields, workers = self._plan.keep, self._plan.fields, self._plan.workers

        def make(folder: Path) -> None:
            out = folder / _PAIRS
            choose_pairs(
                paths,
                self._held_out,
                out,
                fields,
                keep=keep,
                workers=workers,
                report=self._steps.report,
            )

        return self._steps.step(name, make, (keep, fields), [*paths, *self._held_out_files])

    def _parser_data(self, name: str, paths: Sequence[str | Path], like: Path | None) -> Path:
        """Binarized with the dictionary of the parser `like`, or else with a new one."""
        fields = self._plan.fields

        def make(folder: Path) -> None:
            flags: list[str | Path] = list(self._workers)
            if like:
                from fairseq_amr.systems.neural.storage import read_model

                dictionary = read_model(like).dictionary
                (folder / "like.txt").write_text(dictionary.to_text(), encoding="utf-8")
                flags += ["--srcdict", folder / "like.txt"]
            settings = ("--like", like.resolve()) if like else ("--keep-senses", "--as-written")
            self._steps.prepare("--train", *paths, *fields.flags(), "--out", folder, *settings)
            self._steps.preprocess(folder, folder / "bin", *flags)

        return self._steps.step(name, make, fields, [*paths, *filter(None, [like])])

    def _train_parser(
        self, name: str, data: Path, passes: int, rate: float, start: Path | None = None
    ) -> Path:
        seen = passes * count_lines(data / f"train.{GRAPH}")
        updates = max(round(seen // _PAIRS_IN_A_BATCH, -2), 100)
        schedule = f"--lr {rate} --warmup-updates {min(updates // 5, 150)} "
        schedule += f"--total-num-update {updates} --max-update {updates}"
        flags = f"{_COMMON_FLAGS} {_PARSER_FLAGS} {schedule}".split()
        flags += self._plan.parser_flags
        flags += ["--init-model", str(start.resolve()), "--encoder-embed-path="] if start else []
        after = [start] if start else []
        saved = self._steps.train(f"{name}-checkpoints", [data / "bin"], flags, *after)
        return self._export(name, saved, _PARSER_SEARCH)

    def _export(self, name: str, checkpoint: Path, search: dict[str, Any]) -> Path:
        def make(folder: Path) -> None:
            from fairseq_amr.systems.neural.storage import export, read_model

            stored = read_model(checkpoint)
            export([stored], replace(stored.search, **search), folder)

        return self._steps.step(name, make, search, [checkpoint])

    def _shard(self, whole: Path, out: Path) -> None:
        plan, total = self._plan, count_lines(whole / f"train.{GRAPH}")
        for path in filter(Path.exists, (whole / f"train.{x}" for x in (GRAPH, TEXT, ALIGN))):
            lines = sample(read_lines(path), total, plan.pairs, 0)
            for number, part in enumerate(in_parts(lines, plan.shard_size), 1):
                with write_text(out / f"silver-{number:04}" / path.name) as stream:
                    stream.writelines(f"{line}\n" for line in part)
        self._steps.report(f"{min(total, plan.pairs or total):,} silver pairs for the generator")


def _joined(folders: Sequence[Path], out: Path) -> Path:
    """Write the training splits of prepared folders as one. The first has the settings."""
    out.mkdir(exist_ok=True)
    shutil.copy(folders[0] / SETTINGS_FILE, out)
    for name in (f"train.{side}" for side in (GRAPH, TEXT, ALIGN)):
        if (folders[0] / name).exists():
            with write_text(out / name) as stream:
                stream.writelines(f"{line}\n" for x in folders for line in read_lines(x / name))
    return out


def _shards(folder: Path) -> list[Path]:
    return sorted(folder.glob("silver-*"))
