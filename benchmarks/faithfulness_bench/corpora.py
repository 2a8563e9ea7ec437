"""The graphs to measure on."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from fairseq_amr.corpus.entry import Entry
from fairseq_amr.corpus.reader import raw_entries
from fairseq_amr.errors import InputError

_T = TypeVar("_T")

MIX = ("little_prince", "bio", "qald9", "wiser", "minecraft")
UNSEEN = {
    "propbank": "propbank-examples/propbank-amr-examples.EXTRACTED.txt",
    "scout": "scout/Standard-AMR-all.txt",
}


def sound_entries(path: Path) -> tuple[list[Entry], int]:
    """The entries that parse and have a sentence, and how many others there are."""
    entries, raw = [], list(raw_entries([path]))
    for each in raw:
        with suppress(InputError):
            if each.sentences:
                entries.append(each.parse())
    return entries, len(raw) - len(entries)


def evenly(items: Sequence[_T], most: int | None) -> list[_T]:
    """
    >>> evenly(range(10), 3), evenly("ab", 3)
    ([0, 3, 6], ['a', 'b'])
    """
    size = min(most or len(items), len(items))
    return [items[place * len(items) // size] for place in range(size)]
