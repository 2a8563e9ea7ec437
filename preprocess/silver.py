"""Adds to the open mix in CORPUS what paired training needs: CORPUS/books and CORPUS/parser."""

import argparse
import shutil
import sys
from pathlib import Path

from sources import SOURCES, fetch

from fairseq_amr.corpus.files import staged
from fairseq_amr.errors import AmrError

_MINECRAFT_SHARE = 6  # it is two thirds of the mix, but repetitive, and far from the books


def write_books(out: Path, downloads: Path) -> None:
    """As they come: `self-train` strips Project Gutenberg's header and footer."""
    with staged(out) as draft:
        draft.mkdir()
        for key, source in SOURCES.items():
            if key.startswith("gutenberg/"):
                (path,) = fetch(source, downloads)
                shutil.copyfile(path, draft / path.name)


def write_parser_pairs(train: Path, out: Path) -> None:
    with staged(out) as draft:
        shutil.copytree(train, draft)
        minecraft = draft / "minecraft.amr"
        entries = minecraft.read_text(encoding="utf-8").strip().split("\n\n")
        minecraft.write_text("\n\n".join(entries[::_MINECRAFT_SHARE]) + "\n\n", encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="downloads are kept beside this folder")
    corpus = parser.parse_args().corpus
    try:
        write_books(corpus / "books", corpus.parent / "downloads")
        write_parser_pairs(corpus / "train", corpus / "parser")
    except AmrError as error:
        sys.exit(str(error))
