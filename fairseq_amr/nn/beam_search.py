"""Beam search over a batch of graphs, which finds what fairseq's finds.

Each step takes a graph's 2 x beam best continuations. Those among the first `beam` that end are
finished, and the first `beam` of the others go on. A graph leaves the batch once it has `beam`
finished hypotheses. The first step has one row a graph.

Reading a tensor makes the host wait for a GPU, so a step reads only how many hypotheses have ended.
"""

import math
from collections.abc import Sequence
from itertools import islice
from typing import Any, NamedTuple

import torch
from torch import Tensor

from fairseq_amr.faithful.pausing import give_way
from fairseq_amr.nn.constraints import Constraints, SearchOptions
from fairseq_amr.nn.decoder import IncrementalState
from fairseq_amr.nn.graph_batch import Batch
from fairseq_amr.tokens.dictionary import EOS, PAD


class Finished(NamedTuple):
    ids: list[int]  # the network's own, ending with `</s>`
    total: float  # its log-probability, as the constraints have changed it
    scores: Sequence[float] = ()  # of each id, if the search keeps them


class Decoding:
    """One network's progress through one batch."""

    def __init__(self, network: Any, source: Any) -> None:
        self._decoder, self._memory = network.decoder, network.encoder(source)
        self._state = IncrementalState()

    def next_scores(self, ids: Tensor) -> Tensor:
        """(rows, length) -> (rows, ids)"""
        return self._decoder(ids, self._memory, self._state)[:, -1]

    def reorder(self, rows: Tensor, *, same_graphs: bool) -> None:
        """Go on from these rows. Those of a graph stay together."""
        self._state.kept.reorder(rows, same_graphs=same_graphs)
        if not same_graphs:
            self._memory = self._memory.reordered(rows)


class _Endings:
    """The finished hypotheses, which stay on the device until the search is over."""

    def __init__(self, graphs: int) -> None:
        self.counts = [0] * graphs
        self._graphs_and_lengths: list[tuple[int, int]] = []
        self._ids: list[Tensor] = []
        self._totals: list[Tensor] = []

    def add(self, live: list[int], ends: Tensor, ids: Tensor, rows: Tensor, totals: Tensor) -> bool:
        """Keep the candidates that end, and tell whether any did.

        Args:
            live: the place of each graph in the batch.
            ends: (graphs, beam) whether each of the best candidates ends.
            ids: (rows, step + 1) the hypotheses so far.
            rows: (graphs, beam) the hypothesis that each candidate continues.
            totals: (graphs, beam) each candidate's score.
        """
        counts: list[int] = ends.sum(1).tolist()
        if not any(counts):
            return False
        chosen = ends.flatten().argsort(descending=True, stable=True)[: sum(counts)]
        self._ids.append(ids[rows.flatten()[chosen], 1:].flatten())
        self._totals.append(totals.flatten()[chosen])
        for graph, count in zip(live, counts, strict=True):
            self.counts[graph] += count
            self._graphs_and_lengths += [(graph, ids.size(1) - 1)] * count
        return True

    def by_graph(self) -> list[list[Finished]]:
        finished: list[list[Finished]] = [[] for _ in self.counts]
        if self._ids:
            ids, totals = iter(torch.cat(self._ids).tolist()), torch.cat(self._totals).tolist()
            for (graph, length), total in zip(self._graphs_and_lengths, totals, strict=True):
                finished[graph].append(Finished([*islice(ids, length), EOS], total))
        return finished


def mean_probability(scores: Sequence[Tensor]) -> Tensor:
    """Join the log-probabilities of an ensemble's members."""
    if len(scores) == 1:
        return scores[0]
    return torch.stack(list(scores)).logsumexp(0) - math.log(len(scores))


def beam_search(
    networks: Sequence[Any], batch: Batch, options: SearchOptions, constraints: Constraints
) -> list[list[Finished]]:
    beam, device = options.beam, batch.source["copy_ids"].device
    members = [Decoding(network, batch.source) for network in networks]
    endings, live = _Endings(len(batch.examples)), list(range(len(batch.examples)))
    graphs = torch.tensor(live, device=device)
    ids = graphs.new_full((len(live), 1), EOS)  # (rows, step + 1)
    so_far = None  # (graphs, beam)
    for step in range(constraints.steps + 1):
        give_way()
        # A decoder may offer a label in place of `<unk>`, and then it does not sum to 1.
        lprobs = mean_probability([member.next_scores(ids).log_softmax(1) for member in members])
        lprobs[:, PAD] = -torch.inf
        if step < options.fewest_words:
            lprobs[:, EOS] = -torch.inf
        elif step == constraints.steps:
            lprobs[:, :EOS] = lprobs[:, EOS + 1 :] = -torch.inf
        lprobs = lprobs.view(len(live), -1, constraints.size)
        constraints.apply(step, lprobs, so_far, ids, graphs)
        if so_far is not None:
            lprobs += so_far[..., None]
        width = lprobs.size(1)
        totals, places = lprobs.flatten(1).topk(min(2 * beam, width * constraints.size - 1))
        words = places % constraints.size  # (graphs, candidates)
        firsts = torch.arange(0, len(ids), width, device=device)
        rows = firsts[:, None] + places // constraints.size
        ends = (words == EOS) & (totals > -torch.inf)

        same_graphs = step > 0
        if endings.add(live, ends[:, :beam], ids, rows[:, :beam], totals[:, :beam]):
            staying = [place for place, graph in enumerate(live) if endings.counts[graph] < beam]
            if not staying or step == constraints.steps:
                break
            if len(staying) < len(live):
                live, kept = [live[place] for place in staying], graphs.new_tensor(staying)
                graphs, totals, words, rows, ends = (
                    each[kept] for each in (graphs, totals, words, rows, ends)
                )
                same_graphs = False
        going_on = ends.argsort(dim=1, stable=True)[:, :beam]
        so_far, rows = totals.gather(1, going_on), rows.gather(1, going_on).flatten()
        ids = torch.cat([ids[rows], words.gather(1, going_on).view(-1, 1)], dim=1)
        for member in members:
            member.reorder(rows, same_graphs=same_graphs)
    return [each[:beam] for each in endings.by_graph()]
