"""Train a generator on gold pairs and on silver ones, which are parsed from text or ready-made."""

import argparse
import shlex
from dataclasses import fields
from functools import partial
from pathlib import Path

from fairseq_amr.cli._common import UsageError, add_field_arguments, fields_of, report, whole_number
from fairseq_amr.corpus.files import STANDARD_INPUT
from fairseq_amr.model_folder import locate_parser
from fairseq_amr.registration import require_fairseq
from fairseq_amr.streaming.hardware import cores

_STOPS = ("parser", "silver", "text", "bin", "model")
_MOST_WORKERS = 8  # each holds a parser, of up to 2 GB


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Give FLAGS as one string after an equals sign: --prepare-flags='--lowercase'."
    add = parser.add_argument
    files = partial(add, nargs="+", action="extend", default=[], metavar="FILE")
    flags = partial(add, type=shlex.split, default=[], metavar="FLAGS")
    count = partial(add, type=whole_number(1), metavar="N")

    add("--work", type=Path, required=True, metavar="DIR", help="the same command resumes there")
    files("--train", required=True, help="gold pairs")
    files("--valid", required=True, help="gold pairs; their sentences never become silver")
    files("--test", help="likewise")
    files("--text", help="English to parse: a sentence a line, or hard-wrapped books")
    files("--silver", help="ready-made silver pairs, in PENMAN or Song et al.'s JSON")
    count("--max-words", default=30, help="in a sentence of --text (default: %(default)s)")
    keep = partial(parser.add_mutually_exclusive_group().add_argument, action="store_const")
    keep("--keep-all", dest="keep", const="all", help="even pairs whose sides differ in content")
    keep("--keep-verified", dest="keep", const="verified", help="all that pass the check of words")
    parser.set_defaults(keep="strict")
    count("--pairs", help="the most sentences to parse, and silver pairs to use, for the generator")
    count("--samples", nargs="*", default=[200_000], help="sentences for each round of the parser")
    start = partial(parser.add_mutually_exclusive_group().add_argument, dest="parser_model")
    start("--parser", type=Path, metavar="M", help="a parser to start from")
    start("--built-in-parser", action="store_const", const=locate_parser(None), help="likewise")
    files("--parser-train", help="the parser's gold pairs (default: --train)")
    flags("--parser-flags", help="for each fairseq-train of the parser")
    flags("--prepare-flags", help="the generator's settings, for `fairseq-amr prepare`")
    flags("--vocabulary-flags", help="for the fairseq-preprocess that builds its dictionary")
    flags("--finetune-flags", help="end on gold alone, with these added to the generator's flags")
    flags("--launcher", help="goes before each fairseq-train, such as torchrun --no-python")
    count("--shard-size", default=2_000_000, help="silver pairs an epoch (default: %(default)s)")
    count("--mix-gold", default=0, help="copies of gold in each shard, in place of gold epochs")
    count("--workers", help="processes that parse and filter (default: the cores, at most 8)")
    add("--stop-after", choices=_STOPS, default="model", help="the last folder to make")
    add_field_arguments(parser)
    add("train_flags", nargs="*", metavar="-- FLAG", help="the generator's, for fairseq-train")


def run(args: argparse.Namespace) -> int:
    if not args.text and not args.silver:
        raise UsageError("give --text to parse, or ready-made pairs with --silver")
    if not args.text and (args.stop_after == "parser" or args.parser_model):
        raise UsageError("a parser needs --text")
    if args.stop_after == "model" and not args.train_flags:
        raise UsageError("give the generator's fairseq-train flags after --, such as --arch")
    inputs = (args.train, args.valid, args.test, args.text, args.silver, args.parser_train)
    if any(STANDARD_INPUT in paths for paths in inputs):
        raise UsageError("the inputs are read more than once, so none can be standard input (-)")
    if ":" in str(work := args.work.resolve()):
        raise UsageError("fairseq reads a colon in --work as the end of a folder's name")

    require_fairseq()
    from fairseq_amr.pipeline import Steps
    from fairseq_amr.self_training.paired import PairedTraining, Plan

    args.fields = fields_of(args)
    args.workers = args.workers or min(cores(), _MOST_WORKERS)
    plan = Plan(**{each.name: getattr(args, each.name) for each in fields(Plan)})
    training = PairedTraining(plan, Steps(work, args.launcher, report))
    print(getattr(training, args.stop_after))
    return 0
