"""fairseq's `adam` on torch's kernels that update all parameters in one pass.

The stock one makes about ten passes over each tensor, one call at a time.
"""

from collections.abc import Iterable
from typing import Any

import torch
from fairseq.optim import FairseqOptimizer, register_optimizer
from fairseq.optim.adam import FairseqAdam, FairseqAdamConfig


class _AdamW(torch.optim.AdamW):
    supports_flat_params = True  # fairseq's fp16 training asks


@register_optimizer("fused_adam", dataclass=FairseqAdamConfig)
class FusedAdam(FairseqAdam):
    def __init__(self, cfg: FairseqAdamConfig, params: Iterable[torch.nn.Parameter]) -> None:
        FairseqOptimizer.__init__(self, cfg)
        self._optimizer = _AdamW(params, fused=True, **self.optimizer_config)

    def multiply_grads(self, factor: Any) -> None:
        torch._foreach_mul_([p.grad for p in self.params if p.grad is not None], float(factor))

    def clip_grad_norm(self, max_norm: float, aggregate_norm_fn: Any = None) -> torch.Tensor:
        if aggregate_norm_fn is not None:  # the parameters are sharded
            return super().clip_grad_norm(max_norm, aggregate_norm_fn)
        params = list(self.params)
        norm = torch.nn.utils.get_total_norm([p.grad for p in params if p.grad is not None])
        if max_norm > 0:
            torch.nn.utils.clip_grads_with_norm_(params, max_norm, norm)
        return norm
