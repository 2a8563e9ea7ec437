"""Score sentences against references: BLEU, chrF++, TER and coverage of the graphs."""

import argparse
import json

from fairseq_amr.cli._common import check_standard_input, whole_number
from fairseq_amr.evaluation.outputs import read_output
from fairseq_amr.evaluation.references import read_references


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--ref",
        nargs="+",
        action="extend",
        required=True,
        metavar="FILE",
        help="graphs with their sentences, or plain lines; each file adds a reference",
    )
    parser.add_argument(
        "--hyp",
        required=True,
        metavar="FILE",
        help="one sentence a line, any format of generate, or the log of fairseq-generate",
    )
    parser.add_argument("--baseline", metavar="FILE", help="another system, for a paired test")
    parser.add_argument(
        "--bootstrap",
        type=whole_number(10, 100_000),
        default=1000,
        metavar="N",
        help="resamples for intervals and the test (default: %(default)s)",
    )
    parser.add_argument("--meteor", action="store_true", help="add NLTK's METEOR")
    parser.add_argument("--no-ter", action="store_true", help="skip TER, slow on long sentences")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(args: argparse.Namespace) -> int:
    from fairseq_amr.evaluation.scores import score

    check_standard_input([*args.ref, args.hyp, args.baseline])
    references = read_references(args.ref)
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
