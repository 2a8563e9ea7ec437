"""The likelihood of the mixture of generating and copying (Wang, Wan and Jin 2020, Eq. 18)."""

import math
from dataclasses import dataclass, field
from typing import Any

import torch
from fairseq import metrics, utils
from fairseq.criterions import FairseqCriterion, register_criterion
from fairseq.dataclass import FairseqDataclass
from omegaconf import II
from torch import Tensor

Log = dict[str, Tensor | int]  # fairseq sums each over batches and workers


@dataclass
class CopyGeneratorConfig(FairseqDataclass):
    label_smoothing: float = field(
        default=0.0, metadata={"help": "share of the target spread evenly over the vocabulary"}
    )
    sentence_avg: bool = II("optimization.sentence_avg")


@register_criterion("copy_generator", dataclass=CopyGeneratorConfig)
class CopyGeneratorCriterion(FairseqCriterion):
    def __init__(self, task: Any, label_smoothing: float = 0.0, sentence_avg: bool = False) -> None:
        super().__init__(task)
        if not 0 <= label_smoothing < 1:
            raise ValueError(f"--label-smoothing must be in [0, 1), not {label_smoothing}")
        self.label_smoothing = label_smoothing
        self.sentence_avg = sentence_avg

    def forward(self, model: Any, sample: Any, reduce: bool = True) -> tuple[Tensor, int, Log]:
        target = sample["model_target"]  # (batch, length)
        (generated, copied, mean), side_loss = model(**sample["net_input"], target=target)
        padding = target == self.padding_idx
        likelihood = torch.logaddexp(generated, copied)
        losses = -likelihood
        if self.label_smoothing:
            losses = torch.lerp(losses, -mean, self.label_smoothing)
        losses = losses.masked_fill(padding, 0)

        sample_size = sample["nsentences"] if self.sentence_avg else sample["ntokens"]
        log = {
            "loss": losses.detach().sum(),
            "nll_loss": -likelihood.detach().masked_fill(padding, 0).sum(),
            # For each word, the posterior probability that it was copied.
            "copied": (copied - likelihood).detach().exp().masked_fill(padding, 0).sum(),
            "ntokens": sample["ntokens"],
            "nsentences": sample["nsentences"],
            "sample_size": sample_size,
        }
        if not reduce:
            return losses, sample_size, log
        if side_loss is None:
            return losses.sum(), sample_size, log
        return losses.sum() + side_loss, sample_size, log | {"side_loss": side_loss.detach()}

    @classmethod
    def reduce_metrics(cls, logging_outputs: list[Log]) -> None:
        loss, nll_loss, copied, tokens, size = (
            float(sum(log.get(key, 0) for log in logging_outputs))
            for key in ("loss", "nll_loss", "copied", "ntokens", "sample_size")
        )
        metrics.log_scalar("loss", loss / size / math.log(2), size, round=3)
        metrics.log_scalar("nll_loss", nll_loss / tokens / math.log(2), tokens, round=3)
        metrics.log_derived("ppl", lambda meters: utils.get_perplexity(meters["nll_loss"].avg))
        metrics.log_scalar("copy_share", copied / tokens, tokens, round=3)
        if side := [log["side_loss"] for log in logging_outputs if "side_loss" in log]:
            metrics.log_scalar("side_loss", float(sum(side)) / size / math.log(2), size, round=3)

    @staticmethod
    def logging_outputs_can_be_summed() -> bool:
        return True
