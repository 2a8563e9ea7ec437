"""What the subcommands share."""

import argparse
import sys
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import IO

from fairseq_amr.corpus.entry import Entry
from fairseq_amr.corpus.fields import Fields
from fairseq_amr.corpus.files import STANDARD_INPUT, write_text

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


def check_standard_input(paths: Iterable[str | None]) -> None:
    if list(paths).count(STANDARD_INPUT) > 1:
        raise UsageError("standard input (-) can be read only once")
