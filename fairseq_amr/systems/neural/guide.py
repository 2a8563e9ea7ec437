"""Steers a beam search toward saying each label of a graph, and no more often than it is there.

Words are grouped into classes that say the same label ("go" and "went", "-" and "not"). A word
earns a reward while its class is still owed, and pays once that is used up. A hypothesis that has
said everything has earned the same sum as any other, so the reward only decides which ones stay in
the beam. It is small, or all labels would come first and the grammar be dropped.
Closing the sentence while something is owed costs more, at its full stop and not just at its end,
so what is missing has to go inside it.

Nothing is kept between steps, and no tensor is read on the host: what has been said is counted.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from fairseq_amr.english.escape import JOINER
from fairseq_amr.faithful.pausing import give_way
from fairseq_amr.graph.graph import Graph
from fairseq_amr.nn.graph_batch import padded
from fairseq_amr.systems.neural.demands import ANY_WORD, Demand, WordClasses, demands_of
from fairseq_amr.tokens.dictionary import EOS, PAD

STOPS = (".", "?", "!", "...")
_LONGEST_PERIOD = 3


@dataclass(frozen=True, kw_only=True)
class Weights:
    """In nats. Chosen on the dev sets of the open mix."""

    concept: float = 0.3  # for saying one
    essential: float = 0.8  # for saying a number, a negation or a part of a name
    repeat: float = 1.5  # against saying any of these once too often
    invention: float = 8.0  # against a fact that the graph lacks, a loop, or what is no word
    breach: float = 4.0  # against breaking off a name
    closing: float = 7.0  # against closing, as a multiple of the rewards still to be earned
    # Against each further word, once so many have said nothing new. This is what ends a loop.
    stalls: tuple[tuple[int, float], ...] = ((8, 1.0), (14, 10.0))

    def reward(self, demand: Demand) -> float:
        return self.essential if demand.essential else self.concept * demand.insistence

    def times(self, strength: float) -> "Weights":
        return replace(
            self, essential=strength * self.essential, invention=strength * self.invention
        )


class Guide:
    """For one batch. Column 0 of its tables is for the words of no class."""

    def __init__(
        self,
        vocabulary: WordClasses,
        weights: Weights,
        graphs: Sequence[Graph],
        copy_ids: Tensor,
        size: int,
    ) -> None:
        self._weights = weights
        pad, device = PAD, copy_ids.device
        found = []
        for graph, labels in zip(graphs, copy_ids.tolist(), strict=True):
            give_way()
            found.append(demands_of(graph, labels, vocabulary))
        demands = [[Demand([pad]), *each.classes] for each in found]
        sequels = [[i for ids in each.sequels for i in ids] for each in found]
        self._sequels = padded(sequels, pad).to(device).unflatten(1, (-1, 3))  # (graphs, most, 3)
        misfits = [[i for ids in each.misfits for i in ids] for each in found]
        self._misfits = padded(misfits, pad).to(device).unflatten(1, (-1, 2))
        ids = [[index for each in row for index in each.ids] for row in demands]
        columns = [[place for place, each in enumerate(row) for _ in each.ids] for row in demands]
        self._ids = padded(ids, pad).to(device)  # (graphs, members)
        self._columns = padded(columns, 0).to(device)
        self._column_of = self._ids.new_zeros(len(graphs), size)
        self._column_of.scatter_(1, self._ids, self._columns)
        self._owed = padded([[each.owed for each in row] for row in demands], 0).to(device)
        self._mentions = padded([[each.mentions for each in row] for row in demands], 0).to(device)
        rewards = [torch.tensor(list(map(weights.reward, row))) for row in demands]
        self._rewards = pad_sequence(rewards, batch_first=True).to(device)  # (graphs, classes)
        is_fact = torch.zeros(size, dtype=torch.bool, device=device)
        is_fact[vocabulary.facts] = True
        self._invention = weights.invention * (is_fact & (self._column_of == 0))  # (graphs, ids)
        stops = vocabulary.ids_of(joiner + stop for joiner in ("", JOINER) for stop in STOPS)
        self._stops = copy_ids.new_tensor(stops)
        one_sentence = [graph.nodes[0].label != "multi-sentence" for graph in graphs]
        self._one_sentence = torch.tensor(one_sentence, device=device)

    @property
    def earnings(self) -> list[float]:
        """For each graph, the rewards of a sentence that says it all."""
        return (self._owed * self._rewards).sum(1).tolist()

    def adjust(self, lprobs: Tensor, words: Tensor, graphs: Tensor) -> None:
        """lprobs: (graphs, beam, ids), changed in place; words: (graphs * beam, length)"""
        size, beam = lprobs.shape[:2]
        owed, mentions, rewards = (
            table[graphs, None] for table in (self._owed, self._mentions, self._rewards)
        )
        columns = self._column_of[graphs[:, None, None], words.view(size, beam, -1)]
        said = _counts(columns, owed.size(2))  # (graphs, beam, classes)
        stall = lprobs.new_zeros(size, beam, 1)
        for patience, penalty in self._weights.stalls:
            if words.size(1) > patience:
                earlier = _counts(columns[:, :, :-patience], owed.size(2))
                stall += penalty * ((said == earlier) | (earlier >= mentions)).all(2, keepdim=True)

        gains = rewards * (said < owed) + stall * (said < mentions)
        gains -= self._weights.repeat * ((said >= mentions) & (owed > 0))
        if words.size(1) > self._weights.stalls[0][0]:
            lprobs -= stall
        members, ids = (
            table[graphs, None].expand(-1, beam, -1) for table in (self._columns, self._ids)
        )
        lprobs.scatter_add_(2, ids, gains.gather(2, members).to(lprobs))
        lprobs -= self._invention.index_select(0, graphs)[:, None]

        last, misfit = self._misfits[graphs, None].expand(-1, beam, -1, -1).unbind(3)
        barred = (last == ANY_WORD) | (last == words[:, -1].view(size, beam, 1))
        lprobs.scatter_add_(2, misfit, (-self._weights.invention * barred).to(lprobs))

        for period in range(1, min(_LONGEST_PERIOD, words.size(1) // 3) + 1):
            recent = words[:, 1 - 3 * period :].view(size, beam, -1)
            circling = (recent[:, :, period:] == recent[:, :, :-period]).all(2, keepdim=True)
            wanted = (said < mentions).gather(2, columns[:, :, -period, None])
            cost = -self._weights.invention * (circling & ~wanted)  # it would end a third round
            lprobs.scatter_add_(2, recent[:, :, -period, None], cost.to(lprobs))

        if words.size(1) > 1 and self._sequels.size(1):
            self._keep_names_whole(lprobs, words.view(size, beam, -1), self._sequels[graphs, None])

        debt = self._weights.closing * ((owed - said).clamp_min(0) * rewards).sum(2)
        lprobs[:, :, EOS] += stall[..., 0] - debt
        lprobs[:, :, self._stops] += stall - (debt * self._one_sentence[graphs, None])[..., None]

    def _keep_names_whole(self, lprobs: Tensor, words: Tensor, sequels: Tensor) -> None:
        before, last, sequel = sequels.unbind(3)  # (graphs, 1, most)
        due = (last == words[..., -1:]) & ((before == ANY_WORD) | (before == words[..., -2:-1]))
        right = lprobs.gather(2, sequel := sequel.expand_as(due)).masked_fill_(~due, -torch.inf)
        lprobs -= self._weights.breach * due.any(2, keepdim=True)
        lprobs.scatter_reduce_(2, sequel, right, "amax")


def _counts(columns: Tensor, classes: int) -> Tensor:
    counts = columns.new_zeros(*columns.shape[:2], classes)
    return counts.scatter_add_(2, columns, torch.ones_like(columns))
