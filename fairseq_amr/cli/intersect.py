"""Write the sentences that express both of two graphs, best first. It needs a lattice model."""

import argparse
from functools import partial

from fairseq_amr.api import load
from fairseq_amr.cli._common import (
    BAD_INPUT,
    FILES_HELP,
    UsageError,
    add_field_arguments,
    check_standard_input,
    fields_of,
    report,
    report_warnings,
    whole_number,
)
from fairseq_amr.corpus.files import STANDARD_INPUT
from fairseq_amr.corpus.reader import read_entries
from fairseq_amr.errors import InputError
from fairseq_amr.limits import MAX_BEAM

_MOST_CONCEPTS = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", default=[STANDARD_INPUT], metavar="FILE", help=FILES_HELP)
    add("--model", required=True, metavar="M", help="a folder from `fairseq-amr train lattice`")
    add("--nbest", type=whole_number(1, MAX_BEAM), default=1, metavar="N", help="sentences to give")
    add_field_arguments(parser)


def run(args: argparse.Namespace) -> int:
    from fairseq_amr.systems.statistical.lattice.generator import forest
    from fairseq_amr.systems.statistical.lattice.intersection import shared
    from fairseq_amr.systems.statistical.model import StatisticalSystem
    from fairseq_amr.systems.statistical.search.cube_pruning import search_forest
    from fairseq_amr.systems.statistical.tokens import finish
    from fairseq_amr.systems.statistical.tree import tree_of

    check_standard_input(args.files)
    entries = list(read_entries(*args.files, fields=fields_of(args)))
    if len(entries) != 2:
        raise InputError(f"intersect takes two graphs in all, but got {len(entries):,}")
    trees = [tree_of(entry.graph) for entry in entries]
    for entry, tree in zip(entries, trees, strict=True):
        report_warnings(entry)
        if len(tree.top_down()) - 1 > _MOST_CONCEPTS:
            cause = f"intersect takes graphs of up to {_MOST_CONCEPTS} concepts"
            raise InputError(cause, entry.source, entry.line)
    model = load(args.model)._system
    if not isinstance(model, StatisticalSystem) or model.system != "lattice":
        raise UsageError(f"{args.model} is not a lattice model")
    both = shared(*map(forest, trees))
    if not both.edges:
        report("no sentence of the grammar expresses both graphs")
        return BAD_INPUT
    for derivation in model.ranked(partial(search_forest, both), args.nbest, None):
        print(finish(derivation.words))
    return 0
