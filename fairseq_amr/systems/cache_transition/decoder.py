"""An action LSTM and a word LSTM side by side (Jin's survey, section 3.3).

The action LSTM steps once a push. It reads the pushed concept, the evicted slot, the cache, the top
of the stack and a summary of the buffer. The word LSTM steps once a word or end of phrase. It reads
the last word, the action LSTM's state, and the pushed concept alone of all nodes (hard attention),
whose label it can copy. Both states choose the next word, and the next push.

Neither LSTM reads the other's later states, so in training each runs over its whole sequence.
"""

from dataclasses import dataclass
from functools import partial

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from fairseq_amr.nn.decoder import Decoder, IncrementalState
from fairseq_amr.nn.dropout import Dropout
from fairseq_amr.nn.embedding import WordEmbedding
from fairseq_amr.nn.linear import linear
from fairseq_amr.nn.memory import Memory
from fairseq_amr.nn.mixture import IMPOSSIBLE, Mixture
from fairseq_amr.nn.selection import Selection
from fairseq_amr.systems.cache_transition.configurations import Configurations, Runs
from fairseq_amr.systems.cache_transition.phrase_mixture import PhraseMixture
from fairseq_amr.systems.cache_transition.push_scorer import PushScorer, spread
from fairseq_amr.tokens.dictionary import EOS, PAD, GraphDictionary

LstmState = tuple[Tensor, ...] | None  # two of (1, rows, dim), once it has read something


@dataclass
class _State:
    walks: Runs
    actions: LstmState = None
    words: LstmState = None

    def reorder(self, rows: Tensor, *, same_graphs: bool = False) -> None:
        self.walks.reorder(rows)
        self.actions = self.actions and tuple(each[:, rows] for each in self.actions)
        self.words = self.words and tuple(each[:, rows] for each in self.words)


class TransitionDecoder(Decoder):
    def __init__(
        self,
        dictionary: GraphDictionary,
        embedding: WordEmbedding,
        output: nn.Module,
        *,
        dim: int,
        dropout: float,
        cache_size: int,
        cache_features: bool,
    ) -> None:
        super().__init__(dictionary)
        self.cache_size = cache_size
        self.cache_features = cache_features
        self.embedding = embedding
        self.dropout = Dropout(dropout)
        self.no_node = nn.Parameter(torch.randn(dim) * 0.1)
        self.slots = nn.Embedding(cache_size, dim)
        self.features = linear((cache_size + 2) * dim + 1, dim)
        self.action_lstm = nn.LSTM(2 * dim, dim, batch_first=True)
        self.word_lstm = nn.LSTM(3 * dim, dim, batch_first=True)
        self.word_readout = linear(3 * dim, dim)
        self.output = output
        self.gate = linear(3 * dim, 1, gain=0.1)
        self.push_readout = linear(3 * dim, dim)
        self.end = linear(dim, 1)
        self.push_scorer = PushScorer(dim, cache_size)

    def mixture(
        self, words: Tensor, memory: Memory, incremental_state: IncrementalState | None = None
    ) -> PhraseMixture:
        """With a state, the ids must come one at a time."""
        state = self.state_in(incremental_state, lambda: _State(Runs(memory, self.cache_size)))
        ids = words if incremental_state is None else words[:, -1:]
        first_push = self.dictionary.num_words + memory.num_slots
        pushes = ids - first_push  # below 0 for a word
        runs, at = self._run(pushes, state.walks, memory)

        concepts, held, features = self._read(runs, memory)
        inputs = self.dropout(torch.cat([concepts, features], dim=2))
        actions = self._step_actions(inputs, pushes[:, 0] >= 0, state)
        context = spread(torch.cat([concepts, actions], dim=2), at)  # (rows, length, 2 * dim)
        last = self.embedding(ids.masked_fill(pushes >= 0, EOS))
        inputs = self.dropout(torch.cat([last, context], dim=2))
        said, state.words = self.word_lstm(inputs, state.words)
        both = self.dropout(torch.cat([said, context], dim=2))

        concept = spread(runs.concept, at)  # (rows, length)
        unstarted = concept == memory.present.size(1)  # so there is no phrase to go on with
        labels = F.pad(memory.copy_ids, (0, 1)).gather(1, memory.by_graph(concept))
        choosing = self.push_readout(both)
        return PhraseMixture(
            end=self.end(choosing.tanh()).float().squeeze(2).masked_fill(unstarted, -IMPOSSIBLE),
            words=partial(self._words, both.flatten(0, 1), labels.view(-1, 1), memory.num_slots),
            pushes=self.push_scorer(choosing, memory, runs, held, at),
            finished=~spread(runs.buffer.any(2), at),
            first_push=first_push,
            eos=EOS,
            pad=PAD,
        )

    def _words(self, states: Tensor, labels: Tensor, num_slots: int, wanted: Selection) -> Mixture:
        """states: (positions, 3 * dim); labels: (positions, 1), all that each can copy"""
        states = wanted.take(states)[:, None]
        gate = self.gate(states).float()
        return Mixture(
            logits=self.output(self.dropout(self.word_readout(states))).float(),
            copy=torch.zeros_like(gate),
            gate=gate.squeeze(2),
            copy_ids=wanted.take(labels),
            num_slots=num_slots,
        )

    def _run(self, pushes: Tensor, walks: Runs, memory: Memory) -> tuple[Configurations, Tensor]:
        """The configurations as the decoder may see them, and each position's: (rows, length)."""
        opens = pushes >= 0
        opens[:, 0] = True  # the start, or the configuration that a search is in
        at = opens.cumsum(1) - 1
        by_push = pushes.new_full((len(pushes), int(at.max()) + 1), -1)
        runs = walks.advance(by_push.scatter_reduce_(1, at, pushes, "amax"))
        if not self.cache_features:
            runs = runs._replace(
                slot=torch.zeros_like(runs.slot),
                stack_top=torch.full_like(runs.stack_top, memory.present.size(1)),
                cache=torch.full_like(runs.cache, memory.present.size(1)),
            )
        return runs, at

    def _read(self, runs: Configurations, memory: Memory) -> tuple[Tensor, Tensor, Tensor]:
        """The states of the pushed concept and of the cache, and the configuration's features."""
        no_node = self.no_node.expand(len(memory.states), 1, -1)
        states = memory.cached(self, lambda: torch.cat([memory.states, no_node], dim=1))
        nodes = torch.cat([runs.concept[..., None], runs.stack_top[..., None], runs.cache], dim=2)
        picked = spread(states, nodes.reshape(len(states), -1)).view(*nodes.shape, -1)

        waiting = runs.buffer.sum(2, keepdim=True)
        weights = (runs.buffer / waiting.clamp_min(1)).to(states.dtype)
        buffer = (memory.by_graph(weights) @ memory.states).view(*waiting.shape[:2], -1)
        parts = [picked[:, :, 1:].flatten(2), buffer, (2 / (1 + waiting)).to(states.dtype)]
        features = self.features(torch.cat(parts, dim=2)) + self.slots(runs.slot)
        return picked[:, :, 0], picked[:, :, 2:], features

    def _step_actions(self, inputs: Tensor, pushing: Tensor, state: _State) -> Tensor:
        """In a search, the LSTM moves only for the rows that are `pushing`, (rows,)."""
        outputs, after = self.action_lstm(inputs, state.actions)
        if state.actions is not None:
            pairs = zip(after, state.actions, strict=True)
            after = tuple(torch.where(pushing[:, None], new, old) for new, old in pairs)
            outputs = after[0].transpose(0, 1)
        state.actions = after
        return outputs
