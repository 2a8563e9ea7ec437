"""Link concepts to words, and print the corpus with ISI or JAMR alignments."""

import argparse
import json
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Literal

from fairseq_amr.alignment.links import Agreement, Link, format_links
from fairseq_amr.alignment.notation import as_isi, as_jamr, as_said
from fairseq_amr.cli._common import (
    FILES_HELP,
    UsageError,
    add_field_arguments,
    check_standard_input,
    fields_of,
    report_warnings,
    whole_number,
)
from fairseq_amr.corpus.alignments import AlignedEntry, Notation
from fairseq_amr.corpus.entry import missing_sentence
from fairseq_amr.corpus.fields import Fields
from fairseq_amr.corpus.reader import read_entries
from fairseq_amr.errors import InputError

_CONVENTIONS = {"isi": as_isi, "jamr": as_jamr}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help=FILES_HELP)
    about = "i-j is one line of node-word pairs a graph (default: isi)"
    add("--format", choices=("isi", "jamr", "i-j"), help=about)
    about = "further pairs to learn from, beside the files that are aligned"
    add("--train", nargs="+", action="extend", default=[], metavar="FILE", help=about)
    about = "draws the training sample from a very large corpus (default: %(default)s)"
    add("--seed", type=whole_number(0), default=1, metavar="N", help=about)
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument(
        "--convert", action="store_true", help="print the files' own alignments in --format"
    )
    mode.add_argument(
        "--agreement",
        action="store_true",
        help="print only precision, recall and F1 against the files' own alignments, with the "
        "conventions of --format (default: those of the files)",
    )
    add("--json", action="store_true", help="print the agreement as JSON")
    add_field_arguments(parser)


def run(args: argparse.Namespace) -> int:
    check_standard_input([*args.files, *args.train])
    if args.convert and args.train:
        raise UsageError("--convert trains nothing, so it takes no --train")
    if args.json and not args.agreement:
        raise UsageError("--json goes with --agreement")
    entries = list(_read(args.files, fields_of(args)))
    own = [entry.own_links() for entry in entries] if args.convert or args.agreement else []
    style: Notation | Literal["i-j"] = args.format or "isi"
    if args.agreement and not args.format:
        style = next(filter(None, (entry.notation for entry in entries)), style)
    if not args.convert:
        found = _align(entries, _read(args.train, fields_of(args)), args.seed, style)
    elif style == "i-j":
        found = [
            as_said(e.entry.graph, e.words, each) for e, each in zip(entries, own, strict=True)
        ]
    else:
        found = own
    if args.agreement:
        total = sum(map(Agreement.of, found, own), Agreement())
        print(json.dumps({**total.to_dict(), "conventions": style}) if args.json else total)
        return 0
    for entry, links in zip(entries, found, strict=True):
        print(format_links(links) if style == "i-j" else entry.text(links, style) + "\n")
    return 0


def _read(paths: Sequence[str], fields: Fields) -> Iterator[AlignedEntry]:
    for entry in read_entries(*paths, fields=fields):
        if not entry.sentences:
            raise InputError(missing_sentence(entry, "to align"), entry.source, entry.line)
        report_warnings(entry)
        yield AlignedEntry(entry)


def _align(
    entries: list[AlignedEntry], others: Iterator[AlignedEntry], seed: int, style: str
) -> list[list[Link]]:
    from fairseq_amr.alignment.aligner import Aligner  # NumPy would slow every command's start

    pairs = [(each.entry.graph, each.words) for each in entries]
    aligner = Aligner(chain(pairs, ((e.entry.graph, e.words) for e in others)), seed=seed)
    found = list(aligner.align_all(pairs))
    if adapt := _CONVENTIONS.get(style):
        return [adapt(*pair, links) for pair, links in zip(pairs, found, strict=True)]
    return found
