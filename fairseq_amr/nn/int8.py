"""Frozen matrices that multiply in 8 bits, which an x86 CPU does two to four times as fast.

Each row of the weights, of the inputs and of the gradients is scaled to fill the range by itself,
so no row's result depends on the others in its batch. Nothing is learned in 8 bits.
"""

from functools import cache, cached_property
from typing import Any

import torch
from torch import Tensor, nn

_ZERO = 128  # the inputs are unsigned
_USUAL_ROWS = 256  # oneDNN lays a matrix out for a shape of input; without one, anew in each call


def is_fast() -> bool:
    """Tell whether this CPU has oneDNN's integer products, which need AVX2."""
    has_vectors = torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")
    return has_vectors and torch.backends.mkldnn.is_available()


@cache
def _largest_weight() -> int:
    """Without VNNI, pairs of products are summed in 16 bits, which 8-bit weights would overflow."""
    capabilities: dict[str, Any] = getattr(torch.cpu, "get_capabilities", dict)()
    return 127 if capabilities.get("avx512_vnni") else 63


class RoundedMatrix:
    """Multiplies rows by a matrix of (outputs, inputs)."""

    def __init__(self, matrix: Tensor) -> None:
        # A few of T5's input features have far larger weights than the rest. Scaling those columns
        # down, and the inputs up to match, shares the error between both (Xiao et al. 2023).
        self._columns = matrix.square().mean(0).clamp_min(1e-20).pow(0.25)
        balanced = matrix / self._columns
        steps = _largest(balanced) / _largest_weight()
        whole = (balanced / steps).round_().to(torch.int8).contiguous()
        self._packed = torch.ops.onednn.qlinear_prepack(whole, [_USUAL_ROWS, whole.size(1)])
        self._steps, self._zeros = steps[:, 0], torch.zeros(len(matrix), dtype=torch.long)

    def __call__(self, rows: Tensor) -> Tensor:
        """(rows, inputs) -> (rows, outputs)"""
        rows = rows * self._columns
        steps = _largest(rows).div_(_ZERO - 1)
        # By way of signed numbers, to which torch converts five times as fast.
        whole = rows.div_(steps).round_().to(torch.int8).view(torch.uint8).add_(_ZERO)
        product: Tensor = torch.ops.onednn.qlinear_pointwise(
            *(whole, 1.0, _ZERO),
            *(self._packed, self._steps, self._zeros, None),
            *(1.0, 0, torch.float32, "none", [], ""),
        )
        return product.mul_(steps)


class Rounded(nn.Module):
    """A linear layer for a search. It keeps no exact weights, and so a quarter of the memory."""

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        self._matrix, self._bias = RoundedMatrix(weight.detach()), bias

    def forward(self, inputs: Tensor) -> Tensor:
        outputs = self._matrix(inputs.flatten(0, -2)).unflatten(0, inputs.shape[:-1])
        return outputs if self._bias is None else outputs.add_(self._bias)


class Int8Linear(nn.Linear):
    """For training. Evaluation uses the exact weights."""

    def __init__(self, exact: nn.Linear) -> None:
        super().__init__(exact.in_features, exact.out_features, device="meta")
        self.weight, self.bias = exact.weight, exact.bias

    @cached_property
    def _rounded(self) -> tuple[RoundedMatrix, RoundedMatrix]:
        weight = self.weight.detach()
        return RoundedMatrix(weight), RoundedMatrix(weight.T)

    def forward(self, inputs: Tensor) -> Tensor:
        if not (self.training and inputs.is_cpu and inputs.dtype == torch.float32):
            return super().forward(inputs)
        outputs = _Product.apply(inputs.flatten(0, -2), *self._rounded)
        outputs = outputs.unflatten(0, inputs.shape[:-1]) if inputs.dim() > 2 else outputs
        return outputs if self.bias is None else outputs + self.bias


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, there: RoundedMatrix, back: RoundedMatrix) -> Tensor:
        context.back = back
        return there(inputs)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        return context.back(gradient), None, None


def _largest(rows: Tensor) -> Tensor:
    """(rows, width) -> (rows, 1), never 0"""
    return torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True)).clamp_min_(1e-30)
