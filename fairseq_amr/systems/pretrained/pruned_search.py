"""A steered beam search that runs the network only on hypotheses which may still matter.

With a large model, time goes by the hypothesis. So a beam is only as wide as it has to be:

- A hypothesis is dropped once it is a margin behind the best, finished or not (Freitag and
  Al-Onaizan 2017). Once a beam's worth have finished, it is also dropped unless it would win by
  ending now. A graph is done when it has no hypothesis left.
- Of two that end in the same subwords and owe the same, only the better goes on (Zhang et al.
  2018). The other becomes its *variant*: it is given the same ending, and stays as far behind.
- The guide makes it costly to close a sentence while something is owed. If that can never be said,
  a beam would run on to the length limit. So where the model wants to close, one hypothesis may do
  so outside the beam, at that cost, and the others then have to beat it.
"""

import math
from collections.abc import Iterable, Sequence
from itertools import compress, islice
from typing import Any, NamedTuple

import torch

from fairseq_amr.faithful.pausing import give_way
from fairseq_amr.nn.beam_search import mean_probability
from fairseq_amr.nn.beams import Finished, usual_margin
from fairseq_amr.nn.constraints import PENALTY, Constraints, SearchOptions
from fairseq_amr.nn.graph_batch import Batch
from fairseq_amr.systems.pretrained.batch import pack_subwords
from fairseq_amr.systems.pretrained.guide import SubwordGuide
from fairseq_amr.systems.pretrained.ragged import Move, RaggedDecoding
from fairseq_amr.tokens.dictionary import EOS, PAD

_SAME_ENDING = 3  # subwords
# Sentences are ranked by their mean, which padding would raise ("Oh, oh!"). So a hypothesis that is
# so many times as long as a finished one gets no margin.
_LONGER = 1.2
_WANTED = math.log(0.3)  # a closing with this log-probability is one that the model wants

Ids = tuple[int, ...]


class Offer(NamedTuple):
    """A subword that may follow a hypothesis."""

    subword: int
    score: float  # as the constraints have changed it


class Prospect(NamedTuple):
    """What the network and the guide say of a hypothesis."""

    offers: Sequence[Offer]  # the best
    closings: Sequence[Offer]  # the full stops and `</s>`, if the model wants them
    owed: object


class Hypothesis(NamedTuple):
    ids: Ids = ()
    total: float = 0.0
    parent: int = 0  # its place in the last beam
    variants: tuple[tuple[float, Ids], ...] = ()  # how far each is behind, and how it opens

    @property
    def has_ended(self) -> bool:
        return self.ids[-1] == EOS

    def then(self, offer: Offer, place: int) -> "Hypothesis":
        return Hypothesis(
            (*self.ids, offer.subword), self.total + offer.score, place, self.variants
        )

    def wordings(self) -> list[tuple[float, Ids]]:
        """List the total and the ids of itself and of each variant."""
        return [
            (self.total - behind, opening + self.ids[len(opening) :])
            for behind, opening in ((0.0, ()), *self.variants)
        ]

    def joined_by(self, other: "Hypothesis", most: int) -> "Hypothesis":
        new = ((self.total - total, ids) for total, ids in other.wordings())
        return self._replace(variants=tuple(sorted((*self.variants, *new))[:most]))


