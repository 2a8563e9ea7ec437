"""Reading and averaging the checkpoints that `fairseq-train` writes."""

import pickle
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from fairseq_amr.corpus.files import staged
from fairseq_amr.errors import ModelError
from fairseq_amr.formats import CHECKPOINT

_FINGERPRINTS = {"dictionary_fingerprint": "dictionary", "base_fingerprint": "base model"}


def read_checkpoint(path: Path) -> dict[str, Any]:
    try:
        state = torch.load(path, map_location="cpu", weights_only=True)
    except pickle.UnpicklingError:
        cause = "it is no torch file, or it holds pickled code, which is never run"
        raise ModelError(f"{path}: not a {CHECKPOINT.name}: {cause}") from None
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise ModelError(f"{path}: {error.strerror}") from None
    except Exception:  # torch fails in many ways on a file that is not its own
        raise ModelError(f"{path}: not a checkpoint, or one that is damaged or cut short") from None
    CHECKPOINT.check(state.get("task_state") if isinstance(state, dict) else None, path)
    return state


def average_checkpoints(paths: Sequence[Path], out: Path) -> None:
    """Write the first checkpoint with the mean of all the weights and no optimizer state."""
    state = read_checkpoint(paths[0])
    weights = state["model"]
    sums = {name: value.double() for name, value in weights.items() if value.is_floating_point()}
    for path in paths[1:]:
        other = read_checkpoint(path)["model"]
        if _shapes(other) != _shapes(weights):
            raise ModelError(f"{path}: has another architecture than {paths[0]}")
        for name, what in _FINGERPRINTS.items():
            if name in weights and not torch.equal(other[name], weights[name]):
                raise ModelError(f"{path}: was trained with another {what} than {paths[0]}")
        sums = {name: total + other[name] for name, total in sums.items()}
    for name, total in sums.items():
        weights[name].copy_(total / len(paths))  # in place, so that tied weights are stored once
    state.pop("last_optimizer_state", None)
    with staged(out) as draft:
        torch.save(state, draft)


def _shapes(weights: dict[str, torch.Tensor]) -> dict[str, torch.Size]:
    return {name: value.shape for name, value in weights.items()}
