"""The flags that a recipe gives fairseq-train."""

import re
from collections.abc import Sequence
from pathlib import Path

from fairseq_amr.corpus.files import count_lines, read_lines
from fairseq_amr.pipeline import TRAIN_FLAGS
from stages.settings import Settings

_COMMON = f"{TRAIN_FLAGS} --optimizer adam --log-format simple"
_BY_BLEU = '--eval-bleu --eval-bleu-args {"beam":1} --best-checkpoint-metric bleu'
_RECURRENT = ("graph_lstm", "cache_transition", "seq2seq", "seq2seq_anon", "ggnn", "gcn_seq")
_ONLY_IN_STOCK_ADAM = re.compile("--memory-efficient|--fp16-adam-stats|--use-old-adam")
_SILVER_PAIRS_IN_A_BATCH = 60  # of the silver recipe's 1,200 tokens


def train_flags(
    settings: Settings, system: str, given: Sequence[str], text: Path, devices: int
) -> list[str]:
    """List them with those that the user has `given` last, since fairseq takes the last."""
    flags = f"--arch {system} {_COMMON}"
    if settings.batch_pairs:
        flags += f" --batch-size {(settings.batch_pairs + devices // 2) // devices}"
    if settings.batch_tokens:
        updates = settings.updates or _updates(settings, text)
        tokens = settings.batch_tokens // devices
        flags += f" {_small_data_schedule(system, updates, tokens, ' '.join(given))}"
    if settings.bleu_every:
        flags += f" {_BY_BLEU} --validate-interval {settings.bleu_every}"
    return [*flags.split(), *settings.train_flags, *given]


def _updates(settings: Settings, text: Path) -> int:
    if settings.batches:
        silver = sum(map(count_lines, text.glob("silver-*/train.text")))
        return settings.epochs * (settings.batches + silver // _SILVER_PAIRS_IN_A_BATCH)
    words = sum(len(line.split()) for line in read_lines(text / "train.text"))
    # Padding takes about a sixth of a batch.
    return settings.epochs * words * 6 // 5 // settings.batch_tokens + 1


def _small_data_schedule(system: str, updates: int, tokens: int, given: str) -> str:
    """Give the training that suits up to some ten thousand pairs."""
    rate, warmup, own = "8e-4", 400, "--label-smoothing 0.1"
    if system in ("graph_transformer_small", "linear_transformer"):
        rate = "2e-3"
    elif system in ("graph_transformer_faithful", "graph_transformer_global"):
        rate, own = "2e-3", f"{own} --hide-labels 4"
    elif system in _RECURRENT:
        rate = "4e-3"
    elif system == "pretrained":
        rate = "3e-4" if re.search("--tuning[ =]full", given) else "1.5e-3"
        warmup, own = 100, "--shortlist --dropout 0.05"
    optimizer = "" if _ONLY_IN_STOCK_ADAM.search(given) else "--optimizer fused_adam"
    return f"""{optimizer} {own} --clip-norm 1 --max-tokens {tokens} --max-tokens-valid 3000
        --lr {rate} --lr-scheduler polynomial_decay --warmup-updates {min(updates // 5, warmup)}
        --total-num-update {updates} --max-update {updates}"""