class Beam:
    """The search for one graph."""

    def __init__(self, options: SearchOptions, earnings: float = 0.0) -> None:
        """`earnings` is the guide's reward for saying everything."""
        self.live = [Hypothesis()]
        self._ended: list[Hypothesis] = []
        self._size, self._lenpen, self._earnings = options.beam, options.lenpen, earnings
        self._margin = usual_margin(options.beam)

    def advance(self, prospects: Sequence[Prospect]) -> None:
        """Take a step, given the prospect of each live hypothesis."""
        rows = list(enumerate(zip(self.live, prospects, strict=True)))
        offered = _ranked(old.then(each, n) for n, (old, its) in rows for each in its.offers)
        closed = _ranked(old.then(each, n) for n, (old, its) in rows for each in its.closings)
        near = (each for each in offered if each.total >= offered[0].total - self._margin)
        chosen = [each for each in offered[: self._size] if each.has_ended]
        chosen += islice((each for each in near if not each.has_ended), self._size)
        # An ending costs no time, so all are taken.
        outside = (each for n, each in enumerate(closed) if each.has_ended or n == 0)
        chosen += [each for each in outside if each.total > PENALTY / 2 and each not in chosen]

        self._ended += [each for each in chosen if each.has_ended]
        kept: dict[object, Hypothesis] = {}
        for each in chosen:
            if not each.has_ended and self._may_matter(each):
                key = (each.ids[-_SAME_ENDING:], prospects[each.parent].owed)
                kept[key] = kept[key].joined_by(each, self._size) if key in kept else each
        self.live = list(kept.values())

    def finished(self) -> list[Finished]:
        return [Finished(list(ids), total) for e in self._ended for total, ids in e.wordings()]

    def _may_matter(self, live: Hypothesis) -> bool:
        for each in self._ended:
            is_longer = len(live.ids) > _LONGER * len(each.ids) + 1  # for a full stop
            if live.total < each.total - (0 if is_longer else self._margin):
                return False
        if sum(1 + len(each.variants) for each in self._ended) < self._size:
            return True  # runners-up are still wanted
        return self._score(live, 1) > max(self._score(each, 0) for each in self._ended)

    def _score(self, hypothesis: Hypothesis, more: int) -> float:
        """Give what the driver will rank it by, if it ends in so many `more` steps at no cost."""
        return (hypothesis.total - self._earnings) / (len(hypothesis.ids) + more) ** self._lenpen


def pruned_search(
    networks: Sequence[Any], batch: Batch, options: SearchOptions, constraints: Constraints
) -> list[list[Finished]]:
    """Search a batch, whose constraints have a guide."""
    guide, like = constraints.guide, batch.source["copy_ids"]
    assert isinstance(guide, SubwordGuide)
    alone = (Batch([each], pack_subwords([each.spelled])) for each in batch.examples)
    sources = [each.to(like.device).source for each in alone]
    members = [RaggedDecoding(network, sources) for network in networks]
    beams = [Beam(options, earnings) for earnings in guide.earnings]
    live, closers = dict(enumerate(beams)), [EOS, *sorted(guide.stops)]
    scores = [member.first_scores() for member in members]
    for step in range(constraints.steps + 1):
        give_way()
        rows = [(graph, each.ids) for graph, beam in live.items() for each in beam.live]
        lprobs = mean_probability(scores)  # (rows, ids)
        lprobs[:, PAD] = -torch.inf
        if step < options.fewest_words:
            lprobs[:, EOS] = -torch.inf
        wanted = (lprobs[:, closers] > _WANTED).tolist()
        graphs, said = [graph for graph, _ in rows], [(EOS, *ids) for _, ids in rows]
        constraints.apply(step, lprobs[:, None], None, *map(like.new_tensor, (said, graphs)))
        best, subwords = (each.tolist() for each in lprobs.topk(options.beam + 1))
        closing = lprobs[:, closers].tolist()
        prospects = (
            Prospect(
                list(map(Offer, subwords[n], best[n])),
                list(compress(map(Offer, closers, closing[n]), wanted[n])),
                guide.owed(*row),
            )
            for n, row in enumerate(rows)
        )
        for beam in live.values():
            beam.advance(list(islice(prospects, len(beam.live))))
        if not (live := {graph: beam for graph, beam in live.items() if beam.live}):
            break
        moves = {g: [Move(e.parent, e.ids[-1]) for e in beam.live] for g, beam in live.items()}
        scores = [member.next_scores(moves) for member in members]
    return [beam.finished() for beam in beams]


def _ranked(hypotheses: Iterable[Hypothesis]) -> list[Hypothesis]:
    return sorted((each for each in hypotheses if each.total > -math.inf), key=lambda e: -e.total)
