"""Lets `torch.load` open fairseq's checkpoints without letting it run pickled code."""

import argparse
import collections
import typing
from pathlib import Path

import omegaconf
import torch
from fairseq import checkpoint_utils
from fairseq.distributed.utils import _TensorPlaceholder
from torch.torch_version import TorchVersion

from fairseq_amr.errors import ModelError

_SAFE_TORCH = "2.10"


def refuse_unsafe_torch(path: str | Path) -> None:
    """Call it before `torch.load`. pip enforces the version, but not on a torch put in later."""
    if _torch_is_unsafe():
        raise ModelError(
            f"{path}: not opened, since a checkpoint can run code in torch {torch.__version__} "
            f"(CVE-2026-24747); install torch {_SAFE_TORCH} or later, or use a model folder"
        )


def _torch_is_unsafe() -> bool:
    return TorchVersion(torch.__version__) < _SAFE_TORCH


def allow_fairseq_checkpoints() -> None:
    """Allow-list the plain containers that fairseq pickles."""
    in_files = [argparse.Namespace]
    # On resuming, the first worker sends the others its checkpoint with the configuration parsed.
    between_workers = [
        _TensorPlaceholder,
        omegaconf.DictConfig,
        omegaconf.ListConfig,
        omegaconf.base.ContainerMetadata,
        omegaconf.base.Metadata,
        omegaconf.nodes.AnyNode,
        collections.defaultdict,
        typing.Any,
        dict,
        list,
        int,
    ]
    torch.serialization.add_safe_globals([*in_files, *between_workers])
    if _torch_is_unsafe():  # the stock commands open every checkpoint through this function
        checkpoint_utils.load_checkpoint_to_cpu = lambda path, *_, **__: refuse_unsafe_torch(path)
