"""Reading the checkpoints that `fairseq-train` writes."""

import pickle
from argparse import Namespace
from pathlib import Path
from typing import Any

import torch
from torch.torch_version import TorchVersion

from fairseq_amr.errors import ModelError
from fairseq_amr.formats import CHECKPOINT

_SAFE_TORCH = "2.10"


def refuse_unsafe_torch(path: str | Path) -> None:
    """Call it before `torch.load`. pip enforces the version, but not on a torch put in later."""
    if TorchVersion(torch.__version__) < _SAFE_TORCH:
        raise ModelError(
            f"{path}: not opened, since a checkpoint can run code in torch {torch.__version__} "
            f"(CVE-2026-24747); install torch {_SAFE_TORCH} or later, or use a model folder"
        )


def read_checkpoint(path: Path) -> dict[str, Any]:
    refuse_unsafe_torch(path)
    torch.serialization.add_safe_globals([Namespace])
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
