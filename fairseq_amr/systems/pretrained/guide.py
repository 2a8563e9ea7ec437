"""The guide for a model whose subwords are not labels, which reads each hypothesis as text.

A hypothesis has earned the rewards of the items that its text states. Since the beam is pruned
before a word is finished, a subword that begins or continues an owed item gets that reward in
advance. The next step settles the difference, so a word that is broken off earns nothing.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import torch
from torch import Tensor

from fairseq_amr.english.escape import escape
from fairseq_amr.faithful.pausing import give_way
from fairseq_amr.grounding.content import Item
from fairseq_amr.grounding.matcher import Matcher
from fairseq_amr.grounding.realizations import realizations
from fairseq_amr.systems.neural.guide import STOPS, Weights
from fairseq_amr.systems.pretrained.pairs import SubwordExample
from fairseq_amr.systems.pretrained.subwords import Subwords
from fairseq_amr.tokens.dictionary import EOS, GraphDictionary

_ANYWHERE = -1
# Beyond this nothing is owed, since each step would be slow.
_MOST_NODES = 300


class _Place(NamedTuple):
    """Of one hypothesis."""

    earned: float = 0.0
    idle: int = 0  # subwords since it last earned something, apart from those that continue a label
    advances: dict[int, float] = {}  # noqa: RUF012


class _Account:
    """For one graph."""

    def __init__(
        self,
        example: SubwordExample,
        subwords: Subwords,
        dictionary: GraphDictionary,
        weights: Weights,
    ) -> None:
        graph, stand_ins = example.graph, example.stand_ins
        self._stand_ins, self._subwords = stand_ins, subwords
        self.one_sentence = graph.nodes[0].label != "multi-sentence"
        self._followed = len(graph.nodes) <= _MOST_NODES
        self._matcher = Matcher(graph)
        self._items = [i for i in self._matcher.items if self._followed and any(realizations(i))]
        self._rewards = [
            weights.concept * dictionary.insistence(escape(item.text))
            if item.kind == "concept" or item.text == "1"
            else weights.essential
            for item in self._items
        ]
        self._sequels = list(map(self._sequels_of, self._items))
        self.total = sum(self._rewards)
        # A label that is no item, such as a web address, may still be copied in peace.
        labels = [subwords.encode(item.text, stand_ins) for item in example.mentions]
        self._copyable = Counter(chain.from_iterable(labels))
        self.joins = set(chain.from_iterable(map(pairwise, labels)))

    def _sequels_of(self, item: Item) -> dict[int, set[int]]:
        """The subwords that begin a wording of it, and those that follow each of its others."""
        sequels = defaultdict(set)
        for wording in {form for w in realizations(item) for form in (w, w[:1].upper() + w[1:])}:
            ids = self._subwords.encode(wording, self._stand_ins)
            for last, sequel in pairwise([_ANYWHERE, *ids]):
                sequels[last].add(sequel)
        return sequels

    def place(self, said: Sequence[int], before: _Place) -> _Place:
        if not self._followed:  # it can earn nothing, so it must not count as stalling
            return before
        strengths = self._matcher.match(self._subwords.decode(said, self._stand_ins)).strengths
        stated = (strengths[item] > 0 for item in self._items)
        earned, last = 0.0, said[-1] if said else _ANYWHERE
        advances: dict[int, float] = {}
        for is_stated, reward, sequels in zip(stated, self._rewards, self._sequels, strict=True):
            if is_stated:
                earned += reward
            elif reward:
                for index in (*sequels.get(_ANYWHERE, ()), *sequels.get(last, ())):
                    advances[index] = max(reward, advances.get(index, 0.0))
        copying = tuple(said[-2:]) in self.joins and said.count(last) <= self._copyable[last]
        idle = 0 if earned > before.earned else before.idle + (not copying)
        return _Place(earned, idle, advances)


class SubwordGuide:
    """For one batch."""

    def __init__(
        self,
        subwords: Subwords,
        dictionary: GraphDictionary,
        weights: Weights,
        examples: Sequence[SubwordExample],
    ) -> None:
        self._weights = weights
        self._accounts = [_Account(each, subwords, dictionary, weights) for each in examples]
        self._stops = {subwords.encode(f"it{stop}", {})[-1] for stop in STOPS}
        self._places: dict[tuple[int, ...], _Place] = {}  # of the last step, by graph and subwords

    @property
    def earnings(self) -> list[float]:
        return [account.total for account in self._accounts]

    def adjust(self, lprobs: Tensor, words: Tensor, graphs: Tensor) -> None:
        """lprobs: (graphs, beam, ids), changed in place; words: (graphs * beam, length)"""
        beam, earlier = lprobs.size(1), self._places
        self._places = {}
        shifts: list[float] = []
        changes: list[tuple[int, int, float]] = []
        hypotheses = torch.cat([graphs.repeat_interleave(beam)[:, None], words[:, 1:]], dim=1)
        for row, (graph, *said) in enumerate(hypotheses.tolist()):
            give_way()
            key, account = (graph, *said), self._accounts[graph]
            before = earlier.get(key[:-1], _Place())
            place = self._places[key] = self._places.get(key) or account.place(said, before)
            stall = sum(
                penalty for patience, penalty in self._weights.stalls if place.idle >= patience
            )
            shifts.append(place.earned - before.earned - before.advances.get(key[-1], 0.0) - stall)
            debt = self._weights.closing * (account.total - place.earned)
            stops = (stop for stop in self._stops if (key[-1], stop) not in account.joins)
            gains = dict.fromkeys(stops, -debt * account.one_sentence)
            gains |= {**place.advances, EOS: -debt}
            changes += ((row, index, gain + stall) for index, gain in gains.items())
        rows, ids, amounts = zip(*changes, strict=True)
        flat = lprobs.view(len(shifts), -1).add_(lprobs.new_tensor(shifts)[:, None])
        flat[torch.tensor(rows), torch.tensor(ids)] += lprobs.new_tensor(amounts)
