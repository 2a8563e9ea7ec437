"""A decoder layer as a search runs it: on its newest words, with as few calls as can be.

For one graph, a call from Python costs about as much as a small matrix product. So the weights are
looked up once a search, residuals are part of the products, and nothing is dropped out.
The tests hold it equal to `DecoderLayer`.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from fairseq_amr.nn.decoder_layer import Attention, DecoderLayer
from fairseq_amr.nn.history import History
from fairseq_amr.nn.live_rows import LiveRows
from fairseq_amr.nn.memory import Memory


class LayerStep:
    def __init__(self, layer: DecoderLayer) -> None:
        self._layer, self._heads = layer, layer.self_attention.heads
        self._to_entries = layer.self_attention.key_value.weight.T
        self._words = _Reader(layer.self_attention, layer.self_norm)
        self._nodes = _Reader(layer.graph_attention, layer.graph_norm)
        widen: Any
        narrow: Any
        widen, _, narrow = layer.feed_forward
        self._widen, self._narrow = ((each.bias, each.weight.T) for each in (widen, narrow))
        self._norm = _bound(layer.final_norm)

    def __call__(
        self, states: Tensor, live: LiveRows, memory: Memory, node_mask: Tensor, history: History
    ) -> Tensor:
        """states: (live rows, dim); node_mask: (graphs, heads, their rows, nodes), added"""
        graphs, dim = memory.states.size(0), states.size(1)
        new = live.spread(states.mm(self._to_entries)).view(graphs, -1, 2 * dim)
        words = self._by_head(history.extended(self._layer, new))
        states = self._words(states, live, words, history.mask)
        nodes = memory.cached(self._layer, partial(self._node_entries, memory))
        states = self._nodes(states, live, nodes, node_mask)
        (wide_bias, widen), (narrow_bias, narrow) = self._widen, self._narrow
        hidden = torch.addmm(wide_bias, states, widen).relu_()
        return self._norm(states.add_(narrow_bias).addmm_(hidden, narrow))

    def _node_entries(self, memory: Memory) -> Tensor:
        return self._by_head(memory.per_node(self._layer.graph_attention.key_value)).contiguous()

    def _by_head(self, entries: Tensor) -> Tensor:
        """(graphs, entries, 2 * dim) -> (graphs, 2, heads, entries, head dim)"""
        return entries.view(*entries.shape[:2], 2, self._heads, -1).permute(0, 2, 3, 1, 4)


class _Reader:
    """An attention, with its residual and its norm."""

    def __init__(self, attention: Attention, norm: nn.LayerNorm) -> None:
        self._query, self._output = attention.query.weight.T, attention.output.weight.T
        self._norm = _bound(norm)

    def __call__(self, states: Tensor, live: LiveRows, entries: Tensor, mask: Tensor) -> Tensor:
        """It overwrites `states`."""
        graphs, _, heads, _, width = entries.shape
        queries = live.spread(states.mm(self._query)).view(graphs, -1, heads, width)
        keys, values = entries.unbind(1)
        mixed = F.scaled_dot_product_attention(queries.transpose(1, 2), keys, values, mask)
        read = live.take(mixed.transpose(1, 2).reshape(-1, heads * width))
        return self._norm(states.addmm_(read, self._output))


def _bound(norm: nn.LayerNorm) -> Callable[[Tensor], Tensor]:
    arguments = (norm.normalized_shape, norm.weight, norm.bias, norm.eps)
    return lambda states: torch.layer_norm(states, *arguments)
