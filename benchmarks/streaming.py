"""The time and peak memory of `fairseq-amr generate -o` against the number of graphs.

The corpus's graphs are repeated, each time with a name that is new, so that a cache which grew
with the words it met would show. Further flags, such as --model or --workers, go to `generate`.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from itertools import cycle, islice, product
from pathlib import Path
from string import ascii_lowercase
from typing import NamedTuple

from fairseq_amr.corpus.files import count_lines
from fairseq_amr.corpus.reader import read_entries
from fairseq_amr.graph.writer import to_penman


class Cost(NamedTuple):
    wall: float  # seconds
    processor: float  # seconds, of all processes
    memory: float  # the peak of the largest process, in megabytes


def endless(corpus: Sequence[str]) -> Iterator[str]:
    """Repeat the graphs of a corpus, and give each a companion whose name has not come before."""
    graphs = cycle(to_penman(entry.graph) for entry in read_entries(*corpus))
    for graph, letters in zip(graphs, product(ascii_lowercase, repeat=6), strict=False):
        name = "".join(reversed(letters)).title()
        yield f'{graph[:-1]} :accompanier (zz1 / person :name (zz2 / name :op1 "{name}")))\n\n'


def measure(corpus: Sequence[str], size: int, flags: Sequence[str]) -> Cost:
    """Run the command on so many graphs, from its start to its end."""
    with tempfile.TemporaryDirectory() as folder:
        source, out, log = (Path(folder, name) for name in ("graphs.amr", "out.txt", "log"))
        with source.open("w", encoding="utf-8") as file:
            file.writelines(islice(endless(corpus), size))
        command = [sys.executable, "-m", "fairseq_amr", "generate", str(source), "-o", str(out)]
        command += flags
        start = time.perf_counter()
        with log.open("w") as errors, subprocess.Popen(command, stderr=errors) as process:
            _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        if status or count_lines(out) < size:
            sys.exit(f"generate failed:\n{log.read_text(encoding='utf-8')}")
    unit = 1 if sys.platform == "darwin" else 1024
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit / 1e6)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("corpus", nargs="+", help="files of graphs")
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000, 1_000_000])
    args, flags = parser.parse_known_args()
    print("| graphs | wall s | processor s | processor ms a further graph | peak MB |")
    print("|---|---|---|---|---|")
    earlier: tuple[int, float] | None = None
    for size in sorted(set(args.sizes)):
        wall, processor, memory = measure(args.corpus, size, flags)
        # The difference leaves out the start of the process.
        each = f"{1000 * (processor - earlier[1]) / (size - earlier[0]):.1f}" if earlier else ""
        print(f"| {size:,} | {wall:.1f} | {processor:.1f} | {each} | {memory:.0f} |", flush=True)
        earlier = size, processor


if __name__ == "__main__":
    main()
