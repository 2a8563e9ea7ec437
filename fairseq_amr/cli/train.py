"""Train a statistical or grammar-based generator. The neural ones train with fairseq-train."""

import argparse
from dataclasses import fields
from pathlib import Path

from fairseq_amr.cli._common import (
    FILES_HELP,
    UsageError,
    add_field_arguments,
    check_standard_input,
    fields_of,
    report,
    report_warnings,
    whole_number,
)
from fairseq_amr.corpus.entry import Entry
from fairseq_amr.corpus.fields import Fields
from fairseq_amr.corpus.files import read_lines, source_name
from fairseq_amr.corpus.reader import read_entries
from fairseq_amr.limits import MAX_BEAM
from fairseq_amr.model_folder import check_replaceable
from fairseq_amr.systems.statistical.options import LINEARIZERS, RULE_KINDS, Options
from fairseq_amr.systems.table import STATISTICAL

_ONLY_FOR = {"linearizer": "phrase_based", "rules": "tree_to_string"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("system", choices=STATISTICAL, metavar="SYSTEM", help=", ".join(STATISTICAL))
    for name, purpose in (
        ("train", f"graphs with sentences: {FILES_HELP}"),
        ("valid", "the same, to tune the weights on; each file counts alike"),
        ("text", "plain text files to add to the language model"),
    ):
        add(f"--{name}", nargs="+", action="extend", default=[], metavar="FILE", help=purpose)
    add("--lm", metavar="FILE", help="use this ARPA model in place of estimating one")
    add("--out", type=Path, required=True, metavar="DIR", help="the model folder")
    for name, bounds, purpose in (
        ("order", (1, 9), "of the language model"),
        ("beam", (1, MAX_BEAM), "for tuning, and stored with the model"),
        ("rounds", (0, 100), "of tuning"),
        ("tuning_pairs", (1, None), "the most that tuning takes from each --valid file"),
    ):
        purpose += f" (default: {getattr(Options, name)})"
        add(f"--{name.replace('_', '-')}", type=whole_number(*bounds), metavar="N", help=purpose)
    add(
        "--linearizer",
        choices=LINEARIZERS,
        help=f"for phrase_based (default: {Options.linearizer})",
    )
    add(
        "--as-written",
        action="store_false",
        dest="canonical",
        help="keep the annotators' order of branches and their reifications, as the papers do",
    )
    add("--rules", nargs="*", choices=RULE_KINDS, help="for tree_to_string (default: all)")
    add_field_arguments(parser)


def run(args: argparse.Namespace) -> int:
    _check_call(args)
    check_replaceable(args.out)

    from fairseq_amr.systems.statistical.lm.arpa import read_arpa
    from fairseq_amr.systems.statistical.plain_text import read_sentences
    from fairseq_amr.systems.statistical.training import Data, train

    given = {field.name: getattr(args, field.name) for field in fields(Options)}
    options = Options(**{name: value for name, value in given.items() if value is not None})
    data = Data(
        train=_read(args.train, fields_of(args)),
        valid=_read(args.valid, fields_of(args)),
        text=[sentence for path in args.text for sentence in read_sentences(path)],
        lm=read_arpa(read_lines(args.lm), source_name(args.lm)) if args.lm else None,
    )
    train(args.system, data, options, args.out, report)
    return 0


def _check_call(args: argparse.Namespace) -> None:
    check_standard_input([*args.train, *args.valid, *args.text, args.lm])
    if args.system != "lattice" and not args.train:
        raise UsageError(f"{args.system} needs --train; only lattice does without graphs")
    if not (args.train or args.text or args.lm):
        raise UsageError("lattice needs --text, --train or --lm for its language model")
    if args.lm and (args.text or args.order):
        raise UsageError("--lm is used as it is, so --text and --order do not go with it")
    for name, system in _ONLY_FOR.items():
        if getattr(args, name) is not None and args.system != system:
            raise UsageError(f"--{name} is only for {system}")


def _read(paths: list[str], names: Fields) -> list[Entry]:
    entries = list(read_entries(*paths, fields=names))
    for entry in entries:
        report_warnings(entry)
    return entries
