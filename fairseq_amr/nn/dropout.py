"""Dropout that is cheap on a CPU, where torch spends a whole random number on each element."""

import torch
from torch import Tensor, nn

_LEVELS = 2**16


class Dropout(nn.Dropout):
    """Cuts each 64-bit random number into four draws, so `p` is met to within 1 in 65,536."""

    def forward(self, inputs: Tensor) -> Tensor:
        if not self.training:
            return inputs
        dropped = round(self.p * _LEVELS)
        if not (inputs.is_cpu and 0 < dropped < _LEVELS):
            return super().forward(inputs)
        numbers = torch.empty((inputs.numel() + 3) // 4, dtype=torch.int64).random_(-(2**63), None)
        draws = numbers.view(torch.int16)[: inputs.numel()].view(inputs.shape)
        kept = (draws >= dropped - _LEVELS // 2).view(torch.uint8).to(inputs.dtype)
        return inputs * kept.mul_(_LEVELS / (_LEVELS - dropped))
