"""Either network in `fairseq-train`'s own loop.

An epoch is too long to repeat, and a small corpus would be batched with too much padding. So the
whole corpus is batched, and a pass trains on an even sample of those batches. One batch may hold
twenty times the pairs of another, so a pass is not credited with the pairs that it happened to
draw: it gets the share of the epoch's pairs that it has of the epoch's work, padding apart.
"""

from bisect import bisect_left
from collections.abc import Sequence
from statistics import fmean
from typing import Any

import torch
from fairseq.data.iterators import EpochBatchIterator
from fairseq.trainer import Trainer
from fairseq_cli.train import train
from torch.utils import flop_counter

from fairseq_amr.graph.line import ROLE
from speedbench.data import GRAPH, Split, read_tokens
from speedbench.engines.networks import build
from speedbench.engines.on_torch import TorchEngine
from speedbench.flops import training_flops
from speedbench.sampling import evenly
from speedbench.setting import SEED, Setting
from speedbench.worker import Pass

_aten = torch.ops.aten
# Products that torch's counter passes over.
_UNCOUNTED = {
    _aten.addmm_: lambda _, left, right, **__: 2 * left.numel() * right[-1],
    _aten.baddbmm_: lambda _, left, right, **__: 2 * left.numel() * right[-1],
    _aten._scaled_dot_product_flash_attention_for_cpu: (
        lambda queries, keys, *_, **__: 4 * queries.numel() * keys[-2]
    ),
    _aten._scaled_dot_product_flash_attention_for_cpu_backward: (
        lambda _, queries, keys, *__, **___: 8 * queries.numel() * keys[-2]
    ),
}


class Training(TorchEngine):
    def __init__(self, setting: Setting, source: str) -> None:
        super().__init__(setting)
        _, self._cfg, self._task, self._model = build(setting, source)
        self._criterion = self._task.build_criterion(self._cfg.criterion)
        self._trainer = Trainer(self._cfg, self._task, self._model, self._criterion)
        self._trainer.get_train_iterator(epoch=1)  # loads the data
        self._dataset = self._task.dataset("train")
        self._longest = max(map(self._dataset.num_tokens, range(len(self._dataset))))
        if source == GRAPH:
            self._work = _flops_by_pair(setting)
        else:  # a source token costs this Transformer about as much as a target token
            self._work = (self._dataset.src_sizes + self._dataset.tgt_sizes).tolist()

    def batchings(self) -> list[dict[str, int]]:
        """For each number of pairs, the `--max-tokens` that gives batches of it on average."""
        return [
            {"pairs": pairs, "max_tokens": self._budget(pairs)}
            for pairs in self.setting.sizes.train_batches
        ]

    def warm_up(self) -> None:
        self._train(evenly(self._batches(self._longest), 2))

    def run(self, batching: dict[str, int], offset: float) -> Pass:
        sample, pairs = self._sample(batching, offset)
        return Pass(self._train(sample), pairs)

    def describe(self) -> dict[str, Any]:
        trained = self._trainer.optimizer.optimizer.state  # the stock encoder has idle weights too
        return {"parameters": sum(parameter.numel() for parameter in trained)}

    def flops_a_pair(self, batching: dict[str, int]) -> dict[str, float]:
        """What the paper's equations need, and what the code's matrix products come to."""
        sample, pairs = self._sample(batching, 0.5)
        with flop_counter.FlopCounterMode(display=False, custom_mapping=_UNCOUNTED) as counter:
            self._train(sample)
        return {
            "equations": fmean(self._work),
            "executed": counter.get_total_flops() / pairs,
        }

    def _budget(self, pairs: int) -> int:
        budgets = range(self._longest, self._longest * (pairs + 1), 16)
        wanted = len(self._dataset) / pairs
        return budgets[bisect_left(budgets, True, key=lambda b: len(self._batches(b)) <= wanted)]

    def _batches(self, max_tokens: int) -> list[Sequence[int]]:
        epoch = self._task.get_batch_iterator(
            self._dataset, max_tokens=max_tokens, seed=SEED, disable_iterator_cache=True
        )
        return sorted(epoch.frozen_batches, key=len)

    def _sample(self, batching: dict[str, int], offset: float) -> tuple[list[Any], float]:
        batches = self._batches(batching["max_tokens"])
        sample = evenly(batches, self.setting.sizes.train_pairs // batching["pairs"], offset)
        work = sum(self._work[index] for batch in sample for index in batch)
        return sample, work / fmean(self._work)

    def _train(self, batches: list[Sequence[int]]) -> float:
        epoch = EpochBatchIterator(
            self._dataset,
            self._dataset.collater,
            batches,
            seed=SEED,
            buffer_size=self._cfg.dataset.data_buffer_size,
        )
        return self.seconds(lambda: train(self._cfg, self._trainer, self._task, epoch))


def _flops_by_pair(setting: Setting) -> list[int]:
    split = Split(setting.derived / "text", "train")
    vocabulary = len(read_tokens(setting.derived / "text/words.txt")) + 4  # specials
    edges = (sum(token.startswith(ROLE) for token in line) for line in split.graphs)
    sizes = zip(split.nodes, edges, split.words, strict=True)
    return [training_flops(*each, vocabulary) for each in sizes]
