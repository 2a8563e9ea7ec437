"""Tells the decoder which nodes it has said. This is not part of the paper's model.

With little data, the paper's decoder loses its place: all copied rare words look alike to it, and
it cannot tell what is left to say. Here a word *names* the nodes whose label has its stem, and a
node is *said* to the degree `words that named it / nodes with its stem`. The decoder's input gains

- the mean state of the nodes that the last word named (Gu et al.'s 2016 selective read), and
- a summary of the states of the nodes not yet said,

and attention and copying get a learned bias for said nodes, as with See et al.'s (2017) coverage.
All of it depends on the words alone, so training stays parallel over positions.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from fairseq_amr.nn.linear import linear
from fairseq_amr.nn.memory import Memory

_MOST_SAID = 2.0  # enough to tell "said" from "said too often"
_BIAS_SCALE = 4.0  # Adam moves each number at one pace, too slow for a lone scalar


class Progress(NamedTuple):
    inputs: Tensor  # (rows, length, dim) to add to the decoder's input
    said: Tensor  # (graphs, rows_per_graph * length, nodes)
    mentions: Tensor  # (rows, nodes) after the last word, for the next step
    named: Tensor  # (rows, length, nodes) each word's share in the nodes that it names


class CopyFeedback(nn.Module):
    stems: Tensor

    def __init__(self, num_words: int, *, dim: int, heads: int, layers: int, copies: bool) -> None:
        super().__init__()
        self.projection = linear(2 * dim, dim, bias=False)
        self.attention_weights = nn.Parameter(torch.full((layers, heads), -0.25))
        self.copy_weight = linear(dim, 1, gain=0.1) if copies else None
        if self.copy_weight is not None:
            nn.init.constant_(self.copy_weight.bias, -0.5)
        # Filled when training starts, and stored, so that no library update can change a model.
        self.register_buffer("stems", torch.arange(num_words))

    def forward(self, words: Tensor, memory: Memory, mentions: Tensor | None) -> Progress:
        """words: (rows, length); mentions: (rows, nodes) by the words before these"""
        stems, peers = memory.cached(self, lambda: self._stems_and_peers(memory)).split(1, dim=1)
        present = memory.labelled[:, None]
        named = memory.by_graph(self._stem(words))[..., None] == stems
        counts = named.view(*words.shape, -1).cumsum(1)  # (rows, length, nodes)
        if mentions is not None:
            counts += mentions[:, None]
        said = (memory.by_graph(counts) / peers).clamp_max(_MOST_SAID)

        unsaid = (1 - said).clamp_min(0) * present
        dtype = memory.states.dtype
        shares = (named / named.sum(2, keepdim=True).clamp_min(1)).to(dtype)
        left = (unsaid / (1 + unsaid.sum(2, keepdim=True))).to(dtype)  # fades as it is used up
        read = torch.cat([shares @ memory.states, left @ memory.states], dim=2)
        inputs = self.projection(read).view(*words.shape, -1)
        return Progress(inputs, said.to(dtype), counts[:, -1], shares.view(*words.shape, -1))

    def attention_bias(self, said: Tensor) -> Tensor:
        """(graphs, length, nodes) -> (graphs, layers * heads, length, nodes)"""
        return _BIAS_SCALE * self.attention_weights.view(-1, 1, 1) * said[:, None]

    def copy_bias(self, states: Tensor, said: Tensor) -> Tensor | None:
        """(graphs, length, dim), (graphs, length, nodes) -> (graphs, length, nodes)"""
        return None if self.copy_weight is None else _BIAS_SCALE * self.copy_weight(states) * said

    def _stems_and_peers(self, memory: Memory) -> Tensor:
        """Give each node's stem, or -1, and how many have that stem: (graphs, 2, nodes)."""
        stems = self._stem(memory.copy_ids)
        return torch.stack([stems.masked_fill(~memory.labelled, -1), _occurrences(stems)], dim=1)

    def _stem(self, ids: Tensor) -> Tensor:
        """A copy slot is its own stem."""
        last = len(self.stems) - 1
        return torch.where(ids > last, ids, self.stems[ids.clamp_max(last)])


def _occurrences(ids: Tensor) -> Tensor:
    """How often each id is in its row.

    >>> _occurrences(torch.tensor([[7, 3, 7]])).tolist()
    [[2, 1, 2]]
    """
    ordered = ids.sort(dim=1).values
    return torch.searchsorted(ordered, ids, right=True) - torch.searchsorted(ordered, ids)
