"""Lets `torch.load` open fairseq's checkpoints without letting it run pickled code."""

import argparse
import collections
import typing

import omegaconf
import torch
from fairseq.distributed.utils import _TensorPlaceholder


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
