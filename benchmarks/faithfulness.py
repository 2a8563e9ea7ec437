"""How much of a graph a model's sentences keep, what they add, and whether they keep its meaning.

The mean is over the open mix. propbank and scout, from $AMR_DATA, are in no model's training data.
"""

import argparse
import json
import os
import sys
import time
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path

from faithfulness_bench import corpora, measures, printing
from faithfulness_bench.contrast import suite

import fairseq_amr
from fairseq_amr import Hypothesis
from fairseq_amr.corpus.entry import Entry
from fairseq_amr.errors import InputError
from fairseq_amr.graph.writer import to_penman

ROOT = Path(__file__).parents[1]
GENERAL = ROOT / "recipes/general/corpus"
PARTS = ("mix", "unseen", "contrast", "general", *corpora.MIX, *corpora.UNSEEN)


def parse_arguments(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("model", metavar="MODEL", help="a model folder, a checkpoint or a built-in name")
    add("--plain", action="store_true", help="the plain search instead of the faithful one")
    add("--verify", action=argparse.BooleanOptionalAction, help="as for `generate`")
    add("--split", choices=("valid", "test"), default="valid")
    add(
        "--corpus",
        type=Path,
        default=ROOT / "work/open_amr/corpus",
        metavar="DIR",
        help="the open mix, with a folder for each split (default: the recipe's)",
    )
    add(
        "--only", nargs="+", choices=PARTS, default=PARTS[:3], metavar="PART", help=", ".join(PARTS)
    )
    add(
        "--limit", type=int, metavar="N", help="evenly spaced graphs of a corpus, or contrast pairs"
    )
    add("--beam", type=int, metavar="N", help="default: the model's")
    add("--out", type=Path, metavar="DIR", help="write the sentences there, for reading")
    add("--json", action="store_true", help="print every figure, for machines")
    args = parser.parse_args(arguments)
    if any(value is not None and value < 1 for value in (args.limit, args.beam)):
        parser.error("--limit and --beam must be at least 1")
    return args


def chosen_files(args: argparse.Namespace) -> dict[str, Path]:
    mix = {name: args.corpus / args.split / f"{name}.amr" for name in corpora.MIX}
    # QALD-9 has no dev set.
    files = {n: p for n, p in mix.items() if n in args.only or ("mix" in args.only and p.exists())}
    if "mix" in args.only and not files:
        raise InputError("has none of the open mix's files", str(args.corpus / args.split))
    if "general" in args.only:
        files["general"] = GENERAL / {"valid": "dev", "test": "test"}[args.split]
    for name, path in corpora.UNSEEN.items():
        if {name, "unseen"}.intersection(args.only):
            if "AMR_DATA" not in os.environ:
                raise InputError(f"{name} needs AMR_DATA; set it, or choose parts with --only")
            files[name] = Path(os.environ["AMR_DATA"], path)
    return files


class Run:
    def __init__(self, args: argparse.Namespace) -> None:
        self._args = args
        self._model = fairseq_amr.load(args.model, verify=args.verify)
        self._generate(["(s / sleep-01 :ARG0 (c / cat))"])  # late imports stay off the clock

    def corpus(self, name: str, entries: Sequence[Entry]) -> measures.Row:
        graphs = [entry.penman or to_penman(entry.graph) for entry in entries]
        start = time.process_time()
        outputs = self._generate(graphs)
        seconds = time.process_time() - start
        sentences = [output.sentence for output in outputs]
        self._write(f"{name}.txt", sentences)
        self._write(f"{name}.amr", printing.reading_lines(entries, outputs))
        return measures.measure(entries, outputs, seconds)

    def contrast(self) -> dict[str, dict[str, int]]:
        pairs = corpora.evenly(suite.pairs(), self._args.limit)
        outputs = self._generate(suite.graphs_of(pairs))
        outcomes = suite.outcomes(pairs, [output.sentence for output in outputs])
        self._write("contrast.amr", ("\n".join(each.lines()) + "\n" for each in outcomes))
        return suite.tally(outcomes)

    def _generate(self, graphs: Sequence[str]) -> list[Hypothesis]:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about the corpora's graphs, not the model
            found = self._model.generate_scored(
                graphs,
                beam=self._args.beam,
                faithful=not self._args.plain,
                progress=sys.stderr.isatty(),
                workers=1,  # or the clock would miss their time
            )
        return [best for best, *_ in found]

    def _write(self, name: str, lines: Iterable[str]) -> None:
        if self._args.out:
            self._args.out.mkdir(parents=True, exist_ok=True)
            (self._args.out / name).write_text("\n".join(lines) + "\n", encoding="utf-8")


def main(arguments: Sequence[str] | None = None) -> None:
    args = parse_arguments(arguments)
    chosen = {}
    for name, path in chosen_files(args).items():
        entries, skipped = corpora.sound_entries(path)
        if not entries:
            raise InputError("has no sound graph with a sentence", str(path))
        if skipped:
            print(f"{name}: skipped {skipped} broken entries", file=sys.stderr)
        chosen[name] = corpora.evenly(entries, args.limit)
    run = Run(args)
    rows = {name: run.corpus(name, chosen[name]) for name in chosen if name in corpora.MIX}
    if len(rows) > 1:
        rows["mean"] = measures.mean(list(rows.values()))
    rows |= {name: run.corpus(name, chosen[name]) for name in chosen if name not in corpora.MIX}
    contrast = run.contrast() if "contrast" in args.only else {}
    if args.json:
        setting = {key: getattr(args, key) for key in ("model", "plain", "split", "limit", "beam")}
        print(json.dumps({**setting, "corpora": rows, "contrast": contrast}, indent=2))
    else:
        tables = [printing.corpus_table(rows)] if rows else []
        tables += [printing.contrast_table(contrast)] if contrast else []
        print(*tables, sep="\n\n")


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        sys.exit(str(error))
