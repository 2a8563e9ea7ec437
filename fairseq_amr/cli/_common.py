"""What the subcommands share."""

import argparse
import os
import sys
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import IO

from fairseq_amr.corpus.entry import Entry
from fairseq_amr.corpus.fields import Fields
from fairseq_amr.corpus.files import STANDARD_INPUT, write_text
from fairseq_amr.corpus.reader import files_of

BAD_INPUT = 1
FILES_HELP = "PENMAN, UMR, CSV, TSV, Parquet, JSON or MRP files; folders of them; or -"
VERIFY_HELP = "also check who does what to whom, with the built-in parser (default: with best)"
DEVICE_HELP = "cpu, cuda, cuda:1, ... (default: a GPU if there is one)"


class UsageError(Exception):
    """The arguments do not go together."""


def report(message: str) -> None:
    print(message, file=sys.stderr)


def report_warnings(entry: Entry) -> None:
    for warning in entry.warnings:
        report(f"warning: {warning}")


def open_output(name: str) -> AbstractContextManager[IO[str]]:
    """Standard output for `-`, or else a file that is written whole or not at all."""
    return nullcontext(sys.stdout) if name == "-" else write_text(Path(name))


def whole_number(least: int, most: int | None = None) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.isdecimal() or int(text) < least or (most and int(text) > most):
            bounds = f"from {least} to {most}" if most else f"of at least {least}"
            raise argparse.ArgumentTypeError(f"expected a whole number {bounds}, not {text!r}")
        return int(text)

    return parse


def add_field_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the flags that `fields_of` reads."""
    for kind, usual in (("graph", "amr, graph, ..."), ("sentence", "sentence, text, ...")):
        about = f"the table column or JSON field with the {kind} (default: {usual})"
        parser.add_argument(f"--{kind}-field", metavar="NAME", help=about)


def fields_of(args: argparse.Namespace) -> Fields:
    return Fields(graph=args.graph_field, sentence=args.sentence_field)


def check_output(args: argparse.Namespace) -> None:
    """No format keeps all of its input, so none may take that file's place."""
    out = Path(args.out)
    if args.out == "-" or not out.is_file():
        return
    for file in (each for name in args.files for each in files_of(name)):
        source = sys.stdin.fileno() if file == STANDARD_INPUT else file
        if os.path.exists(source) and os.path.samestat(os.stat(source), out.stat()):  # noqa: PTH110, PTH116
            raise UsageError(f"-o {args.out} would overwrite the input; name another file")


def check_standard_input(paths: Iterable[str | None]) -> None:
    if list(paths).count(STANDARD_INPUT) > 1:
        raise UsageError("standard input (-) can be read only once")
