"""A Transformer decoder that can copy from its memory (Wang, Wan and Jin 2020, section 3.4)."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from fairseq_amr.nn.copy import CopyGenerator
from fairseq_amr.nn.decoder import Decoder, Distribution, IncrementalState
from fairseq_amr.nn.decoder_layer import DecoderLayer
from fairseq_amr.nn.dropout import Dropout
from fairseq_amr.nn.embedding import WordEmbedding, sinusoids
from fairseq_amr.nn.generated import PlainGenerator
from fairseq_amr.nn.history import History
from fairseq_amr.nn.layer_step import LayerStep
from fairseq_amr.nn.live_rows import ALL_ROWS, LiveRows
from fairseq_amr.nn.memory import Memory
from fairseq_amr.systems.graph_transformer.feedback import CopyFeedback
from fairseq_amr.systems.graph_transformer.focus import Focus
from fairseq_amr.tokens.dictionary import GraphDictionary

_USUAL_LENGTH = 32


class CopyDecoder(Decoder):
    skips_rows = True

    def __init__(
        self,
        dictionary: GraphDictionary,
        embedding: WordEmbedding,
        generator: CopyGenerator | PlainGenerator,
        feedback: CopyFeedback | None,
        focus: Focus | None,
        *,
        dim: int,
        heads: int,
        layers: int,
        dropout: float,
    ) -> None:
        super().__init__(dictionary)
        self.embedding = embedding
        self.feedback, self.focus = feedback, focus
        self.dropout = Dropout(dropout)
        self.layers = nn.ModuleList(DecoderLayer(dim, heads, dropout) for _ in range(layers))
        self.generator = generator

    def mixture(
        self, words: Tensor, memory: Memory, incremental_state: IncrementalState | None = None
    ) -> Distribution:
        if incremental_state is None:
            return self.with_states(words, memory)[0]
        states, bias = self._step(words, memory, incremental_state, ALL_ROWS)
        return self.generator(states, memory, bias)

    def with_states(self, words: Tensor, memory: Memory) -> tuple[Distribution, Tensor]:
        """`mixture`, and the last layer's states: (graphs, rows_per_graph * length, dim)"""
        states = self.embedding(words)  # (rows, length, dim)
        states = states + sinusoids(0, words.size(1), like=states)  # Eq. 11
        states, bearings = self._with_bearings(states, words, memory, {})
        states = self.dropout(states)
        for layer, mask in zip(self.layers, bearings.masks, strict=True):
            states = layer(states, memory, mask)
        states = memory.by_graph(states)
        return self.generator(states, memory, self._copy_bias(states, bearings)), states

    @torch.no_grad()
    def next_scores(
        self, words: Tensor, memory: Memory, state: IncrementalState, live: LiveRows
    ) -> Tensor:
        states, bias = self._step(words, memory, state, live)
        return self.generator.next_scores(states, memory, bias, live)

    def _step(
        self, words: Tensor, memory: Memory, state: IncrementalState, live: LiveRows
    ) -> tuple[Tensor, Any]:
        """Give the last layer's states for the words that are new, and their bias for copying."""
        search = self.state_in(state, lambda: _Search(memory, self.layers))
        words = words[:, search.length :]
        states = self.embedding(words)
        states += search.positions(states)
        states, bearings = self._with_bearings(states, words, memory, search.by_row)
        search.advance(words.size(1))
        states = live.take(states.flatten(0, 1))
        for layer, mask in zip(search.layers, bearings.masks, strict=True):
            states = layer(states, live, memory, mask, search)
        states = live.spread(states).view(len(memory.states), -1, states.size(1))
        return states, self._copy_bias(states, bearings)

    def _with_bearings(
        self, states: Tensor, words: Tensor, memory: Memory, by_row: dict[nn.Module, Tensor]
    ) -> tuple[Tensor, "_Bearings"]:
        """Add the feedback to the input. `by_row` has what earlier words left, and is updated."""
        feedback, focus, layers = self.feedback, self.focus, len(self.layers)
        padding = memory.cached(self, lambda: memory.present.to(states.dtype).log()[:, None, None])
        if feedback is None:
            return states, _Bearings([padding] * layers)
        inputs, said, by_row[feedback], named = feedback(words, memory, by_row.get(feedback))
        masks, nearness = padding + feedback.attention_bias(said), None
        if focus is not None:
            biases, by_row[focus] = focus(named, memory, by_row.get(focus))
            masks, nearness = masks + biases[:, :-1], biases[:, -1]
        return states + inputs, _Bearings(masks.chunk(layers, dim=1), said, nearness)

    def _copy_bias(self, states: Tensor, bearings: "_Bearings") -> Tensor | None:
        if self.feedback is None or bearings.said is None:
            return None
        bias = self.feedback.copy_bias(states, bearings.said)
        return bias if bias is None or bearings.nearness is None else bias + bearings.nearness


class _Bearings(NamedTuple):
    """Where in its graph each word stands."""

    masks: Sequence[Tensor]  # for each layer (graphs, heads, their words, nodes), added to scores
    said: Tensor | None = None  # (graphs, their words, nodes)
    nearness: Tensor | None = None  # the same shape: the focus's bias for copying


class _Search(History):
    """A history, with what else the steps of a search share."""

    def __init__(self, memory: Memory, layers: Iterable[Any]) -> None:
        super().__init__(memory)
        self.layers = list(map(LayerStep, layers))
        self._positions = sinusoids(0, _USUAL_LENGTH, like=memory.states)

    def positions(self, new: Tensor) -> Tensor:
        """Give the encodings of the next words, whose states are (rows, length, dim)."""
        end = self.length + new.size(1)
        if end > len(self._positions):
            self._positions = sinusoids(0, 2 * end, like=new)
        return self._positions[self.length : end]
