"""How long a new process takes to its first sentence, beside one that only imports torch."""

import argparse
import subprocess
import sys
import time
from statistics import median

GRAPH = "(s / sell-01 :polarity - :ARG0 (g / girl) :ARG1 (b / boat :quant 2))"
COMMANDS = {
    "import torch": ["-c", "import torch"],
    "fairseq-amr generate": ["-m", "fairseq_amr", "generate"],
    "fairseq_amr.load": ["-c", "import fairseq_amr; print(fairseq_amr.load().generate([input()]))"],
}


def seconds(arguments: list[str]) -> float:
    """Time the process from its start to its end."""
    start = time.perf_counter()
    subprocess.run(
        [sys.executable, *arguments], input=GRAPH.encode(), capture_output=True, check=True
    )
    return time.perf_counter() - start


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    rounds = [list(map(seconds, COMMANDS.values())) for _ in range(parser.parse_args().rounds)]
    medians = list(map(median, zip(*rounds, strict=True)))
    for name, each in zip(COMMANDS, medians, strict=True):
        print(f"{name:<22}{each:5.2f} s  {each / medians[0]:.2f} times")
