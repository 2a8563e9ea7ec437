"""A recipe's command line. `run_recipe` calls it as: SCRIPT NAME=VALUE... -- ARGUMENTS."""

import argparse
import subprocess
import sys
from pathlib import Path

from fairseq_amr.errors import AmrError
from fairseq_amr.systems.table import STATISTICAL
from stages import examples
from stages.folder import WorkFolder
from stages.recipe import ROOT, Recipe
from stages.settings import Settings, read_settings, systems_in

_STAGES = "1 corpus, 2 prepare, 3 binarize, 4 train, 5 export, 6 generate and score"


def _parser(script: Path, settings: Settings) -> argparse.ArgumentParser:
    name, systems = script.resolve().parent.name, systems_in(settings.systems)
    epilog = "FLAGS go to fairseq-train after the recipe's own, such as --fp16 or --seed 2."
    if statistical := [each for each in systems if each in STATISTICAL]:
        epilog += " These have only stages 1, 4 and 6, and their FLAGS go to fairseq-amr train: "
        epilog += ", ".join(statistical)
    parser = argparse.ArgumentParser(
        prog=str(script),
        usage="%(prog)s [--system NAME] [--work DIR] [--stage N] [--stop-stage N] [-- FLAGS]",
        description=f"The stages: {_STAGES}.",
        epilog=epilog,
        allow_abbrev=False,  # `given` in settings.sh knows only whole names
    )
    add = parser.add_argument
    choices = f"one of {', '.join(systems)} (default: %(default)s)"
    add("--system", default=settings.default_system, metavar="NAME", help=choices)
    places = f"work/{name}, or work/{name}-SYSTEM for another system"
    add("--work", type=Path, metavar="DIR", help=f"where everything is written ({places})")
    add("--stage", type=int, default=1, metavar="N", help="the first stage to run")
    add("--stop-stage", type=int, default=6, metavar="N", help="the last")
    parser.set_defaults(silver=None)
    if settings.takes_silver:
        purpose = "also train on these pairs, as for the paper's (2M) rows"
        add("--silver", type=Path, metavar="FILE", help=purpose)
    return parser


def _split(words: list[str]) -> tuple[list[str], list[str]]:
    """Give the words before the first `--`, and those after it."""
    end = words.index("--") if "--" in words else len(words)
    return words[:end], words[end + 1 :]


def _default_work(script: Path, settings: Settings, system: str) -> Path:
    other = system if system != settings.default_system else ""
    parts = (script.resolve().parent.name, other, settings.work_suffix)
    return ROOT / "work" / "-".join(filter(None, parts))


def main(words: list[str]) -> None:
    script, (assignments, arguments) = Path(words[0]), _split(words[1:])
    settings, (own, flags) = read_settings(assignments), _split(arguments)
    parser = _parser(script, settings)
    args = parser.parse_args(own)
    if args.silver and not args.silver.is_file():
        parser.error("--silver needs a file of silver pairs")
    if args.system not in (systems := systems_in(settings.systems)):
        parser.error(f"unknown system {args.system}; choose from {', '.join(systems)}")
    if settings.wrong_call:
        parser.error(settings.wrong_call)
    folder = WorkFolder(args.work or _default_work(script, settings, args.system))
    try:
        folder.claim()
    except AmrError as error:
        parser.error(str(error))

    if settings.examples and not arguments:
        examples.show_built_in(settings.examples)
    wanted = range(args.stage, args.stop_stage + 1)
    Recipe(settings, args.system, flags, args.silver, folder).run(wanted)
    if settings.examples and 6 in wanted:
        examples.show_trained(folder.work)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except subprocess.CalledProcessError as error:  # the command has said why
        sys.exit(error.returncode)
    except (AmrError, OSError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
