"""Writes seeded pairs of the everyday grammar to FILE. They are training data, and test nothing."""

import argparse
import random
from pathlib import Path

import penman
from everyday_grammar.phrases import Draw
from everyday_grammar.sentences import sentence

from fairseq_amr.corpus.files import write_text

_MOST_WORDS = 20


def write_pairs(path: Path, size: int) -> None:
    chance, seen = random.Random(1), set[str]()
    with write_text(path) as out:
        out.write("# Model-written pairs, made by the grammar in preprocess/everyday_grammar.\n\n")
        while len(seen) < size:
            graph, text, *_ = sentence(Draw(chance))
            if text not in seen and len(text.split()) <= _MOST_WORDS:
                seen.add(text)
                tree = penman.parse(graph)
                tree.metadata = {"id": f"everyday.{len(seen)}", "snt": text}
                out.write(penman.format(tree, indent=4, compact=True) + "\n\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("pairs", type=int)
    args = parser.parse_args()
    write_pairs(args.file, args.pairs)
