"""The flags of fairseq-train that suit a stored model and a corpus of some size."""

import math
from typing import NamedTuple

import torch

from fairseq_amr.pipeline import TRAIN_FLAGS
from fairseq_amr.systems.neural.config import TRAINING_ONLY, as_flag
from fairseq_amr.systems.neural.storage import StoredModel
from fairseq_amr.systems.table import PARSERS

_FEWEST_UPDATES = 100  # for the default length; Adam moves a weight by about the rate in each
_VALIDATIONS, _MOST_UPDATES_UNSAVED = 5, 500
_SMALL_WIDTH = 128


class Schedule(NamedTuple):
    updates: int
    flags: list[str]


def schedule_for(model: StoredModel, pairs: int, epochs: int | None, batch: int | None) -> Schedule:
    pretrained = model.kind.system == "pretrained"
    batch = min(batch or (8 if pretrained else 16 if pairs < 2000 else 48), pairs)
    updates = math.ceil((epochs or (3 if pretrained else 10)) * pairs / batch)
    updates = updates if epochs else max(updates, _FEWEST_UPDATES)
    interval = min(math.ceil(updates / _VALIDATIONS), _MOST_UPDATES_UNSAVED)
    share = math.ceil(batch / max(torch.cuda.device_count(), 1))
    flags = f"""{TRAIN_FLAGS} --arch {model.kind.system} --optimizer fused_adam --clip-norm 1
        --batch-size {share} --max-tokens 4000 --batch-size-valid 64
        --lr {_rate(model):g} --lr-scheduler polynomial_decay --warmup-updates {updates // 10}
        --total-num-update {updates} --max-update {updates}
        --validate-interval-updates {interval} --validate-interval {updates}
        --save-interval-updates {interval} --save-interval {updates} --keep-interval-updates 1
        --label-smoothing {0 if pretrained else 0.1} --log-format json --log-interval 1""".split()
    flags += [as_flag(*each) for each in model.options.items() if each[0] in TRAINING_ONLY]
    if model.kind.system not in PARSERS:  # BLEU goes on rising after the loss has stopped falling
        flags += ["--eval-bleu", '--eval-bleu-args={"beam":1}', "--best-checkpoint-metric=bleu"]
    if _keeps_copying(model):
        flags += ["--hide-labels=4"]
    return Schedule(updates, flags)


def _rate(model: StoredModel) -> float:
    """Give about half the peak rate of the recipes."""
    if model.kind.system == "pretrained":
        return 1e-4 if model.options["tuning"] == "full" else 8e-4
    rate = 1e-3 if "decoder_layers" in model.options else 2e-3  # an LSTM bears more
    return rate * min(_SMALL_WIDTH / model.options["model_dim"], 1)


def _keeps_copying(model: StoredModel) -> bool:
    """Tell whether word dropout suits it: without, it would forget how to say unseen words."""
    whole_words = model.dictionary.pieces is None and model.dictionary.settings.inflect
    return whole_words and model.options.get("copying") == "gate"
