"""Writes the general corpus beside the open ones, to OUT/{train,valid,test}/NAME.amr."""

import argparse
import random
import sys
from collections.abc import Sequence
from pathlib import Path

from capitalize import capitalize
from open_amr import CORPORA, write_corpora

from fairseq_amr.corpus.entry import Entry
from fairseq_amr.corpus.files import write_text
from fairseq_amr.corpus.reader import read_entries
from fairseq_amr.errors import AmrError

CORPUS = Path(__file__).parents[1] / "recipes/general/corpus"
MINECRAFT_PAIRS = 1000  # its 6,234 would outweigh the other gold corpora together


def sample(entries: Sequence[Entry], size: int | None) -> list[Entry]:
    """Draw the same entries each time. A smaller sample is part of a larger."""
    places = random.Random(0).sample(range(len(entries)), len(entries))[:size]
    return [entries[place] for place in sorted(places)]


def write_entries(path: Path, entries: Sequence[Entry], *, capitals: bool = False) -> None:
    with write_text(path) as out:
        for entry in entries:
            sentence = capitalize(entry.sentences[0]) if capitals else entry.sentences[0]
            out.write(f"# ::id {entry.id}\n# ::snt {sentence}\n{entry.penman}\n\n")
    print(f"{path.stem} {path.parent.name}: {len(entries):,} graphs", file=sys.stderr)


def add_general(out: Path, pairs: int | None) -> None:
    """Add the general corpus to the open ones in a folder, and cut Minecraft down."""
    minecraft = out / "train/minecraft.amr"
    write_entries(minecraft, sample(list(read_entries(minecraft)), MINECRAFT_PAIRS), capitals=True)
    for part, split in (("train", "train"), ("dev", "valid"), ("test", "test")):
        entries = sample(list(read_entries(CORPUS / part)), pairs if part == "train" else None)
        if entries:
            write_entries(out / split / "general.amr", entries)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, help="of the general training part (default: all)")
    parser.add_argument("out", type=Path, help="downloads are kept beside this folder")
    args = parser.parse_args()
    try:
        write_corpora(list(CORPORA), args.out, args.out.parent / "downloads")
        add_general(args.out, args.pairs)
    except AmrError as error:
        sys.exit(str(error))
