"""Low-rank adaptation (Hu et al. 2022): a frozen matrix learns the product of two thin ones.

Unlike an adapter, that product can be added to the matrix, and then costs nothing in a search.
"""

from collections.abc import Callable
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

_GAIN = 2.0  # the paper's alpha over the rank


class LowRank(nn.Module):
    """It starts as the frozen layer."""

    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        self.frozen = frozen
        bound = frozen.in_features**-0.5
        self.down = nn.Parameter(torch.empty(rank, frozen.in_features).uniform_(-bound, bound))
        self.up = nn.Parameter(torch.zeros(rank, frozen.out_features))

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.flatten(0, -2)
        outputs = self.frozen(rows)
        down, up = self.down.to(outputs.dtype), self.up.to(outputs.dtype)  # for mixed precision
        outputs.addmm_(F.linear(rows, down), up, alpha=_GAIN)
        return outputs.unflatten(0, inputs.shape[:-1])

    def merged(self) -> nn.Linear:
        """Give one layer that computes the same."""
        layer = nn.Linear(self.frozen.in_features, self.frozen.out_features, device="meta")
        weight = self.frozen.weight.addmm(self.up.detach().T, self.down.detach(), alpha=_GAIN)
        layer.weight = nn.Parameter(weight, requires_grad=False)
        bias = self.frozen.bias
        layer.bias = None if bias is None else nn.Parameter(bias, requires_grad=False)
        return layer


def replace_layers(root: nn.Module, kind: type, by: Callable[[Any], nn.Module]) -> None:
    """Put something else in the place of each layer of a kind."""
    for module in list(root.modules()):
        for name, child in list(module.named_children()):
            if isinstance(child, kind):
                setattr(module, name, by(child))
