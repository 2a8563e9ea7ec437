"""Gives chat sentences their capitals, in place, so that a model trained on them writes some."""

import argparse
import re
from pathlib import Path

from fairseq_amr.corpus.files import read_lines, write_text

_SENTENCE = "# ::snt "
_WANTS_A_CAPITAL = re.compile(r"(?:^|(?<=[a-z][.?!] ))[a-z](?=[a-z']*(?:\W|$))|\bi\b(?![.-])")


def capitalize(sentence: str) -> str:
    return _WANTS_A_CAPITAL.sub(lambda found: found[0].upper(), sentence)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="graphs in PENMAN, with ::snt lines")
    path = parser.parse_args().file
    lines = list(read_lines(path))
    with write_text(path) as out:
        for line in lines:
            before, mark, sentence = line.partition(_SENTENCE)
            out.write(f"{before}{mark}{capitalize(sentence)}\n")
