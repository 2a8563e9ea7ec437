"""Frozen matrices that multiply in 8 bits during training, which some CPUs do four times faster.

Each row of the weights, of the inputs and of the gradients is scaled to fill the range by itself.
Nothing is learned in 8 bits, and evaluation uses the exact weights.
"""

from typing import Any

import torch
from torch import Tensor, nn


def is_fast() -> bool:
    """Without AVX-512 VNNI, torch multiplies integers in a plain loop."""
    capabilities: dict[str, Any] = getattr(torch.cpu, "get_capabilities", dict)()
    return bool(capabilities.get("avx512_vnni"))


class Int8Linear(nn.Linear):
    def __init__(self, exact: nn.Linear) -> None:
        super().__init__(exact.in_features, exact.out_features, device="meta")
        self.weight, self.bias = exact.weight, exact.bias
        self._rounded: tuple[Tensor, Tensor] | None = None

    def forward(self, inputs: Tensor) -> Tensor:
        if not (self.training and inputs.is_cpu and inputs.dtype == torch.float32):
            return super().forward(inputs)
        self._rounded = self._rounded or _round(self.weight.detach())
        outputs = _Product.apply(inputs.flatten(0, -2), *self._rounded)
        outputs = outputs.unflatten(0, inputs.shape[:-1])
        return outputs if self.bias is None else outputs + self.bias


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, weight: Tensor, steps: Tensor) -> Tensor:
        context.save_for_backward(weight, steps)
        return _multiply(inputs, weight.T).mul_(steps.T)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        weight, steps = context.saved_tensors
        return _multiply(gradient * steps.T, weight), None, None


def _round(rows: Tensor) -> tuple[Tensor, Tensor]:
    """Whole numbers, and what 1 stands for in each row: (rows, width), (rows, 1)"""
    largest = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True))
    steps = largest.clamp_min_(1e-30).div_(127)
    return (rows * steps.reciprocal()).round_().to(torch.int8), steps


def _multiply(rows: Tensor, matrix: Tensor) -> Tensor:
    whole, steps = _round(rows)
    return torch._int_mm(whole, matrix).float().mul_(steps)
