"""The LSTM decoder of Song et al. (2018): soft attention, with coverage and copying.

The LSTM reads the last word and the last context. Attention is additive, and sees how much each
node has been attended to so far. Its weights are also the distribution from which to copy,
once those of any roles and brackets are taken out. Coverage and copying can each be left out.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from fairseq_amr.nn.decoder import Decoder, Distribution, IncrementalState
from fairseq_amr.nn.dropout import Dropout
from fairseq_amr.nn.embedding import WordEmbedding
from fairseq_amr.nn.generated import Generated
from fairseq_amr.nn.linear import linear
from fairseq_amr.nn.memory import Memory
from fairseq_amr.nn.mixture import IMPOSSIBLE, Mixture
from fairseq_amr.tokens.dictionary import UNK, GraphDictionary


@dataclass
class _State:
    lstm: tuple[Tensor, Tensor]  # each (rows, dim)
    context: Tensor  # (rows, dim)
    coverage: Tensor  # (rows, nodes)
    length: int = 0

    def reorder(self, rows: Tensor, *, same_graphs: bool = False) -> None:
        self.lstm = (self.lstm[0][rows], self.lstm[1][rows])
        self.context, self.coverage = self.context[rows], self.coverage[rows]


class AttentionDecoder(Decoder):
    def __init__(
        self,
        dictionary: GraphDictionary,
        embedding: WordEmbedding,
        output: nn.Module,
        *,
        dim: int,
        dropout: float,
        coverage: bool,
        copying: str,
    ) -> None:
        super().__init__(dictionary)
        self.replaces_unk = copying == "unk"
        self.embedding = embedding
        self.dropout = Dropout(dropout)
        self.lstm = nn.LSTMCell(2 * dim, dim)
        self.key = linear(dim, dim, bias=False)
        self.query = linear(dim, dim)
        self.coverage = nn.Parameter(torch.randn(dim) * 0.5) if coverage else None
        self.score = linear(dim, 1, bias=False)
        self.readout = linear(2 * dim, dim)
        self.output = output
        self.gate = linear(3 * dim, 1, gain=0.1) if copying == "gate" else None

    def mixture(
        self, words: Tensor, memory: Memory, incremental_state: IncrementalState | None = None
    ) -> Distribution:
        state = self.state_in(incremental_state, lambda: self._start(memory))
        inputs = self.dropout(self.embedding(words[:, state.length :]))  # (rows, length, dim)
        steps = [self._step(word, memory, state) for word in inputs.unbind(1)]
        states, contexts, attention = (
            memory.by_graph(torch.stack(each, dim=1)) for each in zip(*steps, strict=True)
        )
        read = self.dropout(torch.cat([states, contexts], dim=2))
        logits = self.output(self.dropout(self.readout(read))).float()
        if memory.labels is not None:
            attention = attention.masked_fill(~memory.labels[:, None], IMPOSSIBLE).log_softmax(2)
        if self.gate is None:
            attended = memory.copy_ids.gather(1, attention.argmax(2)) if self.replaces_unk else None
            return Generated(logits, memory.num_slots, UNK, attended)
        return Mixture(
            logits=logits,
            copy=attention,
            gate=self.gate(torch.cat([read, memory.by_graph(inputs)], dim=2)).float().squeeze(2),
            copy_ids=memory.copy_ids,
            num_slots=memory.num_slots,
        )

    def _start(self, memory: Memory) -> _State:
        mean = memory.states.sum(1) / memory.present.sum(1, keepdim=True)
        mean = mean.repeat_interleave(memory.rows_per_graph, dim=0)
        coverage = mean.new_zeros(len(mean), memory.present.size(1))
        return _State((mean.tanh(), mean), torch.zeros_like(mean), coverage)

    def _step(self, word: Tensor, memory: Memory, state: _State) -> tuple[Tensor, Tensor, Tensor]:
        """The LSTM's output, the context, and the log of the attention, each (rows, ...)."""
        state.lstm = self.lstm(torch.cat([word, state.context], dim=1), state.lstm)
        keys = memory.cached(self, lambda: memory.per_node(self.key))[:, None]
        queries = memory.by_graph(self.query(state.lstm[0])[:, None])[:, :, None]
        hidden = keys + queries
        if self.coverage is not None:
            covered = memory.by_graph(state.coverage[:, None])[..., None]
            hidden = torch.addcmul(hidden, covered, self.coverage)
        scores = self.score(hidden.tanh()).squeeze(3).float()  # (graphs, rows_per_graph, nodes)
        attention = scores.masked_fill(~memory.present[:, None], IMPOSSIBLE).log_softmax(2)
        weights = attention.exp().to(memory.states.dtype)
        state.context = (weights @ memory.states).flatten(0, 1)
        state.coverage = state.coverage + weights.flatten(0, 1)
        state.length += 1
        return state.lstm[0], state.context, attention.flatten(0, 1)
