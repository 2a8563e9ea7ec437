"""A Transformer decoder that can copy from its memory (Wang, Wan and Jin 2020, section 3.4)."""

from typing import Any

import torch
from fairseq.models import FairseqIncrementalDecoder
from torch import Tensor, nn

from fairseq_amr.data.dictionary import GraphDictionary
from fairseq_amr.modules.copy import CopyGenerator
from fairseq_amr.modules.decoder_layer import DecoderLayer
from fairseq_amr.modules.embedding import WordEmbedding, sinusoids
from fairseq_amr.modules.feedback import CopyFeedback
from fairseq_amr.modules.memory import Memory
from fairseq_amr.modules.mixture import Mixture

IncrementalState = dict[str, Any]


class CopyDecoder(FairseqIncrementalDecoder):
    def __init__(
        self,
        dictionary: GraphDictionary,
        embedding: WordEmbedding,
        generator: CopyGenerator,
        feedback: CopyFeedback | None,
        *,
        dim: int,
        heads: int,
        layers: int,
        dropout: float,
    ) -> None:
        super().__init__(dictionary)
        self.embedding = embedding
        self.feedback = feedback
        self.dropout = nn.Dropout(dropout)
        self.layers = nn.ModuleList(DecoderLayer(dim, heads, dropout) for _ in range(layers))
        self.generator = generator

    def forward(
        self,
        prev_output_tokens: Tensor,
        encoder_out: Memory,
        incremental_state: IncrementalState | None = None,
    ) -> tuple[Tensor, None]:
        """Log-probabilities, (rows, length, words + slots), which fairseq treats as logits."""
        mixture = self.mixture(prev_output_tokens, encoder_out, incremental_state)
        scores = mixture.log_probabilities()
        return scores.view(len(prev_output_tokens), -1, scores.size(2)), None

    def mixture(
        self, words: Tensor, memory: Memory, incremental_state: IncrementalState | None = None
    ) -> Mixture:
        """The next word after each of `words`, (rows, length), that the state has not seen yet."""
        cache = self.get_incremental_state(incremental_state, "cache") or {}  # each (rows, ...)
        self.set_incremental_state(incremental_state, "cache", cache)
        start, end = cache[self.layers[0]].size(1) if cache else 0, words.size(1)
        words = words[:, start:]

        states = self.embedding(words)  # (rows, length, dim)
        states = states + sinusoids(start, end - start, like=states)  # Eq. 11
        feedback = self.feedback
        if feedback is not None:
            inputs, said, cache[feedback] = feedback(words, memory, cache.get(feedback))
            states = states + inputs
        states = self.dropout(states)

        visible = None
        if end - start > 1:  # padding is on the right, so hiding the future hides it too
            visible = words.new_ones(end - start, end, dtype=torch.bool).tril(start)
        for index, layer in enumerate(self.layers):
            bias = feedback.attention_bias(index, said) if feedback else None
            states, cache[layer] = layer(states, memory, cache.get(layer), visible, bias)
        states = memory.by_graph(states)
        return self.generator(
            states, memory, feedback.copy_bias(states, said) if feedback else None
        )

    def reorder_incremental_state(
        self, incremental_state: IncrementalState, new_order: Tensor
    ) -> None:
        cache = self.get_incremental_state(incremental_state, "cache") or {}
        for owner, rows in cache.items():
            cache[owner] = rows.index_select(0, new_order)

    def reorder_incremental_state_scripting(
        self, incremental_state: IncrementalState, new_order: Tensor
    ) -> None:
        self.reorder_incremental_state(incremental_state, new_order)  # no submodule has state
