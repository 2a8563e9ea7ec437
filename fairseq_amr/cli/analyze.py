"""Compare systems: by graph size, by missing concepts, and in a blind error study."""

import argparse
import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from fairseq_amr.cli._common import (
    UsageError,
    add_field_arguments,
    check_standard_input,
    fields_of,
    report,
    whole_number,
)
from fairseq_amr.cli.score import add_bootstrap
from fairseq_amr.corpus.files import STANDARD_INPUT, source_name, write_text
from fairseq_amr.errors import InputError
from fairseq_amr.evaluation.outputs import read_output
from fairseq_amr.evaluation.references import References, read_references

if TYPE_CHECKING:
    from fairseq_amr.evaluation.breakdown import Breakdown
    from fairseq_amr.evaluation.concept_faults import FaultListing
    from fairseq_amr.evaluation.study.tally import Tally

# The keys of `scores.METRICS`, whose import would slow every command's start.
_METRICS = ("bleu", "sacrebleu", "chrf++", "ter", "meteor", "coverage")
_PLOTS = (".png", ".svg", ".pdf")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    analyses = parser.add_subparsers(metavar="ANALYSIS", required=True)

    def analysis(
        name: str, action: Callable[[argparse.Namespace], None]
    ) -> argparse.ArgumentParser:
        about = action.__doc__
        own = analyses.add_parser(name, help=about, description=about, allow_abbrev=False)
        own.set_defaults(analysis=action, parser=own)
        return own

    scores, concepts = analysis("scores", _scores), analysis("concepts", _concepts)
    sheet, tally = analysis("sheet", _sheet), analysis("tally", _tally)
    for each in (scores, concepts, sheet):
        _add_inputs(each)

    add = scores.add_argument
    add("--metric", choices=_METRICS, default="bleu", help="default: %(default)s")
    add_bootstrap(scores, "tests against the first system")
    add("--plot", type=Path, metavar="FILE", help=f"also draw a figure: {', '.join(_PLOTS)}")

    add = sheet.add_argument
    add("--out", required=True, metavar="FILE", help="the CSV sheet, for the rater")
    add("--key", required=True, metavar="FILE", help="its key, to keep from the rater")
    add("--sample", type=whole_number(1), default=50, metavar="N", help="graphs (default: 50)")
    add("--seed", type=whole_number(0), default=1, metavar="N", help="default: %(default)s")

    tally.add_argument("sheet", metavar="SHEET", help="the filled-in sheet as CSV, or -")
    tally.add_argument("--key", required=True, metavar="FILE", help="the key made with the sheet")

    for each in (scores, concepts, tally):
        each.add_argument("--json", action="store_true", help="print one JSON object")


def _add_inputs(parser: argparse.ArgumentParser) -> None:
    add = partial(parser.add_argument, nargs="+", action="extend", required=True)
    about = "graphs with their sentences; each further file adds a reference"
    add("--ref", metavar="FILE", help=about)
    about = "one file a system, in any format that score reads"
    add("--hyp", type=_named_file, metavar="[NAME=]FILE", help=about)
    add_field_arguments(parser)


def run(args: argparse.Namespace) -> int:
    args.analysis(args)
    return 0


def _scores(args: argparse.Namespace) -> None:
    """Score by depth, edge count and re-entrancies."""
    if args.plot and args.plot.suffix.lower() not in _PLOTS:
        raise UsageError(f"--plot needs a name that ends in one of {', '.join(_PLOTS)}")
    systems, references = _read(args)
    from fairseq_amr.evaluation import plots
    from fairseq_amr.evaluation.breakdown import break_down

    figure = plots.new_figure() if args.plot else None  # fails before the slow part
    breakdown = break_down(systems, references, metric=args.metric, resamples=args.bootstrap)
    if args.plot:
        plots.draw(breakdown, figure)
        plots.save(figure, args.plot)
        report(f"wrote {args.plot}")
    _print(breakdown, args)


def _concepts(args: argparse.Namespace) -> None:
    """List the sentences with missing or repeated concepts."""
    from fairseq_amr.evaluation.concept_faults import find_faults

    _print(find_faults(*_read(args)), args)


def _sheet(args: argparse.Namespace) -> None:
    """Write a blind, shuffled rating sheet and its key."""
    from fairseq_amr.evaluation.study.key import draw_sample
    from fairseq_amr.evaluation.study.sheet import write_sheet

    out, key_path = Path(args.out), Path(args.key)
    if STANDARD_INPUT in (args.out, args.key) or out.resolve() == key_path.resolve():
        raise UsageError("--out and --key need a file each, so that the rater never sees the key")
    if out.suffix.lower() in (".xlsx", ".xls", ".ods", ".tsv"):
        raise UsageError(f"the sheet is CSV, so give --out a name like {out.with_suffix('.csv')}")
    systems, references = _read(args)
    for path in (out, key_path):
        if path.is_file() or path.is_dir():
            cause = "exists, and a sheet or key is never overwritten; remove it or use another name"
            raise InputError(cause, str(path))
    key = draw_sample(systems, graphs=args.sample, seed=args.seed)
    with write_text(out) as sheet, write_text(key_path) as stream:
        write_sheet(key, references, sheet)
        print(json.dumps(key.to_json(), ensure_ascii=False, indent=1), file=stream)
    if key.graphs < args.sample:
        report(f"warning: {references.source} has fewer than {args.sample} graphs; all are used")
    report(f"wrote {out}: {len(key.rows)} sentences for {key.graphs} graphs")
    report(f"wrote {key_path}: keep it from the rater")


def _tally(args: argparse.Namespace) -> None:
    """Count each system's errors in a filled-in sheet."""
    from fairseq_amr.evaluation.study.key import Key
    from fairseq_amr.evaluation.study.tally import Tally, read_ratings

    check_standard_input([args.sheet, args.key])
    key = Key.read(args.key)
    _print(Tally.of(read_ratings(args.sheet, key), key), args)


def _named_file(text: str) -> tuple[str, str]:
    name, equals, path = text.partition("=")
    if not equals or "/" in name or Path(text).exists():  # such as sweep/lr=0.1/test.txt
        name, path = source_name(text), text
    if not (name.strip() and path):
        raise argparse.ArgumentTypeError(f"expected FILE or NAME=FILE, not {text!r}")
    return name.encode(errors="replace").decode(), path  # a file's name need not be UTF-8


def _read(args: argparse.Namespace) -> tuple[dict[str, list[str]], References]:
    names, paths = zip(*args.hyp, strict=True)
    check_standard_input([*args.ref, *paths])
    for name in names:
        if names.count(name) > 1:
            raise UsageError(f"two systems are named {name!r}; tell them apart with NAME=FILE")
    references = read_references(args.ref, fields_of(args))
    references.require_entries()
    return {name: read_output(path, references) for name, path in args.hyp}, references


def _print(result: "Breakdown | FaultListing | Tally", args: argparse.Namespace) -> None:
    print(json.dumps(result.to_json(), ensure_ascii=False) if args.json else result)
