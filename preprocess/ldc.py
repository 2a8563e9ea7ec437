"""Gathers the official splits of an LDC release into OUT/{train,valid,test}/RELEASE.amr."""

import argparse
import os
import sys
from pathlib import Path
from typing import NamedTuple

from fairseq_amr.corpus.files import staged
from fairseq_amr.corpus.reader import raw_entries
from fairseq_amr.errors import AmrError, InputError


class Release(NamedTuple):
    prefix: str  # of its files' names; it tells releases apart whatever their folders are called
    sizes: tuple[int, int, int]


RELEASES = {
    "ldc2015e86": Release("deft-p2-amr-r1-amrs", (16_833, 1_368, 1_371)),
    "ldc2017t10": Release("amr-release-2.0-amrs", (36_521, 1_368, 1_371)),
    "ldc2020t02": Release("amr-release-3.0-amrs", (55_635, 1_722, 1_898)),
}
SPLITS = {"train": "training", "valid": "dev", "test": "test"}


def find_splits(release: Release, root: Path) -> Path:
    pattern = f"data/amrs/split/training/{release.prefix}-training-*.txt"
    for depth in range(3):
        if found := sorted(root.glob("*/" * depth + pattern)):
            return found[0].parents[1]
    raise InputError(f"holds no {pattern}; set AMR_DATA to the unpacked release", str(root))


def gather(name: str, root: Path, out: Path) -> None:
    release = RELEASES[name]
    splits = find_splits(release, root)
    with staged(out) as draft:
        for (split, folder), size in zip(SPLITS.items(), release.sizes, strict=True):
            files = sorted((splits / folder).glob(f"{release.prefix}-{folder}-*.txt"))
            if not files:
                raise InputError("holds none of the release's files", str(splits / folder))
            count = sum(1 for _ in raw_entries(files))
            note = "" if count == size else f", but the whole release has {size:,}"
            print(f"{name} {split}: {count:,} graphs{note}", file=sys.stderr)
            (draft / split).mkdir(parents=True)
            (draft / split / f"{name}.amr").write_bytes(b"\n\n".join(map(Path.read_bytes, files)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", choices=RELEASES)
    parser.add_argument("out", type=Path)
    args = parser.parse_args()
    if not os.environ.get("AMR_DATA"):
        sys.exit(f"{args.release.upper()} is licensed by the LDC; set AMR_DATA to your copy")
    try:
        gather(args.release, Path(os.environ["AMR_DATA"]), args.out)
    except AmrError as error:
        sys.exit(str(error))
