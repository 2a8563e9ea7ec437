"""The mean of several checkpoints of one model."""

from collections.abc import Sequence
from pathlib import Path

import torch

from fairseq_amr.corpus.files import staged
from fairseq_amr.errors import ModelError
from fairseq_amr.systems.neural.checkpoint import read_checkpoint
from fairseq_amr.systems.neural.storage import check_alike, model_in


def average_checkpoints(paths: Sequence[Path], out: Path) -> None:
    """Write the first checkpoint with the mean of all the weights and no optimizer state."""
    state = read_checkpoint(paths[0])
    first = model_in(state, paths[0])
    weights = first.weights
    sums = {name: value.double() for name, value in weights.items() if value.is_floating_point()}
    for path in paths[1:]:
        other = model_in(read_checkpoint(path), path)
        check_alike(other, first)
        base = "base_fingerprint"
        if base in weights and not torch.equal(other.weights[base], weights[base]):
            raise ModelError(f"{path}: was trained with another base model than {paths[0]}")
        sums = {name: total + other.weights[name] for name, total in sums.items()}
    for name, total in sums.items():
        weights[name].copy_(total / len(paths))  # in place, so that tied weights are stored once
    state.pop("last_optimizer_state", None)
    with staged(out) as draft:
        torch.save(state, draft)
