"""A decoder as fairseq's search wants it, from one that gives a mixture for each position."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple, Protocol, TypeVar

import torch
from fairseq.models import FairseqIncrementalDecoder
from torch import Tensor

from fairseq_amr.nn.memory import Memory
from fairseq_amr.nn.mixture import Likelihood

IncrementalState = dict[str, Any]


class Distribution(Protocol):
    def likelihood(self, target: Tensor) -> Likelihood: ...

    def log_probabilities(self) -> Tensor: ...


class Scored(NamedTuple):
    """What a criterion needs. Data-parallel training follows only what `forward` returns."""

    likelihood: Likelihood
    side_loss: Tensor | None = None  # weighted, and summed over the batch


class Reorderable(Protocol):
    def reorder(self, rows: Tensor) -> None: ...


State = TypeVar("State", bound=Reorderable)


class Decoder(FairseqIncrementalDecoder):
    def mixture(
        self, words: Tensor, memory: Memory, incremental_state: IncrementalState | None = None
    ) -> Distribution:
        """What follows each of `words`, (rows, length), that the state has not seen yet."""
        raise NotImplementedError

    def state_in(self, store: IncrementalState | None, start: Callable[[], State]) -> State:
        """The state of this search. With no search, a new one that is not kept."""
        state = self.get_incremental_state(store, "state") or start()
        self.set_incremental_state(store, "state", state)
        return state

    def forward(
        self,
        prev_output_tokens: Tensor,
        encoder_out: Memory,
        incremental_state: IncrementalState | None = None,
    ) -> tuple[Tensor, None]:
        """Log-probabilities, (rows, length, ids), which fairseq treats as logits."""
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

    def reorder_incremental_state(
        self, incremental_state: IncrementalState, new_order: Tensor
    ) -> None:
        if state := self.get_incremental_state(incremental_state, "state"):
            state.reorder(new_order)

    def reorder_incremental_state_scripting(
        self, incremental_state: IncrementalState, new_order: Tensor
    ) -> None:
        self.reorder_incremental_state(incremental_state, new_order)  # no submodule has state
