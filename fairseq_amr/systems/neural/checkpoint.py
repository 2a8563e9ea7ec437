"""Reading the checkpoints that `fairseq-train` writes."""

import pickle
from pathlib import Path
from typing import Any

import torch

from fairseq_amr.errors import ModelError
from fairseq_amr.formats import CHECKPOINT
from fairseq_amr.plugin.safe_loading import refuse_unsafe_torch


def read_checkpoint(path: Path) -> dict[str, Any]:
    refuse_unsafe_torch(path)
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
