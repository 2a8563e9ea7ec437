"""What all encoders and decoders are to a search."""

from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple, Protocol, TypeVar

from torch import Tensor, nn

from fairseq_amr.nn.live_rows import LiveRows
from fairseq_amr.nn.memory import Memory
from fairseq_amr.nn.mixture import Likelihood
from fairseq_amr.tokens.dictionary import GraphDictionary

State = TypeVar("State")  # it has `reorder(rows, same_graphs=...)`


class Distribution(Protocol):
    def likelihood(self, target: Tensor) -> Likelihood: ...

    def log_probabilities(self) -> Tensor: ...


class Scored(NamedTuple):
    """What a criterion needs. Data-parallel training follows only what `forward` returns."""

    likelihood: Likelihood
    side_loss: Tensor | None = None  # weighted, and summed over the batch


class IncrementalState:
    """Holds what a decoder keeps between the steps of one search."""

    kept: Any = None


class Encoder(nn.Module):
    """Its `forward` turns a batch's source into a `Memory`."""

    def __init__(self, dictionary: GraphDictionary) -> None:
        super().__init__()
        self.dictionary = dictionary


class Decoder(nn.Module):
    skips_rows: ClassVar[bool] = False  # whether `next_scores` spends little on a row that is empty

    def __init__(self, dictionary: GraphDictionary) -> None:
        super().__init__()
        self.dictionary = dictionary

    def mixture(
        self, words: Tensor, memory: Memory, incremental_state: IncrementalState | None = None
    ) -> Distribution:
        """Give what follows each of `words`, (rows, length), that the state has not seen yet."""
        raise NotImplementedError

    def state_in(self, store: IncrementalState | None, start: Callable[[], State]) -> State:
        """Give the state of this search. With no search, it is a new one that is not kept."""
        store = store or IncrementalState()
        store.kept = store.kept or start()
        return store.kept

    def forward(
        self, words: Tensor, memory: Memory, incremental_state: IncrementalState | None = None
    ) -> Tensor:
        """Give log-probabilities: (rows, length, ids)."""
        scores = self.mixture(words, memory, incremental_state).log_probabilities()
        return scores.view(len(words), -1, scores.size(2))

    def next_scores(
        self, words: Tensor, memory: Memory, state: IncrementalState, live: LiveRows
    ) -> Tensor:
        """Give a search the log-probabilities of what follows `words`: (live rows, ids)."""
        # A decoder may offer a label in place of `<unk>`, and then it does not sum to 1.
        return live.take(self(words, memory, state)[:, -1]).log_softmax(1)
