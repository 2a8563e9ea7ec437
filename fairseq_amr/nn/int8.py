"""Frozen matrices that multiply in 8 bits, which an x86 CPU does two to four times as fast.

Each row of the weights, of the inputs and of the gradients is scaled to fill the range by itself,
so no row's result depends on the others in its batch. Nothing is learned in 8 bits.

torch has two libraries for this. oneDNN is a tenth faster on the hundreds of rows of training, but
without AVX-512 it lays the matrix out anew in each call. FBGEMM does that once, and so is three
times as fast on the few rows of a search.
"""

import math
import warnings
from functools import cache, cached_property
from typing import Any

import torch
from torch import Tensor, nn

_ZERO = 128  # the inputs are unsigned
_ROTATED = 32  # features at a time
_USUAL_ROWS = 256  # oneDNN lays a matrix out for a shape of input; without one, anew in each call


def is_fast() -> bool:
    """Tell whether this CPU has both libraries' integer products, which need AVX2."""
    has_vectors = torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")
    has_fbgemm = "fbgemm" in torch.backends.quantized.supported_engines
    return has_vectors and has_fbgemm and torch.backends.mkldnn.is_available()


@cache
def _largest_weight() -> int:
    """Without VNNI, pairs of products are summed in 16 bits, which 8-bit weights would overflow."""
    capabilities: dict[str, Any] = getattr(torch.cpu, "get_capabilities", dict)()
    return 127 if capabilities.get("avx512_vnni") else 63


def _column_scales(matrix: Tensor) -> Tensor:
    """A few of T5's input features have far larger weights than the rest. Scaling those columns
    down, and the inputs up to match, shares the error between both (Xiao et al. 2023).
    """
    return matrix.square().mean(0).clamp_min(1e-20).pow(0.25)


def _whole(matrix: Tensor) -> tuple[Tensor, Tensor]:
    """Write a matrix as whole numbers, times a step for each row."""
    steps = _largest(matrix) / _largest_weight()
    return (matrix / steps).round_().to(torch.int8).contiguous(), steps[:, 0]


@cache
def _hadamard(size: int) -> Tensor:
    """Give a rotation that spreads each of `size` features evenly over all. That is a power of 2.

    >>> (2 * _hadamard(4)).round().int().tolist()
    [[1, 1, 1, 1], [1, -1, 1, -1], [1, 1, -1, -1], [1, -1, -1, 1]]
    """
    if size == 1:
        return torch.ones(1, 1)
    return torch.kron(torch.tensor([[1.0, 1.0], [1.0, -1.0]]) / 2**0.5, _hadamard(size // 2))


class RoundedMatrix:
    """Multiplies many rows by a matrix of (outputs, inputs)."""

    def __init__(self, matrix: Tensor) -> None:
        self._columns = _column_scales(matrix)
        whole, self._steps = _whole(matrix / self._columns)
        self._packed = torch.ops.onednn.qlinear_prepack(whole, [_USUAL_ROWS, whole.size(1)])
        self._zeros = torch.zeros(len(matrix), dtype=torch.long)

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

    def __init__(self, weight: Tensor, bias: Tensor | None, *, spiky: bool = False) -> None:
        """Rows are `spiky` if a few of their features dwarf the rest, which rounding would wipe
        out. Such rows and the weights are first rotated, to even them out (Ashkboos et al. 2024).
        """
        super().__init__()
        self._columns = _column_scales(weight := weight.detach())
        self._rotation = _hadamard(math.gcd(weight.size(1), _ROTATED)) if spiky else None
        whole, steps = _whole(self._rotated(weight / self._columns))
        zeros = torch.zeros(len(whole), dtype=torch.long)
        with warnings.catch_warnings():  # FBGEMM takes only this deprecated type of tensor
            warnings.filterwarnings("ignore", ".*quantized tensor creation")
            matrix = torch._make_per_channel_quantized_tensor(whole, steps.double(), zeros, 0)
        self._packed, self._bias = torch.ops.quantized.linear_prepack(matrix, None), bias

    def forward(self, inputs: Tensor) -> Tensor:
        rows = self._rotated(inputs * self._columns)
        largest = _largest(rows)
        outputs: Tensor = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32(
            rows.div_(largest), 1 / (_ZERO - 1), _ZERO, self._packed
        ).mul_(largest)
        return outputs if self._bias is None else outputs.add_(self._bias)

    def _rotated(self, rows: Tensor) -> Tensor:
        if self._rotation is None:
            return rows
        return (rows.reshape(-1, len(self._rotation)) @ self._rotation).view(rows.shape)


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
    """(..., width) -> (..., 1), never 0"""
    return rows.abs().amax(-1, keepdim=True).clamp_min_(1e-30)
