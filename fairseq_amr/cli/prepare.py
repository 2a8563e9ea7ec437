"""Write corpora as the line-parallel .graph and .text files that fairseq-preprocess reads."""

import argparse
import os
from dataclasses import fields
from pathlib import Path

from fairseq_amr.cli._common import (
    FILES_HELP,
    UsageError,
    add_field_arguments,
    check_standard_input,
    fields_of,
    report,
    whole_number,
)
from fairseq_amr.corpus.prepare import prepare
from fairseq_amr.model_folder import locate_model
from fairseq_amr.tokens.settings import Settings

_SPLITS = ("train", "valid", "test")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    for split in _SPLITS:
        parser.add_argument(
            f"--{split}", nargs="+", action="extend", metavar="FILE", help=FILES_HELP
        )
    add_field_arguments(parser)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR")
    parser.add_argument(
        "--workers",
        type=whole_number(1),
        default=min(os.cpu_count() or 1, 8),
        metavar="N",
        help="processes that parse and tokenise (default: %(default)s)",
    )
    parser.add_argument(
        "--skip-broken", action="store_true", help="report broken training entries and go on"
    )
    parser.add_argument(
        "--align",
        choices=("auto", "corpus"),
        help="also write .align files: from an aligner trained on --train, or from the corpus's "
        "own ISI or JAMR alignments",
    )
    parser.add_argument(
        "--hints",
        action="store_true",
        help="give each training graph the :tense and :refer-number that its sentence shows",
    )
    group = parser.add_argument_group("settings", argument_default=argparse.SUPPRESS)
    group.add_argument(
        "--lowercase", action="store_true", help="lower-cased, tokenised text, as in the paper"
    )
    group.add_argument(
        "--sentencepiece",
        type=whole_number(300),
        metavar="SIZE",
        help="a vocabulary of at most SIZE pieces in place of whole words",
    )
    group.add_argument(
        "--min-count",
        type=whole_number(1),
        metavar="N",
        help=f"words in fewer training pairs are only copied (default: {Settings.min_count})",
    )
    group.add_argument(
        "--as-written",
        action="store_false",
        dest="canonical",
        help="keep the annotators' order of branches and their reifications, as the papers do",
    )
    group.add_argument("--keep-senses", action="store_true", help="want-01 in place of want")
    group.add_argument(
        "--normalize-inverses", action="store_true", help="turn :ARG0-of edges into :ARG0 edges"
    )
    group.add_argument(
        "--anonymize",
        action="store_true",
        help="models see placeholders for names, dates and quantities, as seq2seq_anon needs",
    )
    group.add_argument(
        "--inflect", action="store_true", help="models copy a label, and then choose its form"
    )
    group.add_argument(
        "--like",
        metavar="M",
        help="the settings of a model, built in or not, or of a prepared corpus",
    )


def run(args: argparse.Namespace) -> int:
    splits = {split: getattr(args, split) for split in _SPLITS if getattr(args, split)}
    if not splits:
        raise UsageError("give at least one of --train, --valid and --test")
    if args.align == "auto" and not args.train:
        raise UsageError("--align auto needs --train, which the aligner learns from")
    check_standard_input(path for paths in splits.values() for path in paths)
    given = {each.name: getattr(args, each.name) for each in fields(Settings) if each.name in args}
    if "like" in args and given:
        raise UsageError("--like cannot be combined with other settings")
    given = {"canonical": True} | given
    settings = _settings_of(args.like) if "like" in args else Settings(**given)
    if args.align and settings.anonymize:
        raise UsageError("--align cannot be combined with anonymisation, which removes nodes")
    if settings.inflect and (args.align or settings.anonymize or settings.keep_senses):
        raise UsageError("--inflect cannot be combined with --align, --anonymize or --keep-senses")
    if args.hints and (args.align or not settings.canonical):
        raise UsageError("--hints cannot be combined with --align or --as-written")
    counts = prepare(
        splits,
        args.out,
        settings,
        workers=args.workers,
        skip_broken=args.skip_broken,
        align=args.align,
        hints=args.hints,
        fields=fields_of(args),
        report=lambda message: report(f"warning: {message}"),
    )
    for split, count in counts.items():
        report(f"{args.out / split}: {count:,} pairs")
    return 0


def _settings_of(name: str) -> Settings:
    if (path := locate_model(name)).is_dir():
        return Settings.read(path)
    from fairseq_amr.systems.neural.storage import read_model

    return read_model(path).dictionary.settings
