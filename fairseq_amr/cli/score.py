"""Score sentences against references: BLEU, chrF++, TER and coverage of the graphs."""

import argparse
import json

from fairseq_amr.cli._common import (
    add_field_arguments,
    check_standard_input,
    fields_of,
    whole_number,
)
from fairseq_amr.evaluation.outputs import read_output
from fairseq_amr.evaluation.references import read_references


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    about = "graphs with their sentences, or plain lines; each file adds a reference"
    add("--ref", nargs="+", action="extend", required=True, metavar="FILE", help=about)
    about = "one sentence a line, any format of generate, or the log of fairseq-generate"
    add("--hyp", required=True, metavar="FILE", help=about)
    add("--baseline", metavar="FILE", help="another system, for a paired test")
    add_bootstrap(parser, "the test")
    add("--meteor", action="store_true", help="add NLTK's METEOR")
    add("--no-ter", action="store_true", help="skip TER, slow on long sentences")
    add("--json", action="store_true", help="print one JSON object")
    add_field_arguments(parser)


def add_bootstrap(parser: argparse.ArgumentParser, tests: str) -> None:
    about = f"resamples for intervals and {tests} (default: %(default)s)"
    count = whole_number(10, 100_000)
    parser.add_argument("--bootstrap", type=count, default=1000, metavar="N", help=about)


def run(args: argparse.Namespace) -> int:
    from fairseq_amr.evaluation.scores import score

    check_standard_input([*args.ref, args.hyp, args.baseline])
    references = read_references(args.ref, fields_of(args))
    scores = score(
        read_output(args.hyp, references),
        references,
        baseline=read_output(args.baseline, references) if args.baseline else None,
        ter=not args.no_ter,
        meteor=args.meteor,
        resamples=args.bootstrap,
    )
    print(json.dumps(scores.to_json()) if args.json else scores)
    return 0
