"""Corpus BLEU through fairseq's logging, which can only sum numbers over batches and workers."""

from collections.abc import Mapping, Sequence
from typing import Any

from fairseq import metrics
from sacrebleu.metrics import BLEU

from fairseq_amr.evaluation.bleu import tokenized_bleu

_ORDER = 4
_KEYS = [f"_bleu_{index}" for index in range(2 * _ORDER + 2)]  # fairseq prints no `_` key


def batch_statistics(hypotheses: Sequence[str], references: Sequence[str]) -> dict[str, int]:
    score = tokenized_bleu().corpus_score(hypotheses, [references])
    values = [*score.counts, *score.totals, score.sys_len, score.ref_len]
    return dict(zip(_KEYS, values, strict=True))


def log_bleu(logging_outputs: Sequence[Mapping[str, Any]]) -> None:
    if not any(_KEYS[0] in log for log in logging_outputs):
        return  # a training step
    for key in _KEYS:
        # Python numbers, because meters end up in checkpoints and torch.load refuses NumPy's.
        metrics.log_scalar(key, int(sum(log.get(key, 0) for log in logging_outputs)))
    metrics.log_derived("bleu", _corpus_bleu)


def _corpus_bleu(meters: Mapping[str, Any]) -> float:
    *ngrams, length, reference_length = (int(meters[key].sum) for key in _KEYS)
    score = BLEU.compute_bleu(ngrams[:_ORDER], ngrams[_ORDER:], length, reference_length, "exp")
    return round(score.score, 2)
