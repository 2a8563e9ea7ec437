"""A Transformer decoder that can copy from its memory (Wang, Wan and Jin 2020, section 3.4)."""

import torch
from torch import Tensor, nn

from fairseq_amr.nn.copy import CopyGenerator
from fairseq_amr.nn.decoder import Decoder, Distribution, IncrementalState
from fairseq_amr.nn.decoder_layer import DecoderLayer
from fairseq_amr.nn.dropout import Dropout
from fairseq_amr.nn.embedding import WordEmbedding, sinusoids
from fairseq_amr.nn.generated import PlainGenerator
from fairseq_amr.nn.history import History
from fairseq_amr.nn.memory import Memory
from fairseq_amr.systems.graph_transformer.feedback import CopyFeedback
from fairseq_amr.systems.graph_transformer.focus import Focus
from fairseq_amr.tokens.dictionary import GraphDictionary


class CopyDecoder(Decoder):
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
        self.heads, self.feedback, self.focus = heads, feedback, focus
        self.dropout = Dropout(dropout)
        self.layers = nn.ModuleList(DecoderLayer(dim, heads, dropout) for _ in range(layers))
        self.generator = generator

    def mixture(
        self, words: Tensor, memory: Memory, incremental_state: IncrementalState | None = None
    ) -> Distribution:
        return self.with_states(words, memory, incremental_state)[0]

    def with_states(
        self, words: Tensor, memory: Memory, incremental_state: IncrementalState | None = None
    ) -> tuple[Distribution, Tensor]:
        """`mixture`, and the last layer's states: (graphs, rows_per_graph * length, dim)"""
        searching = incremental_state is not None
        history = self.state_in(incremental_state, lambda: History(memory)) if searching else None
        start = history.length if history else 0
        words = words[:, start:]

        states = self.embedding(words)  # (rows, length, dim)
        states = states + sinusoids(start, words.size(1), like=states)  # Eq. 11
        feedback, focus, by_row = self.feedback, self.focus, history.by_row if history else {}
        if feedback is not None:
            inputs, said, by_row[feedback], named = feedback(words, memory, by_row.get(feedback))
            states = states + inputs
        if focus is not None:
            nearness, by_row[focus] = focus(named, memory, by_row.get(focus))
            *of_layers, of_copying = nearness.split(self.heads, dim=1)
        states = self.dropout(states)

        if history:
            history.advance(words.size(1))
        padding = torch.zeros_like(memory.present, dtype=states.dtype)
        padding = padding.masked_fill_(~memory.present, -torch.inf)[:, None, None]
        for index, layer in enumerate(self.layers):
            mask = padding + feedback.attention_bias(index, said) if feedback else padding
            states = layer(states, memory, mask + of_layers[index] if focus else mask, history)
        states = memory.by_graph(states)
        bias = feedback.copy_bias(states, said) if feedback else None
        if focus and bias is not None:
            bias = bias + of_copying[:, 0]
        return self.generator(states, memory, bias), states
