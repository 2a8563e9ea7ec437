"""Fine-tune a neural model on a corpus, and write the result as a model folder."""

import argparse
from pathlib import Path

from fairseq_amr.cli._common import UsageError, add_field_arguments, fields_of, report, whole_number
from fairseq_amr.corpus.files import STANDARD_INPUT
from fairseq_amr.errors import ModelError
from fairseq_amr.model_folder import check_replaceable, locate_model, read_manifest
from fairseq_amr.registration import require_fairseq
from fairseq_amr.systems.table import STATISTICAL

_SET_HERE = {"--max-update", "--max-epoch", "--batch-size", "--max-sentences", "--max-tokens"}
_SET_HERE |= {"--update-freq", "--total-num-update", "--save-dir", "--init-model", "--arch"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "The same command resumes a run that was stopped."
    add = parser.add_argument
    add("--model", required=True, metavar="M", help="a model folder, a checkpoint, default or best")
    for split, use in (("train", "to learn from"), ("valid", "to choose the checkpoint by")):
        add(f"--{split}", required=True, nargs="+", action="extend", metavar="FILE", help=use)
    add("--out", type=Path, required=True, metavar="DIR", help="the new model folder")
    add(
        "--work",
        type=Path,
        metavar="DIR",
        help="for data, checkpoints and logs (default: DIR.work)",
    )
    add("--epochs", type=whole_number(1), metavar="N", help="default: suits the model and corpus")
    add(
        "--batch-size", type=whole_number(1), metavar="N", help="pairs an update; default: likewise"
    )
    add_field_arguments(parser)
    add("train_flags", nargs="*", metavar="-- FLAG", help="for fairseq-train, such as --lr 3e-4")


def run(args: argparse.Namespace) -> int:
    model, out = locate_model(args.model).resolve(), args.out.resolve()
    work = (args.work or Path(f"{out}.work")).resolve()
    _check_paths(model, out, work, [*args.train, *args.valid])
    if own := _SET_HERE.intersection(flag.partition("=")[0] for flag in args.train_flags):
        raise UsageError(f"{min(own)} is set by this command; it takes --epochs and --batch-size")
    if model.is_dir() and (system := read_manifest(model).system) in STATISTICAL:
        raise ModelError(f"{model}: {system} is statistical; retrain it with `fairseq-amr train`")
    check_replaceable(out)

    require_fairseq()
    from fairseq_amr.fine_tuning.run import FineTuning, Job
    from fairseq_amr.pipeline import Steps

    options = {
        name: getattr(args, name)
        for name in ("train", "valid", "epochs", "batch_size", "train_flags")
    }
    job = Job(model=model, out=out, fields=fields_of(args), **options)
    metric, before, after = FineTuning(job, Steps(work, (), report)).run()
    print(f"dev {metric}: {before} before, {after} after")
    if after < before:
        report(f"warning: on the dev pairs, the new model is worse than {args.model}")
    report(f"wrote {out}; the logs are in {work / 'logs'}")
    return 0


def _check_paths(model: Path, out: Path, work: Path, corpora: list[str]) -> None:
    if STANDARD_INPUT in corpora:
        raise UsageError("the corpora are read more than once, so none can be standard input (-)")
    if model.is_relative_to(out) or model.is_relative_to(work):
        raise UsageError("this run would replace --model; choose another --out or --work")
    if work.is_relative_to(out) or out.is_relative_to(work):
        raise UsageError("--out and --work must be apart, since a model folder holds nothing else")
    inputs = (model, *(Path(corpus).resolve() for corpus in corpora))
    if any(folder.is_relative_to(each) for folder in (out, work) for each in inputs):
        raise UsageError("--out and --work must be outside the folders that are read")
    if set(str(work)) & set(":,"):
        raise UsageError(
            f"fairseq splits paths at : and , so it cannot work in {work}; give --work"
        )
