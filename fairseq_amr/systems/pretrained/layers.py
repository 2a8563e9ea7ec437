"""Transformer layers made of a pretrained model's parts, with room for adapters.

Hugging Face's own forward pass would copy every hypothesis's keys and values at each step of a
search, and its cache changes from release to release. These layers use `Memory` and `History`.
"""

from collections.abc import Callable, Iterable
from typing import Any

import torch
from torch import Tensor, nn

from fairseq_amr.nn.decoder_layer import Attention
from fairseq_amr.nn.dropout import Dropout
from fairseq_amr.nn.history import History
from fairseq_amr.nn.memory import Memory
from fairseq_amr.systems.pretrained.adapter import Adapter, Structure

_HEADROOM = 32


class Residual(nn.Module):
    """A block with its norm, which T5 applies before it and BART after."""

    def __init__(self, block: nn.Module, norm: nn.Module, *, norm_first: bool) -> None:
        super().__init__()
        self.block = block
        self.norm = norm
        self.norm_first = norm_first
        self.dropout = Dropout(0.0)
        self.adapter: Adapter | None = None

    def forward(
        self, states: Tensor, run: Callable[[Tensor], Tensor], graphs: Structure | None = None
    ) -> Tensor:
        if self.norm_first:
            states = states + self.dropout(run(self.norm(states)))
        else:
            states = self.norm(states + self.dropout(run(states)))
        return states if self.adapter is None else self.adapter(states, graphs)


class T5FeedForward(nn.Module):
    """T5 was trained in bfloat16, and this block's output can be too large for float16."""

    def __init__(self, theirs: Any) -> None:
        """`theirs` has `wi`, or for a gated block `wi_0` and `wi_1`; then `act` and `wo`."""
        super().__init__()
        for name in ("wi", "wi_0", "wi_1", "act", "wo"):
            setattr(self, name, getattr(theirs, name, None))
        if type(theirs.act).__name__ == "NewGELUActivation":  # the same function, in one pass
            self.act = nn.GELU(approximate="tanh")

    def forward(self: Any, inputs: Tensor) -> Tensor:
        hidden = self.act((self.wi or self.wi_0)(inputs))
        shrunk = hidden.dtype == torch.float16
        hidden = hidden / _HEADROOM if shrunk else hidden
        outputs = self.wo(hidden * self.wi_1(inputs) if self.wi_1 else hidden)
        return outputs.float() * _HEADROOM if shrunk else outputs


class Layer(nn.Module):
    def __init__(self, own: Residual, source: Residual | None, feed_forward: Residual) -> None:
        """`own` and `source` hold an `Attention`. An encoder's layer has no `source`."""
        super().__init__()
        self.own = own
        self.source = source
        self.feed_forward = feed_forward

    def encode(self, states: Tensor, mask: Tensor, graphs: Structure | None) -> Tensor:
        """states: (graphs, length, dim); mask: (graphs, heads, length, length), added"""
        states = self.own(states, lambda inputs: self._read_own(inputs, mask, None), graphs)
        return self.feed_forward(states, self.feed_forward.block)

    def decode(
        self, states: Tensor, mask: Tensor, memory: Memory, padding: Tensor, history: History | None
    ) -> Tensor:
        """states: (graphs, their words, dim); `mask` is for those words, `padding` for `memory`"""
        assert self.source is not None
        attention: Attention = self.source.block  # type: ignore[assignment]
        source = memory.cached(self, lambda: attention.key_value(memory.states))
        states = self.own(states, lambda inputs: self._read_own(inputs, mask, history))
        states = self.source(memory.by_graph(states), lambda x: attention(x, source, padding))
        return self.feed_forward(states, self.feed_forward.block)

    def _read_own(self, inputs: Tensor, mask: Tensor, history: History | None) -> Tensor:
        attention: Attention = self.own.block  # type: ignore[assignment]
        entries = attention.key_value(inputs)
        return attention(inputs, history.extended(self, entries) if history else entries, mask)


class RelativeBias(nn.Module):
    """T5's positions: a score for each head and each class of distance."""

    buckets: Tensor

    def __init__(self, table: nn.Embedding, buckets: Tensor) -> None:
        """`buckets` has the class of each distance from -n to n; any further is as the last."""
        super().__init__()
        self.table = table
        self.register_buffer("buckets", buckets, persistent=False)

    def forward(self, offsets: Tensor) -> Tensor:
        """The key's position less the query's: (batch, queries, keys) -> (batch, heads, ...)"""
        reach = len(self.buckets) // 2
        scores = self.table(self.buckets[offsets.clamp(-reach, reach) + reach])
        return scores.permute(0, 3, 1, 2).contiguous()


class Stack(nn.Module):
    """An encoder or a decoder, without the embeddings of its words."""

    def __init__(
        self,
        layers: Iterable[Layer],
        norm: nn.Module,
        *,
        positions: nn.Embedding | None = None,
        relative: RelativeBias | None = None,
    ) -> None:
        """`norm` follows the `positions` if there are any, and else the last layer."""
        super().__init__()
        self.layers: Iterable[Layer] = nn.ModuleList(layers)  # type: ignore[assignment]
        self.norm = norm
        self.positions = positions
        self.relative = relative
        self.dropout = Dropout(0.0)

    def enter(self, embeddings: Tensor, start: int = 0) -> Tensor:
        if self.positions is not None:
            places = torch.arange(start, start + embeddings.size(1), device=embeddings.device)
            last = self.positions.num_embeddings - 1
            embeddings = self.norm(embeddings + self.positions(places.clamp_max(last)))
            return self.dropout(embeddings)
        return self.dropout(embeddings.float())  # T5's states outgrow 16 bits; its norms go back

    def biased(self, mask: Tensor, offsets: Tensor) -> Tensor:
        return mask if self.relative is None else mask + self.relative(offsets)

    def leave(self, states: Tensor) -> Tensor:
        return self.norm(states) if self.positions is None else states
