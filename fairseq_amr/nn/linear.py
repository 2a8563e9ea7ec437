"""Linear maps with the initialisation that Transformers use."""

from torch import nn


def linear(inputs: int, outputs: int, *, bias: bool = True, gain: float = 1.0) -> nn.Linear:
    layer = nn.Linear(inputs, outputs, bias=bias)
    nn.init.xavier_uniform_(layer.weight, gain=gain)
    if bias:
        nn.init.zeros_(layer.bias)
    else:  # fairseq would take every parameter that is None for one shared tensor, and log each
        del layer.bias
        vars(layer)["bias"] = None
    return layer


def feed_forward(inputs: int, inner: int, outputs: int, activation: nn.Module) -> nn.Sequential:
    """Eq. 3. It starts small beside its residual, which steadies a deep post-norm stack."""
    return nn.Sequential(linear(inputs, inner), activation, linear(inner, outputs, gain=0.5))
