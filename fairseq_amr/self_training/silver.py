"""Silver pairs: parsing samples of sentences, and choosing the pairs to learn from."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, compress, islice
from pathlib import Path
from typing import TypeVar

import numpy as np

from fairseq_amr.corpus.fields import USUAL_FIELDS, Fields
from fairseq_amr.corpus.files import count_lines, read_lines, write_text
from fairseq_amr.corpus.reader import raw_entries
from fairseq_amr.errors import InputError
from fairseq_amr.grounding.agreement import agree
from fairseq_amr.self_training.sentences import HeldOut
from fairseq_amr.systems.parser.parsing import Parsed, StoredParser

_T = TypeVar("_T")

_SENTENCES_IN_A_PART = 20_000  # the most that an interrupted run has to parse again


def sample(items: Iterable[_T], total: int, size: int | None, seed: int) -> Iterator[_T]:
    """Draw a sample, keeping the order. With one seed, a smaller sample is part of a larger."""
    ranks = np.random.default_rng(seed).permutation(total)
    return compress(items, ranks < (size or total))


def in_parts(items: Iterable[_T], size: int) -> Iterator[Iterator[_T]]:
    """Split items into parts of `size`. Each part has to be used up before the next is taken."""
    pending = iter(items)
    return (chain([first], islice(pending, size - 1)) for first in pending)


def parse_sample(model: Path, sentences: Path, size: int | None, seed: int, out: Path) -> None:
    """Parse a sample of the sentences into `out`, skipping the parts that are already there."""
    parser = StoredParser(model)
    drawn = sample(read_lines(sentences), count_lines(sentences), size, seed)
    for number, part in enumerate(map(list, in_parts(drawn, _SENTENCES_IN_A_PART))):
        if not (path := out / f"{number:06}.amr").exists():
            with write_text(path) as stream:
                stream.writelines(parsed.penman() for parsed in parser.parse(part))


def choose_pairs(
    paths: Sequence[str | Path],
    held_out: HeldOut,
    out: Path,
    fields: Fields = USUAL_FIELDS,
    *,
    keep_all: bool,
    report: Callable[[str], None],
) -> None:
    counts: Counter[str] = Counter()
    with write_text(out) as stream:
        for raw in raw_entries(paths, fields):
            try:
                entry = raw.parse()
            except InputError:
                counts["broken"] += 1
                continue
            counts["without a sentence"] += not entry.sentences
            for sentence in entry.sentences:
                if sentence in held_out:
                    counts["held out"] += 1
                elif not (keep_all or agree(entry.graph, sentence)):
                    counts["differing in content"] += 1
                else:
                    counts["kept"] += 1
                    stream.write(Parsed(sentence, entry.graph).penman())
        summary = ", ".join(f"{count:,} {what}" for what, count in (+counts).most_common())
        if not counts["kept"]:
            raise InputError(f"no silver pair is left: {summary}")
    report(f"silver pairs: {summary}")
