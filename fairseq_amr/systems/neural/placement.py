"""Puts networks on the device that a user has named."""

from collections.abc import Iterable

import torch
from torch import nn

from fairseq_amr.errors import ModelError


def place(networks: Iterable[nn.Module], device: str | None) -> str:
    """Gives the device, which by default is a GPU if there is one."""
    device = device or ("cuda" if torch.cuda.is_available() else "cpu")
    try:
        for network in networks:
            network.to(device)
    except (RuntimeError, AssertionError, ImportError) as error:
        reason = str(error).splitlines()[0]
        raise ModelError(f"cannot use the device {device!r}: {reason}") from None
    return device
