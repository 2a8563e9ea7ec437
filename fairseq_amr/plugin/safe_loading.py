"""Lets `torch.load` open fairseq's checkpoints without letting it run pickled code."""

import argparse
import collections
from typing import Any

import omegaconf
import torch
from fairseq import checkpoint_utils
from fairseq.distributed.utils import _TensorPlaceholder

from fairseq_amr.systems.neural.checkpoint import refuse_unsafe_torch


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
        Any,
        dict,
        list,
        int,
    ]
    torch.serialization.add_safe_globals([*in_files, *between_workers])
    load = checkpoint_utils.load_checkpoint_to_cpu  # the stock commands open each through this

    def load_safely(path: str, *others: Any, **options: Any) -> Any:
        refuse_unsafe_torch(path)
        return load(path, *others, **options)

    checkpoint_utils.load_checkpoint_to_cpu = load_safely
