"""Chooses the next push: a concept from the buffer, and given that, a slot of the cache.

A concept is scored by its state, by the decoder's, and by where it lies in the graph as seen from
each slot, from the concept just said, and from the pushed and the waiting concepts: whether it is a
child, a parent, a sibling and so on. These paths are found by passing marks along the edges, so
their cost grows with the edges.
"""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from fairseq_amr.nn.linear import linear
from fairseq_amr.nn.memory import Memory
from fairseq_amr.nn.mixture import IMPOSSIBLE
from fairseq_amr.systems.cache_transition.configurations import Configurations

# Steps down (d) and up (u) from a marked node. Each path follows the one that it extends.
_PATHS = ("d", "u", "dd", "ud", "uu", "ddd", "udd", "uud")
_OTHER_MARKS = 3  # the concept just said, the pushed ones, the buffer
_MOST_PATHS = 2  # enough to tell none from one from several


class PushScorer(nn.Module):
    def __init__(self, dim: int, cache_size: int) -> None:
        super().__init__()
        inner = dim // 2
        self.query = linear(dim, 2 * inner)
        self.node_key = linear(dim, inner, bias=False)
        self.path_key = linear((cache_size + _OTHER_MARKS) * len(_PATHS), inner, bias=False)
        self.node_score = linear(inner, 1, bias=False)
        self.slot_key = linear(dim + _MOST_PATHS + 1, inner, bias=False)
        self.slot_places = nn.Parameter(torch.randn(cache_size, inner) * 0.5)
        self.slot_score = linear(inner, 1, bias=False)
        self.slot_paths = linear(len(_PATHS), 1, bias=False)

    def forward(
        self, states: Tensor, memory: Memory, runs: Configurations, held: Tensor, at: Tensor
    ) -> Tensor:
        """log p of each push: (rows, length, nodes * slots).

        states: (rows, length, dim); held: (rows, pushes, slots, dim), the states in the cache;
        at: (rows, length), the configuration of each position
        """
        slots = runs.cache.size(2)
        paths = _count_paths(memory, runs)  # (rows, pushes, nodes + 1, marks, paths)
        # For each slot, how many neighbours it is still waiting for.
        waiting = paths[..., -1, :2].sum(3).clamp_max(_MOST_PATHS).gather(2, runs.cache)
        waiting = F.one_hot(waiting.long(), _MOST_PATHS + 1).to(held.dtype)
        paths = paths[:, :, :-1]

        keys = memory.cached(self, lambda: memory.per_node(self.node_key))
        node_keys = memory.by_graph(self.path_key(paths.flatten(3))) + keys[:, None]
        node_keys = node_keys.view(*paths.shape[:3], -1)  # (rows, pushes, nodes, inner)
        slot_keys = self.slot_key(torch.cat([held, waiting], dim=3)) + self.slot_places
        nearness = self.slot_paths(paths[..., :slots, :]).squeeze(4)  # (rows, pushes, nodes, slots)

        node_query, slot_query = self.query(states)[:, :, None].chunk(2, dim=3)
        by_node = self.node_score((spread(node_keys, at) + node_query).tanh()).float()
        by_slot = self.slot_score((spread(slot_keys, at) + slot_query).tanh()).transpose(2, 3)
        illegal = ~spread(runs.buffer, at)[..., None]  # (rows, length, nodes, 1)
        scores = by_node.masked_fill(illegal, IMPOSSIBLE).log_softmax(2)
        scores = scores + (by_slot + spread(nearness, at)).float().log_softmax(3)
        return scores.masked_fill(illegal, IMPOSSIBLE).flatten(2)


def spread(table: Tensor, at: Tensor) -> Tensor:
    """Each row's entries at its own places: (rows, entries, ...), (rows, n) -> (rows, n, ...)"""
    firsts = torch.arange(len(at), device=at.device)[:, None] * table.size(1)
    return table.flatten(0, 1).index_select(0, (firsts + at).flatten()).unflatten(0, at.shape)


def _count_paths(memory: Memory, runs: Configurations) -> Tensor:
    """The paths of each shape from each kind of mark to each node, and to a last, empty one."""
    nodes = memory.present.size(1)
    single = torch.cat([runs.cache, runs.concept[..., None]], dim=2)
    single = single[..., None] == torch.arange(nodes, device=single.device)
    buffer = runs.buffer[:, :, None]
    marks = torch.cat([single, ~buffer, buffer], dim=2)  # (rows, pushes, marks, nodes)
    # Edges of padding join the empty node to itself, and it has no mark.
    start = F.pad(marks.reshape(len(memory.present), -1, nodes).to(memory.states.dtype), (0, 1))
    start = start.transpose(1, 2).contiguous()  # (graphs, nodes + 1, all marks)
    ends = memory.edges + torch.arange(len(start), device=start.device)[:, None, None] * (nodes + 1)
    sources, targets = ends.flatten(0, 1).T
    reached = {"": start.flatten(0, 1)}
    for path in _PATHS:
        before = reached[path[:-1]]
        tails, heads = (sources, targets) if path[-1] == "d" else (targets, sources)
        counts = torch.zeros_like(before).index_add_(0, heads, before.index_select(0, tails))
        reached[path] = counts.clamp_max_(_MOST_PATHS)
    paths = torch.stack([reached[path] for path in _PATHS], dim=2)
    paths = paths.view(len(start), nodes + 1, -1, marks.size(2), len(_PATHS)).transpose(1, 2)
    return paths.reshape(*marks.shape[:2], *paths.shape[2:])
