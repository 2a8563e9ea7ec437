"""Runs a pretrained decoder a step at a time, on beams of any widths and with no padding.

Nearly all of its time goes into matrix products, which get just one row for each hypothesis. Each
graph is encoded alone and keeps its own keys and values, so a long graph costs a short one nothing,
and nothing of the source is copied when a graph is finished.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate
from typing import Any, NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

from fairseq_amr.nn.history import History
from fairseq_amr.nn.memory import Memory


class Move(NamedTuple):
    """How a hypothesis comes from the last step's."""

    parent: int  # its place in the graph's last beam
    subword: int


class _Rectangle(NamedTuple):
    """`History` has as many slots for each graph. A narrow beam fills them with its last row."""

    rows: Tensor  # (graphs, width) the row in each slot
    slots: Tensor  # (rows,) the first slot of each row
    mask: Tensor  # (graphs, heads, width, entries)


class RaggedDecoding:
    """One network's progress through some graphs, which are known by their places."""

    def __init__(self, network: Any, sources: Sequence[Any]) -> None:
        """Each source is a batch of one graph."""
        self._decoder = network.decoder
        self._layers = list(network.decoder.stack.layers)
        self._sources: dict[int, list[tuple[Tensor, ...]]] = {}  # each layer's keys and values
        for graph, source in enumerate(sources):
            memory: Memory = network.encoder(source)
            self._sources[graph] = [_entries(each.source.block, memory) for each in self._layers]
        # A history needs only the number of graphs from its memory.
        self._history = History(replace(memory, present=memory.present.expand(len(sources), -1)))
        self._width, self._device = 1, memory.states.device

    def first_scores(self) -> Tensor:
        """Give the log-probabilities of each graph's first subword: (graphs, ids)."""
        for subword in self._decoder.opening:
            scores = self.next_scores({graph: [Move(0, subword)] for graph in self._sources})
        return scores

    def next_scores(self, beams: Mapping[int, Sequence[Move]]) -> Tensor:
        """Give (rows, ids) for all these hypotheses. A graph that is left out is finished."""
        decoder, position = self._decoder, self._history.length
        rectangle, widths = self._advance(beams), [len(moves) for moves in beams.values()]
        subwords = self._longs([[move.subword] for moves in beams.values() for move in moves])
        states = decoder.stack.enter(decoder.words(subwords) * decoder.word_scale, position)
        for layer, *sources in zip(self._layers, *self._sources.values(), strict=True):
            states = layer.own(states, partial(self._read_own, layer, rectangle))
            states = layer.source(states, partial(_read_sources, layer, sources, widths))
            states = layer.feed_forward(states, layer.feed_forward.block)  # (rows, 1, dim)
        return decoder.output(decoder.stack.leave(states), subwords).log_probabilities()[:, 0]

    def _advance(self, beams: Mapping[int, Sequence[Move]]) -> _Rectangle:
        widths = [len(moves) for moves in beams.values()]
        width, firsts = max(widths), accumulate(widths, initial=0)
        rows = self._longs(
            [
                [a + min(n, w - 1) for n in range(width)]
                for w, a in zip(widths, firsts, strict=False)
            ]
        )
        slots = [place * width + n for place, own in enumerate(widths) for n in range(own)]
        earlier = {graph: place * self._width for place, graph in enumerate(self._sources)}
        parents = [earlier[graph] + move.parent for graph in beams for move in beams[graph]]
        self._history.reorder(self._longs(parents)[rows.flatten()])
        self._history.advance(1)
        self._sources, self._width = {graph: self._sources[graph] for graph in beams}, width
        return _Rectangle(rows, self._longs(slots), self._decoder.positioned(self._history.mask))

    def _read_own(self, layer: Any, rectangle: _Rectangle, inputs: Tensor) -> Tensor:
        """(rows, 1, dim) -> the same"""
        attention, (rows, slots, mask) = layer.own.block, rectangle
        queries = F.embedding(rows, attention.query(inputs[:, 0]))  # (graphs, width, dim)
        entries = self._history.extended(
            layer, F.embedding(rows, attention.key_value(inputs[:, 0]))
        )
        keys, values = (_by_head(attention, each) for each in entries.chunk(2, dim=2))
        mixed = F.scaled_dot_product_attention(_by_head(attention, queries), keys, values, mask)
        by_slot = mixed.transpose(1, 2).reshape(rows.numel(), 1, -1)
        return attention.output(by_slot.index_select(0, slots))

    def _longs(self, values: Sequence[object]) -> Tensor:
        return torch.tensor(values, device=self._device)


def _entries(attention: Any, memory: Memory) -> tuple[Tensor, ...]:
    """Give a graph's keys and values, each (1, heads, length, head dim)."""
    parts = attention.key_value(memory.states).chunk(2, dim=2)
    return tuple(_by_head(attention, each).contiguous() for each in parts)


def _read_sources(
    layer: Any, sources: Sequence[tuple[Tensor, ...]], widths: list[int], inputs: Tensor
) -> Tensor:
    """(rows, 1, dim) -> the same"""
    attention = layer.source.block
    queries = _by_head(attention, attention.query(inputs).transpose(0, 1)).split(widths, dim=2)
    mixed = [
        F.scaled_dot_product_attention(own, keys, values)
        for own, (keys, values) in zip(queries, sources, strict=True)
    ]
    return attention.output(torch.cat(mixed, dim=2).permute(2, 0, 1, 3).flatten(2))


def _by_head(attention: Any, states: Tensor) -> Tensor:
    """(batch, length, dim) -> (batch, heads, length, head dim)"""
    return states.view(*states.shape[:2], attention.heads, -1).transpose(1, 2)
