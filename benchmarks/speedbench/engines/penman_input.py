"""Test graphs as they are written in the corpus."""

from collections.abc import Sequence
from typing import NamedTuple

from fairseq_amr.corpus.reader import raw_entries
from speedbench.setting import Setting


class Pair(NamedTuple):
    graph: str  # without metadata
    sentence: str


def penman_pairs(setting: Setting, indices: Sequence[int]) -> list[Pair]:
    """The entries behind these lines of the prepared test split."""
    entries = list(raw_entries([setting.recipe / "corpus/test"]))
    chosen = (entries[index].parse() for index in indices)
    return [Pair(entry.penman or "", entry.sentences[0]) for entry in chosen]
