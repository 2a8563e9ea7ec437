"""How fast training and generation are, as ratios to peers measured in the same run.

Every engine lives in a process of its own. Each first tries a few batchings and keeps its best;
then the engines take turns for some rounds, so that a busy moment of the machine hits all alike.
A ratio is the median of the rounds' ratios, and above 1 when fairseq-amr is the faster.
"""

import argparse
import json
import os
import sys
import time
from dataclasses import replace
from pathlib import Path

from speedbench import data, measurements, report
from speedbench.setting import CPU, GPU, QUICK, ROOT, Setting

from fairseq_amr.model_folder import BUILT_IN, locate_model


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    keys = measurements.KEYS
    add("--json", action="store_true", help="print every figure, for machines")
    add("--device", choices=("cpu", "cuda"), default="cpu")
    add("--threads", type=int, default=_cores(), metavar="N", help="default: all cores, up to 8")
    add("--only", nargs="+", choices=keys, default=keys, metavar="KEY", help=", ".join(keys))
    add("--quick", action="store_true", help="tiny samples: shows that it runs, not how fast")
    add("--rounds", type=int, metavar="N", help="more rounds than the default, for less noise")
    add("--recipe", type=Path, default=ROOT / "work/open_amr", metavar="DIR", help="the open mix")
    add("--work", type=Path, default=ROOT / "work/speed", metavar="DIR", help="for derived data")
    add("--model", metavar="M", help="a folder or a built-in name (default: the recipe's model)")
    add(
        "--t5",
        default="google-t5/t5-small",
        metavar="NAME",
        help="or a folder. A run leaves WORK/t5, with no weights, for machines with no network",
    )
    args = parser.parse_args()
    if args.threads < 1 or (args.rounds is not None and args.rounds < 1):
        parser.error("--threads and --rounds must be at least 1")
    return args


def _cores() -> int:
    usable = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return min(usable or 1, 8)


def main() -> None:
    args = parse_arguments()
    start = time.perf_counter()
    # Every engine inherits these. The allocator's are those of recipes/settings.sh.
    for name in ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS"):
        os.environ[name] = str(args.threads)
    for name in ("MALLOC_MMAP_THRESHOLD_", "MALLOC_TRIM_THRESHOLD_"):
        os.environ[name] = str(2**30)

    sizes = QUICK if args.quick else GPU if args.device == "cuda" else CPU
    if args.rounds:
        sizes = replace(sizes, rounds=args.rounds, slow_rounds=args.rounds)
    model = locate_model(args.model) if args.model in BUILT_IN else args.model
    setting = Setting(
        device=args.device,
        threads=args.threads,
        sizes=sizes,
        recipe=args.recipe.resolve(),
        work=args.work.resolve(),
        model=Path(model or args.recipe / "model").resolve(),
        t5=args.t5,
    )
    data.derive(setting)
    results = measurements.measure(setting, args.only)
    results["seconds"] = round(time.perf_counter() - start)
    print(json.dumps(results, indent=2) if args.json else report.as_text(results))


if __name__ == "__main__":
    main()
