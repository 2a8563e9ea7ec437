"""Average the weights of checkpoints from one training run."""

import argparse
from pathlib import Path

from fairseq_amr.cli._common import report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("checkpoints", nargs="+", type=Path, metavar="CHECKPOINT")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE")


def run(args: argparse.Namespace) -> int:
    from fairseq_amr.systems.neural.averaging import average_checkpoints

    average_checkpoints(args.checkpoints, args.out)
    report(f"wrote {args.out}")
    return 0
