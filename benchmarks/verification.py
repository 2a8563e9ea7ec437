"""How many right pairs `fairseq-amr verify` passes, and how many corrupted ones it catches.

A corrupted pair keeps its sentence and gets a changed graph. It counts as caught only if the right
pair passed, so a check that fails everything catches nothing.
"""

import argparse
import random
from collections.abc import Sequence
from pathlib import Path

from verification_bench.corruptions import CORRUPTIONS, corrupted

from fairseq_amr.api import load_parser
from fairseq_amr.corpus.reader import read_entries
from fairseq_amr.graph.canonical import canonical
from fairseq_amr.graph.graph import Graph
from fairseq_amr.grounding.report import Report
from fairseq_amr.verification.relations import RelationCheck
from fairseq_amr.verification.reports import reports_on

RIGHT = "right"
_CHECKS = {
    "words": lambda report: not (report.unsaid or report.added),
    "relations": lambda report: not report.doubted,
    "both": lambda report: report.faithful,
}

Cases = dict[tuple[int, str], tuple[Graph, str]]  # by the pair's number and the kind of change


def cases_of(files: Sequence[Path], seed: int) -> Cases:
    chance = random.Random(seed)
    cases: Cases = {}
    for number, entry in enumerate(read_entries(*files)):
        graph = canonical(entry.graph).graph
        variants = {RIGHT: graph, **{kind: corrupted(graph, kind, chance) for kind in CORRUPTIONS}}
        cases |= {(number, kind): (g, entry.sentences[0]) for kind, g in variants.items() if g}
    return cases


def table(reports: dict[tuple[int, str], Report]) -> str:
    lines = [f"| pairs | number | {' | '.join(_CHECKS)} |", "|---" * (len(_CHECKS) + 2) + "|"]
    for kind in (RIGHT, *CORRUPTIONS):
        numbers, cells = [number for number, own in reports if own == kind], []
        for passes in _CHECKS.values():
            good = [passes(reports[number, RIGHT]) for number in numbers]
            if kind != RIGHT:
                good = [not passes(reports[n, kind]) for n in numbers if passes(reports[n, RIGHT])]
            cells.append(f"{sum(good) / len(good):.0%}" if good else "")
        title = "right: passed" if kind == RIGHT else f"{kind}: caught"
        lines.append(f"| {title} | {len(numbers):,} | {' | '.join(cells)} |")
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+", help="AMR with sentences; they are pooled")
    parser.add_argument("--parser", help="in place of the built-in one")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    cases = cases_of(args.files, args.seed)
    graphs, sentences = zip(*cases.values(), strict=True)
    reports = reports_on(graphs, sentences, RelationCheck(load_parser(args.parser)))
    print(table(dict(zip(cases, reports, strict=True))))


if __name__ == "__main__":
    main()
