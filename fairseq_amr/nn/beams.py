"""The hypotheses of a batch's search, and the choice among their continuations.

Of a graph's best continuations, those among the first `beam` that end are finished, and the first
`beam` of the others go on. A graph leaves once it has `beam` finished hypotheses, or none that goes
on. Under a margin, a continuation is dropped if it is that far behind the graph's best hypothesis,
finished or not (Freitag and Al-Onaizan 2017).

These are a few numbers a hypothesis, so they are kept on the host, where NumPy's calls cost less.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fairseq_amr.tokens.dictionary import EOS


class Finished(NamedTuple):
    ids: list[int]  # the network's own, ending with `</s>`
    total: float  # its log-probability, as the constraints have changed it
    scores: Sequence[float] = ()  # of each id, if the search keeps them


def usual_margin(beam: int) -> float:
    """Tell how many nats a hypothesis may fall behind in a pruned search, as chosen on dev."""
    return 2.0 * math.log(beam)


class Beams:
    """Each graph has one row at first, and then `beam` rows, of which the live come first."""

    def __init__(self, graphs: int, beam: int, margin: float) -> None:
        self.finished: list[list[Finished]] = [[] for _ in range(graphs)]
        self.graphs = np.arange(graphs)  # the places in the batch of those that have not left
        self.ids = np.full((graphs, 1), EOS, dtype=np.int64)  # (rows, step + 1)
        self.totals = np.zeros(graphs, dtype=np.float32)  # (rows,)
        self.is_live = np.ones(graphs, dtype=bool)  # (rows,)
        self._best_finished = np.full((graphs, 1), -np.inf, dtype=np.float32)
        self._beam, self._margin = beam, margin

    def advance(self, scores: NDArray[np.float32], words: NDArray[np.float32]) -> NDArray[np.int64]:
        """Take a step, and give the old row behind each new one.

        `words` and their `scores` are (live rows, offers), with at least `beam` + 1 offers.
        """
        beam, graphs, offers = self._beam, self.graphs, scores.shape[1]
        table = np.full((2, len(self.ids), offers), -np.inf, dtype=np.float32)
        table[:, self.is_live] = self.totals[self.is_live, None] + scores, words
        of_graphs = table[0].reshape(len(graphs), -1)
        places = np.argsort(-of_graphs, axis=1, kind="stable")[:, : 2 * beam]
        places += np.arange(0, of_graphs.size, of_graphs.shape[1])[:, None]
        (totals, said), parents = table.reshape(2, -1)[:, places], places // offers

        floor = np.maximum(totals[:, :1], self._best_finished[graphs]) - self._margin
        viable, ends = (totals >= floor) & (totals > -np.inf), said == EOS
        going = viable & ~ends  # (graphs, candidates)
        for place, rank in zip(*(viable & ends)[:, :beam].nonzero(), strict=True):
            if self._finish(graphs[place], parents[place, rank], totals[place, rank]):
                going[place] = False

        staying = going.any(1).nonzero()[0][:, None]
        ranks = np.argsort(~going[staying[:, 0]], axis=1, kind="stable")[:, :beam]
        is_live = going[staying, ranks]
        chosen = staying, np.where(is_live, ranks, ranks[:, :1])  # an empty row copies the best
        rows: NDArray[np.int64] = parents[chosen].ravel()
        self.ids = np.hstack([self.ids[rows], said[chosen].astype(np.int64).reshape(-1, 1)])
        self.graphs, self.totals = graphs[staying[:, 0]], totals[chosen].ravel()
        self.is_live = is_live.ravel()
        return rows

    def _finish(self, graph: int, row: int, total: float) -> bool:
        """End a row's hypothesis, and tell whether its graph has enough."""
        finished = self.finished[graph]
        if len(finished) < self._beam:
            finished.append(Finished([*self.ids[row, 1:].tolist(), EOS], float(total)))
            self._best_finished[graph] = max(self._best_finished[graph, 0], total)
        return len(finished) == self._beam
