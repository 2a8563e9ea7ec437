"""Binarized splits as fairseq's datasets, and our batches as its samples."""

from collections.abc import Sequence
from multiprocessing.sharedctypes import RawValue
from pathlib import Path
from typing import Any, TypedDict

import numpy as np
import torch
from fairseq.data import FairseqDataset
from fairseq.data.data_utils import batch_by_size, load_indexed_dataset
from torch import Tensor

from fairseq_amr.corpus.prepare import ALIGN, GRAPH, TEXT
from fairseq_amr.errors import InputError
from fairseq_amr.nn.graph_batch import Batch, padded
from fairseq_amr.systems.neural.pairs import Indices, Pairs
from fairseq_amr.tokens.dictionary import PAD


class NetInput(TypedDict):
    src_tokens: Tensor  # in the dictionary's ids, like `target`, since the commands print them
    src_lengths: Tensor
    source: Any
    previous: Any


class Sample(TypedDict):
    id: Tensor
    nsentences: int
    ntokens: int
    net_input: NetInput
    target: Tensor | None
    model_target: Tensor | None
    examples: Sequence[Any]


def sample_of(batch: Batch) -> Sample:
    examples = batch.examples
    targets = [each.target for each in examples if each.target is not None]
    return Sample(
        id=torch.tensor([each.id for each in examples]),
        nsentences=len(examples),
        ntokens=0 if batch.target is None else int((batch.target != PAD).sum()),
        net_input=NetInput(
            src_tokens=padded([each.source for each in examples], PAD),
            src_lengths=torch.tensor([len(each.source) for each in examples]),
            source=batch.source,
            previous=batch.previous,
        ),
        target=padded(targets, PAD) if targets else None,
        model_target=batch.target,
        examples=examples,
    )


def batch_of(sample: Sample) -> Batch:
    inputs = sample["net_input"]
    return Batch(sample["examples"], inputs["source"], inputs["previous"], sample["model_target"])


class StockDataset(FairseqDataset):
    def __init__(self, pairs: Pairs, *, lean: bool = False) -> None:
        """`lean` samples lack the examples, which take longer to unpickle than a GPU to learn."""
        self.pairs, self.sizes, self.lean = pairs, pairs.sizes, lean
        self.ordered_indices = pairs.ordered_indices
        self._epoch = RawValue("q", 0)  # shared, since the loader's workers outlive an epoch

    def set_epoch(self, epoch: int) -> None:
        self._epoch.value = epoch

    def __len__(self) -> int:
        return len(self.pairs)

    def __getitem__(self, index: int) -> Any:
        self.pairs.set_epoch(self._epoch.value)
        return self.pairs[index]

    def num_tokens(self, index: int) -> int:
        return int(self.sizes[index])

    size = num_tokens

    def collater(self, examples: Sequence[Any]) -> Any:
        if not examples:
            return {}
        sample = sample_of(self.pairs.collate(examples))
        if self.lean:
            sample["examples"] = ()
        return sample

    def filter_indices_by_size(self, indices: Indices, max_sizes: Any) -> tuple[Indices, list[int]]:
        return indices, []  # the pairs know what is too long

    def batch_by_size(
        self,
        indices: Indices,
        max_tokens: int | None = None,
        max_sentences: int | None = None,
        required_batch_size_multiple: int = 1,
    ) -> Any:
        # fairseq would refuse a pair above the budget; this gives it a batch of its own.
        sizes = np.clip(self.sizes[indices], 1, max_tokens)
        multiple = required_batch_size_multiple
        return batch_by_size(indices, None, sizes, max_tokens, max_sentences, multiple)


def load_split(prefix: Path, dictionary: Any, *, with_links: bool) -> tuple[Any, Any, Any]:
    """Give its graphs, and its sentences and alignments or None."""
    pair, aligned = f"{prefix}.{GRAPH}-{TEXT}", f"{prefix}.{ALIGN}.{GRAPH}-{TEXT}"
    graphs, sentences = (
        load_indexed_dataset(f"{pair}.{side}", dictionary) for side in (GRAPH, TEXT)
    )
    if graphs is None:
        raise InputError(f"no binarized graphs for the split {prefix.name!r}", str(prefix.parent))
    data = Path(f"{aligned}.bin")
    links: Any = None
    if with_links and data.is_file():  # fairseq cannot map the empty file of pairs with no link
        links = load_indexed_dataset(aligned) if data.stat().st_size else [[]] * len(graphs)
    for name, lines in (("sentences", sentences), ("alignments", links)):
        if lines is not None and len(lines) != len(graphs):
            raise InputError(f"{len(graphs):,} graphs but {len(lines):,} {name}", pair)
    return graphs, sentences, links


def no_alignments(needed_by: str) -> InputError:
    cause = (
        "this system needs sentences and alignments here; write them with "
        "`fairseq-amr prepare --align auto` and `fairseq-preprocess --align-suffix align`"
    )
    return InputError(cause, needed_by)
