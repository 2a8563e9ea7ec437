"""A Transformer decoder that can copy from its memory (Wang, Wan and Jin 2020, section 3.4)."""

from dataclasses import replace
from typing import Any

import torch
from fairseq.models import FairseqIncrementalDecoder
from torch import Tensor, nn

from fairseq_amr.data.dictionary import GraphDictionary
from fairseq_amr.modules.copy import CopyGenerator
from fairseq_amr.modules.decoder_layer import DecoderLayer
from fairseq_amr.modules.dropout import Dropout
from fairseq_amr.modules.embedding import WordEmbedding, sinusoids
from fairseq_amr.modules.feedback import CopyFeedback
from fairseq_amr.modules.history import History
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
        self.dropout = Dropout(dropout)
        self.layers = nn.ModuleList(DecoderLayer(dim, heads, dropout) for _ in range(layers))
        self.generator = generator

    def forward(
        self,
        prev_output_tokens: Tensor,
        encoder_out: Memory,
        incremental_state: IncrementalState | None = None,
    ) -> tuple[Tensor, None]:
        """Log-probabilities, (rows, length, words + slots), which fairseq treats as logits."""
        words, memory = prev_output_tokens, encoder_out
        if incremental_state == {} and words.size(1) == 1 and memory.rows_per_graph > 1:
            # At the first step of a search, the hypotheses of a graph are all the same.
            beam, single = memory.rows_per_graph, replace(memory, rows_per_graph=1)
            scores, _ = self.forward(words[::beam], single, incremental_state)
            rows = torch.arange(len(words), device=words.device) // beam
            self.reorder_incremental_state(incremental_state, rows)
            return scores.index_select(0, rows), None
        scores = self.mixture(words, memory, incremental_state).log_probabilities()
        return scores.view(len(words), -1, scores.size(2)), None

    def mixture(
        self, words: Tensor, memory: Memory, incremental_state: IncrementalState | None = None
    ) -> Mixture:
        """The next word after each of `words`, (rows, length), that the state has not seen yet."""
        history = None
        if incremental_state is not None:
            history = self.get_incremental_state(incremental_state, "history") or History(memory)
            self.set_incremental_state(incremental_state, "history", history)
        start = history.length if history else 0
        words = words[:, start:]

        states = self.embedding(words)  # (rows, length, dim)
        states = states + sinusoids(start, words.size(1), like=states)  # Eq. 11
        feedback = self.feedback
        if feedback is not None:
            by_row = history.by_row if history else {}
            inputs, said, by_row[feedback] = feedback(words, memory, by_row.get(feedback))
            states = states + inputs
        states = self.dropout(states)

        if history:
            history.advance(words.size(1))
        padding = torch.zeros_like(memory.present, dtype=states.dtype)
        padding = padding.masked_fill_(~memory.present, -torch.inf)[:, None, None]
        for index, layer in enumerate(self.layers):
            mask = padding + feedback.attention_bias(index, said) if feedback else padding
            states = layer(states, memory, mask, history)
        states = memory.by_graph(states)
        return self.generator(
            states, memory, feedback.copy_bias(states, said) if feedback else None
        )

    def reorder_incremental_state(
        self, incremental_state: IncrementalState, new_order: Tensor
    ) -> None:
        if history := self.get_incremental_state(incremental_state, "history"):
            history.reorder(new_order)

    def reorder_incremental_state_scripting(
        self, incremental_state: IncrementalState, new_order: Tensor
    ) -> None:
        self.reorder_incremental_state(incremental_state, new_order)  # no submodule has state
