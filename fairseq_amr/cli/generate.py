"""Write one sentence for each graph, in input order."""

import argparse
import gc
import sys
from collections.abc import Iterator

from fairseq_amr.api import load
from fairseq_amr.cli._common import (
    BAD_INPUT,
    DEVICE_HELP,
    FILES_HELP,
    UsageError,
    check_standard_input,
    open_output,
    report,
    report_warnings,
    whole_number,
)
from fairseq_amr.cli._output import FORMATS, Broken
from fairseq_amr.corpus.entry import Entry, RawEntry
from fairseq_amr.corpus.files import STANDARD_INPUT
from fairseq_amr.corpus.reader import raw_entries
from fairseq_amr.errors import InputError
from fairseq_amr.faithful.system import Request
from fairseq_amr.limits import MAX_BEAM
from fairseq_amr.model import Notices


def add_arguments(parser: argparse.ArgumentParser) -> None:
    width = whole_number(1, MAX_BEAM)
    add = parser.add_argument
    add("files", nargs="*", default=[STANDARD_INPUT], metavar="FILE", help=FILES_HELP)
    add("--model", metavar="M", help="a model folder, a checkpoint, best, or default (the default)")
    add("--beam", type=width, metavar="N", help="default: the one stored with the model")
    add("--nbest", type=width, default=1, metavar="N", help="hypotheses a graph, in jsonl")
    add("--format", choices=FORMATS, default="text")
    add("-o", "--out", default="-", metavar="FILE", help="written whole or not at all")
    add("--keep-going", action="store_true", help="give a broken graph an empty line, then exit 1")
    add("--plain", action="store_true", help="the model's own search, in place of the faithful one")
    add("--strict", action="store_true", help="exit 1 if a sentence is not faithful")
    add("--device", help=DEVICE_HELP)
    add("--batch-size", type=whole_number(1), metavar="N", help="the most graphs to search at once")


def run(args: argparse.Namespace) -> int:
    check_standard_input(args.files)
    if args.nbest > 1 and args.format != "jsonl":
        raise UsageError("--nbest needs --format jsonl; the others hold one sentence a graph")
    entries = list(_read(args.files, args.keep_going))  # before the slow start of a model
    with open_output(args.out) as out:
        model = load(args.model, device=args.device)
        gc.freeze()  # or each full collection, and the exit, would walk all of torch
        request = Request(args.nbest, args.beam, args.batch_size, not args.plain)
        plans = []
        for place, (raw, entry) in enumerate(entries):
            if isinstance(entry, Entry):
                try:
                    plans.append(model._plan(entry, request))
                except InputError as error:
                    entries[place] = raw, _broken(raw, error, args.keep_going)
        results = iter(model._generate(plans, request, sys.stderr.isatty()))
        notices, unfaithful = Notices(), False
        for raw, entry in entries:
            hypotheses = next(results) if isinstance(entry, Entry) else []
            if isinstance(entry, Entry):
                best, where = hypotheses[0], f"{entry.source}:{entry.line}"
                notices.add(where, best, check=not args.strict)
                if args.strict and not best.report.faithful:
                    unfaithful = True
                    report(f"error: {where}: {best.report._complaint()}")
            if hypotheses or raw.holds_a_place:
                print(FORMATS[args.format](entry, hypotheses), file=out)
    for message in notices.messages():
        report(f"warning: {message}")
    return 0 if len(plans) == len(entries) and not unfaithful else BAD_INPUT


def _read(files: list[str], keep_going: bool) -> Iterator[tuple[RawEntry, Entry | Broken]]:
    for raw in raw_entries(files):
        try:
            entry = raw.parse()
        except InputError as error:
            yield raw, _broken(raw, error, keep_going)
        else:
            report_warnings(entry)
            yield raw, entry


def _broken(raw: RawEntry, error: InputError, keep_going: bool) -> Broken:
    if not keep_going:
        raise error
    report(f"error: {error}")
    return Broken(raw, error)
