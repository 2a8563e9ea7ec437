"""Beam search over a batch of graphs, which finds what fairseq's finds.

A step scores the live hypotheses on the device, and reads the few best continuations of each on the
host, where `Beams` chooses. Reading a tensor makes the host wait for a GPU, so that is the only one
that it reads, and all that the next step needs is sent while the device is still idle.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from fairseq_amr.faithful.pausing import give_way
from fairseq_amr.nn.beams import Beams, Finished
from fairseq_amr.nn.constraints import Constraints, SearchOptions
from fairseq_amr.nn.decoder import IncrementalState
from fairseq_amr.nn.graph_batch import Batch
from fairseq_amr.nn.live_rows import ALL_ROWS, LiveRows
from fairseq_amr.tokens.dictionary import EOS, PAD

_GROUP = 16  # ids
_FEWEST_GROUPED_SCORES = 100_000  # below it, the extra calls cost more than they save


class Decoding:
    """One network's progress through one batch."""

    def __init__(self, network: Any, source: Any) -> None:
        self._decoder, self._memory = network.decoder, network.encoder(source)
        self._state = IncrementalState()

    def next_scores(self, ids: Tensor, live: LiveRows = ALL_ROWS) -> Tensor:
        """Give log-probabilities: (rows, length) -> (live rows, ids)."""
        return self._decoder.next_scores(ids, self._memory, self._state, live)

    def reorder(self, rows: Tensor, *, same_graphs: bool) -> None:
        """Go on from these rows. Those of a graph stay together."""
        self._state.kept.reorder(rows, same_graphs=same_graphs)
        if not same_graphs:
            self._memory = self._memory.reordered(rows)


class _Hypotheses(NamedTuple):
    """What a step needs of the beams, on its device."""

    ids: Tensor  # (rows, step + 1)
    live: LiveRows
    graphs: Tensor  # (live rows,) the place of each one's graph in the batch
    totals: Tensor  # (live rows, 1)

    @classmethod
    def of(cls, beams: Beams, device: torch.device) -> "_Hypotheses":
        def sent(array: np.ndarray) -> Tensor:
            return torch.from_numpy(array).to(device)

        (rows,), width = beams.is_live.nonzero(), len(beams.ids) // len(beams.graphs)
        is_full = len(rows) == len(beams.ids)
        live = ALL_ROWS if is_full else LiveRows(sent(rows), sent(beams.is_live.cumsum() - 1))
        graphs, totals = beams.graphs[rows // width], beams.totals[rows, None]
        return cls(sent(beams.ids), live, sent(graphs), sent(totals))


def beam_search(
    networks: Sequence[Any], batch: Batch, options: SearchOptions, constraints: Constraints
) -> list[list[Finished]]:
    device, offers = batch.source["copy_ids"].device, min(options.beam + 1, constraints.size)
    beams = Beams(len(batch.examples), options.beam, options.margin)
    ids, live, graphs, totals = _Hypotheses.of(beams, device)
    members = [Decoding(network, batch.source) for network in networks]
    for step in range(constraints.steps + 1):
        give_way()
        lprobs = mean_probability([member.next_scores(ids, live) for member in members])
        lprobs[:, PAD] = -torch.inf
        if step < options.fewest_words:
            lprobs[:, EOS] = -torch.inf
        elif step == constraints.steps:
            lprobs[:, :EOS] = lprobs[:, EOS + 1 :] = -torch.inf
        constraints.apply(step, lprobs[:, None], totals if step else None, live.take(ids), graphs)
        scores, words = largest(lprobs, offers)
        rows = beams.advance(*torch.stack([scores, words.float()]).cpu().numpy())
        if not len(rows):
            break
        same_graphs = step > 0 and len(rows) == len(ids)
        ids, live, graphs, totals = _Hypotheses.of(beams, device)
        parents = torch.from_numpy(rows).to(device)
        for member in members:
            member.reorder(parents, same_graphs=same_graphs)
    return beams.finished


def mean_probability(scores: Sequence[Tensor]) -> Tensor:
    """Join the log-probabilities of an ensemble's members."""
    if len(scores) == 1:
        return scores[0]
    return torch.stack(list(scores)).logsumexp(0) - math.log(len(scores))


def largest(scores: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """Give what `topk` does for (rows, ids), in a third of its time on a CPU.

    There `topk` looks at one number at a time, and `amax` at many. So the ids are put in groups,
    and only the `count` groups with the largest maxima are searched, since no other can matter.
    """
    groups = scores.size(1) // _GROUP
    if not scores.is_cpu or groups < count * _GROUP or scores.numel() < _FEWEST_GROUPED_SCORES:
        return scores.topk(count)
    grouped = groups * _GROUP
    maxima = scores[:, :grouped].unflatten(1, (_GROUP, groups)).amax(1)
    members = maxima.topk(count, sorted=False).indices[..., None] + torch.arange(0, grouped, groups)
    others = torch.arange(grouped, scores.size(1)).expand(len(scores), -1)
    ids = torch.cat([members.flatten(1), others], dim=1)
    best, places = scores.gather(1, ids).topk(count)
    return best, ids.gather(1, places)
