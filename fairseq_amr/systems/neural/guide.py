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
from typing import Any

import numpy as np
import torch
from torch import Tensor

from fairseq_amr.english.escape import JOINER
from fairseq_amr.faithful.pausing import give_way
from fairseq_amr.graph.graph import Graph
from fairseq_amr.systems.neural.demands import ANY_WORD, Demand, WordClasses, demands_of
from fairseq_amr.tokens.dictionary import EOS, PAD

STOPS = (".", "?", "!", "...")
_LONGEST_PERIOD = 3
# For each period of a loop, places from the end of a hypothesis, and those one round before them.
_ROUNDS = [
    [
        [-min(back, 2 * period - 1) - rounds * period for back in range(1, 2 * _LONGEST_PERIOD)]
        for period in range(1, _LONGEST_PERIOD + 1)
    ]
    for rounds in (0, 1)
]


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
        self._weights, device = weights, copy_ids.device
        found = []
        for graph, labels in zip(graphs, copy_ids.tolist(), strict=True):
            give_way()
            found.append(demands_of(graph, labels, vocabulary))

        demands = [[Demand([PAD]), *each.classes] for each in found]
        members = [[(i, n) for n, each in enumerate(row) for i in each.ids] for row in demands]
        self._members = _table(members, PAD, 0).to(device)  # an id and its column
        self._sequels = _table([each.sequels for each in found], PAD, PAD, PAD).to(device)
        self._misfits = _table([each.misfits for each in found], PAD, PAD).to(device)
        classes = [[(e.owed, e.mentions, weights.reward(e)) for e in row] for row in demands]
        self._classes = _table(classes, 0.0, 0.0, 0.0).to(device, torch.float32)
        ids, columns = self._members[:, 0].unbind(1)
        self._column_of = ids.new_zeros(len(graphs), size, dtype=torch.int32)
        self._column_of.scatter_(1, ids, columns.int())
        self._invention = torch.zeros(size, device=device)
        self._invention[vocabulary.facts] = weights.invention
        stops = vocabulary.ids_of(joiner + stop for joiner in ("", JOINER) for stop in STOPS)
        self._closers = copy_ids.new_tensor([EOS, *stops])
        one_sentence = (graph.nodes[0].label != "multi-sentence" for graph in graphs)
        closes = [[[True, *[each] * len(stops)]] for each in one_sentence]
        self._closes = torch.tensor(closes, device=device)  # (graphs, 1, closers)
        self._rounds = copy_ids.new_tensor(_ROUNDS)

    @property
    def earnings(self) -> list[float]:
        """For each graph, the rewards of a sentence that says it all."""
        owed, _, rewards = self._classes[:, 0].unbind(1)
        return (owed * rewards).sum(1).tolist()

    def adjust(self, lprobs: Tensor, words: Tensor, graphs: Tensor) -> None:
        """lprobs: (graphs, beam, ids), changed in place; words: (graphs * beam, length)"""
        size, beam, length = *lprobs.shape[:2], words.size(1)
        words, weights = words.view(size, beam, length), self._weights

        def fields(table: Tensor) -> tuple[Tensor, ...]:
            return table.index_select(0, graphs).expand(-1, beam, -1, -1).unbind(2)

        owed, mentions, rewards = fields(self._classes)  # (graphs, beam, classes)
        columns = self._column_of[graphs.view(-1, 1, 1), words].long()
        said = _counts(columns, like=owed)
        unsaid, wanted = (owed - said).clamp_min_(0), said < mentions
        gains = rewards * unsaid.sign() - weights.repeat * (owed.sign() * ~wanted)
        debt = weights.closing * (unsaid * rewards).sum(2, keepdim=True)
        closing = -debt * self._closes.index_select(0, graphs)
        for patience, penalty in weights.stalls:
            if length > patience:
                earlier = _counts(columns[:, :, :-patience], like=owed)
                stall = penalty * ((said == earlier) | (earlier >= mentions)).all(2, keepdim=True)
                lprobs -= stall
                gains += stall * wanted
                closing += stall

        lprobs -= self._invention  # which the graph's own facts get back
        ids, members = fields(self._members)
        lprobs.scatter_add_(2, ids, gains.gather(2, members) + self._invention[ids])
        if self._misfits.size(3):
            last, misfit = fields(self._misfits)
            barred = (last == ANY_WORD) | (last == words[:, :, -1:])
            lprobs.scatter_add_(2, misfit, -weights.invention * barred.to(lprobs))
        if periods := min(_LONGEST_PERIOD, length // 3):
            later, sooner = self._rounds[:, :periods]
            circling = (words[:, :, later] == words[:, :, sooner]).all(3)
            due = sooner[:, 0] + 1  # the place of the word that would end a third round
            is_loop = circling & ~wanted.gather(2, columns[:, :, due])
            lprobs.scatter_add_(2, words[:, :, due], -weights.invention * is_loop.to(lprobs))
        if length > 1 and self._sequels.size(3):
            self._keep_names_whole(lprobs, words, *fields(self._sequels))
        lprobs.scatter_add_(2, self._closers.expand_as(closing), closing)

    def _keep_names_whole(
        self, lprobs: Tensor, words: Tensor, before: Tensor, last: Tensor, sequel: Tensor
    ) -> None:
        due = (last == words[..., -1:]) & ((before == ANY_WORD) | (before == words[..., -2:-1]))
        right = lprobs.gather(2, sequel).masked_fill_(~due, -torch.inf)
        lprobs -= self._weights.breach * due.any(2, keepdim=True)
        lprobs.scatter_reduce_(2, sequel, right, "amax")


def _table(rows: Sequence[Sequence[Any]], *blank: float) -> Tensor:
    """Pad each graph's records: (graphs, 1, fields, most records)."""
    array = np.full((len(rows), max(map(len, rows)), len(blank)), blank)
    for place, row in enumerate(rows):
        array[place, : len(row)] = row or blank
    return torch.from_numpy(array).mT[:, None].contiguous()


def _counts(columns: Tensor, like: Tensor) -> Tensor:
    return like.new_zeros(like.shape).scatter_add_(2, columns, like.new_ones(columns.shape))
