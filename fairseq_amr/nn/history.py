"""The keys and values of the words that a search has said so far.

Beam search reorders its hypotheses at every step. Copying their keys and values to match would cost
nearly as much as the decoder's matrix products, so they stay where they were written: each graph
has one pool of entries, and a mask says which of them are a hypothesis's own. Only the mask is
reordered. When the pool is full, or a graph has finished, the entries still in use are copied to a
new one. Hypotheses share most of their past, so those are far fewer than beam times length.
"""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from fairseq_amr.nn.memory import Memory, regroup

_STEPS_OF_ROOM, _STEPS_UNTIL_ANOTHER_LEAVES = 6, 2


class History:
    mask: Tensor  # (graphs, 1, rows_per_graph * new words, entries), to add to attention scores

    def __init__(self, memory: Memory) -> None:
        self.length = 0
        self.by_row: dict[nn.Module, Tensor] = {}  # other state of a hypothesis: (rows, ...)
        self._pools: dict[nn.Module, Tensor] = {}  # (graphs, capacity, 2 * dim)
        self._capacity = 0
        # (graphs, rows_per_graph, entries): 0 for a hypothesis's own entries, and otherwise -inf
        self._own = memory.states.new_zeros(len(memory.present), memory.rows_per_graph, 0)
        self._new = self._own.new_zeros(0, 0, 0)  # the same for the entries of one step

    def advance(self, words: int) -> None:
        """Make room for the next words of each hypothesis, and set `mask` for them."""
        graphs, rows, used = self._own.shape
        if used + rows * words > self._capacity:
            everyone = torch.arange(graphs, device=self._own.device)
            self._compact(everyone, rows * words * _STEPS_OF_ROOM)
        if words > 1:
            mask = torch.cat([self._own.repeat_interleave(words, 1), self._new_mask(words)], dim=2)
            self._own = mask[:, words - 1 :: words]
        else:
            if self._new.shape[:2] != (graphs, rows):
                self._new = self._new_mask(1)
            self._own = mask = torch.cat([self._own, self._new], dim=2)
        self.mask = mask[:, None]
        self.length += words

    def extended(self, layer: nn.Module, new: Tensor) -> Tensor:
        """A layer's entries with this step's: (graphs, new, 2 * dim) -> (graphs, all, 2 * dim)."""
        if layer not in self._pools:
            self._pools[layer] = new.new_empty(len(new), self._capacity, new.size(2))
        entries = self._pools[layer][:, : self._own.size(2)]
        entries[:, -new.size(1) :] = new
        return entries

    def reorder(self, rows: Tensor, *, same_graphs: bool = False) -> None:
        """If each graph is known to keep its rows' places, they need not be read on the host."""
        size, rows_per_graph, graphs = *self._own.shape[:2], None
        if not same_graphs:
            graphs, rows_per_graph = regroup(rows, size, rows_per_graph)
        self._own = self._own.flatten(0, 1).index_select(0, rows)
        self._own = self._own.view(len(rows) // rows_per_graph, rows_per_graph, self._own.size(1))
        self.by_row = {owner: state.index_select(0, rows) for owner, state in self.by_row.items()}
        if graphs is not None:
            self._compact(graphs, rows_per_graph * _STEPS_UNTIL_ANOTHER_LEAVES)

    def _new_mask(self, words: int) -> Tensor:
        """Let each new word see itself, and the new ones before it in its row."""
        graphs, rows, _ = self._own.shape
        visible = torch.block_diag(*[self._own.new_ones(words, words).tril()] * rows)
        return visible.log().expand(graphs, -1, -1)

    def _compact(self, graphs: Tensor, room: int) -> None:
        """New pools for `_own`, whose graphs are these of the old ones."""
        in_use = (self._own == 0).any(1)  # (graphs, entries)
        used = int(in_use.sum(1).max())
        kept = (~in_use).byte().argsort(dim=1, stable=True)[:, :used]
        self._own = self._own.gather(2, kept[:, None].expand(-1, self._own.size(1), -1))
        # Padding the index makes the room, in the same pass as the copy.
        index = F.pad(kept, (0, room)) + graphs[:, None] * self._capacity
        self._capacity = index.size(1)
        self._pools = {
            layer: pool.flatten(0, 1).index_select(0, index.flatten()).unflatten(0, index.shape)
            for layer, pool in self._pools.items()
        }
