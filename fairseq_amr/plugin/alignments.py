"""The alignments that `fairseq-preprocess --align-suffix` binarizes beside a split."""

from collections.abc import Sequence
from pathlib import Path

import torch
from fairseq.data.data_utils import load_indexed_dataset
from torch import Tensor

from fairseq_amr.corpus.prepare import ALIGN, GRAPH, TEXT
from fairseq_amr.errors import InputError


def load_links(split: Path, num_pairs: int, *, combine: bool) -> Sequence[Tensor] | None:
    """For each pair: node, word, node, word, ..."""
    prefix = f"{split}.{ALIGN}.{GRAPH}-{TEXT}"
    data = Path(f"{prefix}.bin")
    if data.is_file() and not data.stat().st_size:  # no pair has a link, and fairseq cannot map it
        return [torch.empty(0, dtype=torch.long)] * num_pairs
    links = load_indexed_dataset(prefix, combine=combine)
    if links is not None and len(links) != num_pairs:
        raise InputError(f"{num_pairs:,} graphs but {len(links):,} alignments", prefix)
    return links


def no_alignments(needed_by: str) -> InputError:
    cause = (
        "cache_transition needs sentences and alignments here; write them with "
        "`fairseq-amr prepare --align auto` and `fairseq-preprocess --align-suffix align`"
    )
    return InputError(cause, needed_by)
