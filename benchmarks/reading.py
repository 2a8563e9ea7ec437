"""How the time and memory of reading grow with the size of a corpus and of a graph."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
import timeit
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from fairseq_amr.corpus.penman_entries import single_entry
from fairseq_amr.corpus.reader import read_entries


def measure_prepare(corpus: Path, pairs: int, workers: int) -> str:
    entries = (f"# ::snt {e.sentences[0]}\n{e.penman}\n\n" for e in read_entries(corpus))
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "corpus.amr")
        with path.open("w", encoding="utf-8") as out:
            out.writelines(islice(cycle(entries), pairs))
        command = [sys.executable, "-m", "fairseq_amr", "prepare", "--train", str(path)]
        command += ["--out", scratch, "--workers", str(workers)]
        start = time.perf_counter()
        process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    if status:
        sys.exit("prepare failed")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return f"prepare {pairs:>9,} pairs  {seconds:6.1f} s  largest process {megabytes:4.0f} MB"


def measure_reading(nodes: int) -> str:
    text = "(r / root" + "".join(f"\n :op{i} (n{i} / leaf :mod r)" for i in range(1, nodes)) + ")"
    seconds = min(timeit.repeat(partial(_read, text), number=1, repeat=5))
    return f"read    {nodes:>9,} nodes  {1e6 * seconds / nodes:6.1f} µs a node"


def _read(text: str) -> None:
    single_entry(text, "benchmark").parse()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="PENMAN with sentences, repeated to each size")
    parser.add_argument("--pairs", type=int, nargs="+", default=[20_000, 200_000])
    parser.add_argument("--workers", type=int, default=2)
    args = parser.parse_args()
    for size in (100, 1_000, 10_000):
        print(measure_reading(size), flush=True)
    for size in args.pairs:
        print(measure_prepare(args.corpus, size, args.workers), flush=True)
