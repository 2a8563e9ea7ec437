"""The guide for a model whose subwords are not labels, which reads each hypothesis as text.

A hypothesis has earned the rewards of the items that its text states. Since the beam is pruned
before a word is finished, a subword that begins or continues an owed item gets that reward in
advance. The next step settles the difference, so a word that is broken off earns nothing.

Reading a text costs nearly as much as the network's step. So it is put off after a function word
and in the middle of a label, which seldom state anything; a later step settles that too. Hypotheses
that owed the same and then said the same word share one reading.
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
from fairseq_amr.grounding.vocabulary import FUNCTION_WORDS
from fairseq_amr.systems.neural.guide import STOPS, Weights
from fairseq_amr.systems.pretrained.pairs import SubwordExample
from fairseq_amr.systems.pretrained.subwords import Subwords
from fairseq_amr.tokens.dictionary import EOS, GraphDictionary

_ANYWHERE = -1
# Beyond this nothing is owed, since each step would be slow.
_MOST_NODES = 300
_QUIET_MARKS = ("", ",", "(", "-")

_Owed = tuple[int, ...]  # the items that a hypothesis has not stated


class _Place(NamedTuple):
    """Of one hypothesis."""

    owed: _Owed
    earned: float = 0.0
    most_earned: float = 0.0  # at any time; a word that grows longer can lose its reward
    idle: int = 0  # subwords since that rose, apart from those that continue a label
    advances: dict[int, float] = {}  # noqa: RUF012


class _Wordings(NamedTuple):
    """Of one item."""

    sequels: dict[int, set[int]]  # the subwords that begin one, and those that follow each other
    ends: dict[int, int]  # the subwords that end one, with the most words of any that they end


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
        self._wordings = list(map(self._wordings_of, self._items))
        self.total = sum(self._rewards)
        self.start = _Place(tuple(n for n, reward in enumerate(self._rewards) if reward))
        self._openings: dict[_Owed, dict[int, float]] = {}
        self._readings: dict[tuple[object, ...], _Owed] = {}  # by what was owed, and the last words
        # A label that is no item, such as a web address, may still be copied in peace.
        labels = [subwords.encode(item.text, stand_ins) for item in example.mentions]
        self._copyable = Counter(chain.from_iterable(labels))
        self.joins = set(chain.from_iterable(map(pairwise, labels)))

    def _wordings_of(self, item: Item) -> _Wordings:
        found = _Wordings(defaultdict(set), {})
        for wording in {form for w in realizations(item) for form in (w, w[:1].upper() + w[1:])}:
            ids = self._subwords.encode(wording, self._stand_ins)
            for last, sequel in pairwise([_ANYWHERE, *ids]):
                found.sequels[last].add(sequel)
            for end in ids[-1:]:
                found.ends[end] = max(len(wording.split()), found.ends.get(end, 0))
        return found

    def place(self, said: Sequence[int], before: _Place) -> _Place:
        if not self._followed:  # it can earn nothing, so it must not count as stalling
            return before
        last = said[-1] if said else _ANYWHERE
        copying = tuple(said[-2:]) in self.joins and said.count(last) <= self._copyable[last]
        words = self._words_that_matter(last, before, copying=copying)
        owed = self._owed(said, before, words) if words else before.owed
        earned = self.total - sum(self._rewards[n] for n in owed)
        if owed not in self._openings:
            self._openings[owed] = self._advances(owed, _ANYWHERE, {})
        advances = self._advances(owed, last, self._openings[owed])
        idle = 0 if earned > before.most_earned else before.idle + (not copying)
        return _Place(owed, earned, max(earned, before.most_earned), idle, advances)

    def _words_that_matter(self, last: int, before: _Place, *, copying: bool) -> int:
        """Count the last words that could state something new, which may be none."""
        if last == _ANYWHERE:
            return 1  # some items need no word
        if last in before.advances:
            return max(self._wordings[n].ends.get(last, 0) for n in before.owed)
        text = self._subwords.decode([last], self._stand_ins)
        is_function_word = text.lower() in FUNCTION_WORDS and self._subwords.opens_word(last)
        return 0 if copying or is_function_word or text in _QUIET_MARKS else 1

    def _owed(self, said: Sequence[int], before: _Place, words: int) -> _Owed:
        text = self._subwords.decode(said, self._stand_ins)
        key = (before.owed, *text.split()[-words:])
        if key not in self._readings:
            strengths = self._matcher.match(text).strengths
            self._readings[key] = tuple(n for n in self.start.owed if not strengths[self._items[n]])
        return self._readings[key]

    def _advances(self, owed: _Owed, last: int, others: dict[int, float]) -> dict[int, float]:
        """Give the reward of each subword that follows `last` in an owed item, and the `others`."""
        advances = dict(others)
        for n in owed:
            for index in self._wordings[n].sequels.get(last, ()):
                advances[index] = max(self._rewards[n], advances.get(index, 0.0))
        return advances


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
        self.stops = {subwords.encode(f"it{stop}", {})[-1] for stop in STOPS}
        self._places: dict[tuple[int, ...], _Place] = {}  # of the last step, by graph and subwords

    @property
    def earnings(self) -> list[float]:
        return [account.total for account in self._accounts]

    def owed(self, graph: int, said: Sequence[int]) -> _Owed:
        """Tell which items a hypothesis of the last step has not stated."""
        return self._places[(graph, *said)].owed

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
            before = earlier.get(key[:-1], account.start)
            place = self._places[key] = self._places.get(key) or account.place(said, before)
            stall = sum(
                penalty for patience, penalty in self._weights.stalls if place.idle >= patience
            )
            shifts.append(place.earned - before.earned - before.advances.get(key[-1], 0.0) - stall)
            debt = self._weights.closing * (account.total - place.earned)
            stops = (stop for stop in self.stops if (key[-1], stop) not in account.joins)
            gains = dict.fromkeys(stops, -debt * account.one_sentence)
            gains |= {**place.advances, EOS: -debt}
            changes += ((row, index, gain + stall) for index, gain in gains.items())
        rows, ids, amounts = zip(*changes, strict=True)
        flat = lprobs.view(len(shifts), -1).add_(lprobs.new_tensor(shifts)[:, None])
        flat[torch.tensor(rows), torch.tensor(ids)] += lprobs.new_tensor(amounts)
