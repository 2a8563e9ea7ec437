"""Turn a checkpoint, or an ensemble of several, into a self-contained model folder."""

import argparse
from dataclasses import replace
from pathlib import Path

from fairseq_amr.cli._common import UsageError, report
from fairseq_amr.model_folder import locate_model


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("checkpoints", nargs="+", metavar="CHECKPOINT")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR")
    parser.add_argument("--half", action="store_true", help="store the weights in 16 bits")
    group = parser.add_argument_group(
        "the model's default search", argument_default=argparse.SUPPRESS
    )
    group.add_argument("--beam", type=int, metavar="N", help="default: 6")
    group.add_argument(
        "--lenpen", type=float, metavar="X", help="above the default of 1 favours length"
    )


def run(args: argparse.Namespace) -> int:
    from fairseq_amr.systems.neural.storage import export, read_members

    members = [member for name in args.checkpoints for member in read_members(locate_model(name))]
    given = {name: getattr(args, name) for name in ("beam", "lenpen") if name in args}
    try:
        search = replace(members[0].search, **given)
    except ValueError as error:
        raise UsageError(str(error)) from None
    export(members, search, args.out, half=args.half)
    report(f"wrote {args.out.resolve()}")
    return 0
