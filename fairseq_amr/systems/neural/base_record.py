"""Which base model some weights were trained on.

fairseq stores a model's options as they were typed, so the base's commit and a fingerprint of its
weights go among the model's own, as the buffers `base_commit` and `base_fingerprint`.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from fairseq_amr.errors import ModelError

_COMMIT_LENGTH = 40


def record_base(network: nn.Module, fingerprint: bytes, commit: str) -> None:
    padded = commit.ljust(_COMMIT_LENGTH).encode()
    network.register_buffer("base_fingerprint", torch.tensor(list(fingerprint)))
    network.register_buffer("base_commit", torch.tensor(list(padded)))


def check_base(network: Any, weights: Mapping[str, Tensor]) -> None:
    """Refuse weights that were trained on another base than the network's."""
    stored = weights.get("base_fingerprint")
    if stored is None or stored.tolist() != network.base_fingerprint.tolist():
        commit = _commit_in(weights)
        raise ModelError(
            f"these weights were trained on another base model than {network.config.base_model}"
            + (f" as it is now; theirs has --base-revision {commit}" if commit else "")
        )


def pinned_base(options: dict[str, Any], weights: Mapping[str, Tensor]) -> dict[str, Any]:
    """Name the base by its commit, or by its absolute path."""
    if commit := _commit_in(weights):
        return {**options, "base_revision": commit}
    return {**options, "base_model": str(Path(options["base_model"]).resolve())}


def _commit_in(weights: Mapping[str, Tensor]) -> str:
    commit = weights.get("base_commit")
    return "" if commit is None else bytes(commit.tolist()).decode().strip()
