"""The `fairseq-amr` command. Each module is one subcommand, with `add_arguments` and `run`.

Subcommands import torch only once they run and need it.
"""

import argparse
import io
import os
import signal
import sys
from collections.abc import Sequence

from fairseq_amr import __version__
from fairseq_amr._startup import share_cores
from fairseq_amr.cli import (
    align,
    analyze,
    average,
    check,
    export,
    fine_tune,
    generate,
    intersect,
    parse,
    prepare,
    score,
    self_train,
    serve,
    train,
    user_dir,
    verify,
)
from fairseq_amr.cli._common import BAD_INPUT, UsageError, report
from fairseq_amr.cli._signals import Stopped, stoppable
from fairseq_amr.errors import AmrError

_COMMANDS = (
    generate,
    parse,
    verify,
    serve,
    check,
    score,
    analyze,
    fine_tune,
    prepare,
    align,
    train,
    self_train,
    intersect,
    export,
    average,
    user_dir,
)


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # whatever the locale says
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    share_cores()
    args = _parser().parse_args(argv)
    try:
        with stoppable():
            status = args.run(args)
            sys.stdout.flush()
        return status
    except UsageError as error:
        return args.parser.error(str(error))
    except BrokenPipeError:
        # Python flushes standard output again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except Stopped as stopped:
        return 128 + stopped.number
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except (AmrError, OSError) as error:
        report(f"error: {error}")
        return BAD_INPUT


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="fairseq-amr", description="English from AMR graphs.")
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for module in _COMMANDS:
        name = module.__name__.rpartition(".")[2].replace("_", "-")
        command = commands.add_parser(
            name, help=module.__doc__, description=module.__doc__, allow_abbrev=False
        )
        module.add_arguments(command)
        command.set_defaults(run=module.run, parser=command)
    return parser
