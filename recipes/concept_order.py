"""What the oracle's order of concepts asks of a cache, and how well a model predicts that order.

WORK is the folder of a `--system cache_transition` recipe. Both reports are JSON.
"""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, combinations
from pathlib import Path
from statistics import mean
from typing import Any

from fairseq_amr.corpus.files import read_lines
from fairseq_amr.corpus.reader import read_entries
from fairseq_amr.graph.graph import Graph
from fairseq_amr.graph.line import decode_line
from fairseq_amr.graph.normalize import normalize_numbered
from fairseq_amr.systems.cache_transition.oracle import least_cache_size
from fairseq_amr.systems.cache_transition.phrases import cut
from fairseq_amr.systems.cache_transition.transitions import neighbours_in


def oracle_orders(work: Path, split: str) -> Iterator[tuple[Graph, list[int], list[int]]]:
    """Each graph, with all of its concepts in order, and with only those that are aligned."""
    files = (read_lines(work / "text" / f"{split}.{kind}") for kind in ("graph", "text", "align"))
    for line, text, links in zip(*files, strict=True):
        graph = decode_line(line.split())
        pairs = [(int(i), int(j)) for i, j in (link.split("-") for link in links.split())]
        order = [phrase.node for phrase in cut(graph, pairs, len(text.split()))]
        aligned = {node for node, _ in pairs}
        yield graph, order, [node for node in order if node in aligned]


def cache_sizes(work: Path) -> dict[int, float]:
    """For each size, the share of training graphs whose every edge the oracle builds with it."""
    least = Counter(
        least_cache_size(neighbours_in(graph), order)
        for graph, order, _ in oracle_orders(work, "train")
    )
    covered = accumulate(least[size] for size in range(1, max(least) + 1))
    return {size: count / least.total() for size, count in enumerate(covered, 1)}


def agreement(orders: Sequence[Sequence[int]], references: Sequence[Sequence[int]]) -> Any:
    """Means over the graphs whose reference has two concepts or more. Only its concepts count."""
    shares = []
    for order, reference in zip(orders, references, strict=True):
        if len(reference) > 1:
            places = [order.index(node) for node in reference]
            shares.append(mean(one < other for one, other in combinations(places, 2)))
    return {"pairs": mean(shares), "whole": mean(share == 1 for share in shares)}


def accuracy(work: Path, split: str, generated: Path) -> dict[str, Any]:
    """The model's order and the depth-first one, against the oracle's."""
    corpora = sorted((work / "corpus" / split).iterdir())
    entries = [entry for corpus in corpora for entry in read_entries(corpus)]
    predicted = []
    for entry, line in zip(entries, read_lines(generated), strict=True):
        _, numbers = normalize_numbered(entry.graph)
        predicted.append([numbers[each["node"]] for each in json.loads(line)["phrases"]])
    references = [aligned for _, _, aligned in oracle_orders(work, split)]
    return {
        "predicted": agreement(predicted, references),
        "depth_first": agreement([sorted(order) for order in predicted], references),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument(
        "--generated",
        type=Path,
        metavar="JSONL",
        help="`generate --format jsonl` for WORK/corpus/SPLIT; without it, report cache sizes",
    )
    parser.add_argument("--split", default="test")
    args = parser.parse_args()
    if args.generated:
        json.dump(accuracy(args.work, args.split, args.generated), sys.stdout, indent=2)
    else:
        json.dump(cache_sizes(args.work), sys.stdout, indent=2)
    print()


if __name__ == "__main__":
    main()
