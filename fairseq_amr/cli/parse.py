"""Write an AMR graph for each sentence of English."""

import argparse
import json
from collections.abc import Iterator

from fairseq_amr import limits
from fairseq_amr.api import load_parser
from fairseq_amr.cli._common import (
    DEVICE_HELP,
    add_field_arguments,
    check_output,
    check_standard_input,
    fields_of,
    open_output,
    report,
    whole_number,
)
from fairseq_amr.corpus.entry import missing_sentence
from fairseq_amr.corpus.fields import Fields
from fairseq_amr.corpus.files import STANDARD_INPUT, read_lines, source_name
from fairseq_amr.corpus.reader import read_entries
from fairseq_amr.english.paragraphs import sentences_of
from fairseq_amr.errors import InputError
from fairseq_amr.evaluation.graph_match import smatch_of, smatch_package
from fairseq_amr.limits import MAX_BEAM
from fairseq_amr.systems.parser.parsing import StoredParser


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    about = "a sentence or a paragraph a line; or -"
    add("files", nargs="*", default=[STANDARD_INPUT], metavar="FILE", help=about)
    add(
        "--model", metavar="M", help="a model folder or a checkpoint (default: the built-in parser)"
    )
    about = "a graph for each sentence, and not for each line (default: unless --model is given)"
    add("--split", action=argparse.BooleanOptionalAction, help=about)
    add("--beam", type=whole_number(1, MAX_BEAM), metavar="N", help="for an --arch parser model")
    add("-o", "--out", default="-", metavar="FILE", help="written whole or not at all")
    add("--score", action="store_true", help="each FILE holds AMR: write its Smatch, as JSON")
    add("--device", help=DEVICE_HELP)
    add_field_arguments(parser)


def run(args: argparse.Namespace) -> int:
    check_standard_input(args.files)
    check_output(args)
    if args.score:
        smatch_package()  # before the slow start of a model
    parser = load_parser(args.model, beam=args.beam, device=args.device)
    with open_output(args.out) as out:
        if args.score:
            scores = {
                source_name(file): _score(parser, file, fields_of(args)) for file in args.files
            }
            print(json.dumps(scores, indent=2), file=out)
            return 0
        split = args.model is None if args.split is None else args.split
        for parsed in parser.parse(_sentences(args.files, split=split)):
            if parsed.reached_limit:
                report(f"warning: the graph of {parsed.sentence[:40]!r} reached the length limit")
            out.write(parsed.penman())
    return 0


def _sentences(files: list[str], *, split: bool) -> Iterator[str]:
    for file in files:
        for number, line in enumerate(read_lines(file), 1):
            if len(line) > (limit := limits.MAX_SENTENCE_CHARACTERS):
                cause = f"the sentence is over the limit of {limit:,} characters"
                raise InputError(cause, source_name(file), number)
            if line.strip():
                yield from sentences_of(line) if split else [line]


def _score(parser: StoredParser, file: str, fields: Fields) -> dict[str, float]:
    entries = list(read_entries(file, fields=fields))
    for entry in entries:
        if not entry.sentences:
            raise InputError(missing_sentence(entry, "to parse"), entry.source, entry.line)
    parses = parser.parse(entry.sentences[0] for entry in entries)
    found = smatch_of(zip((p.graph for p in parses), (e.graph for e in entries), strict=True))
    return {name: round(value, 3) for name, value in found._asdict().items()}
