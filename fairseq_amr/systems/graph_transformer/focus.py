"""Tells the decoder where in the graph it is. This is not part of the paper's model.

A sentence mostly goes on with a node near the one that it has just said: a modifier's noun, a
subject's verb, a list's next item. The *focus* is the nodes that the latest naming word named, and
attention and copying get a learned bias for each node's kinship with it.
"""

import torch
from torch import Tensor, nn

from fairseq_amr.nn.kinship import KinshipBias
from fairseq_amr.nn.memory import Memory


class Focus(nn.Module):
    def __init__(self, heads: int, layers: int) -> None:
        super().__init__()
        self.bias = KinshipBias(layers * heads + 1)  # the last is for copying

    def forward(
        self, named: Tensor, memory: Memory, before: Tensor | None
    ) -> tuple[Tensor, Tensor]:
        """Give the biases, (graphs, scores, their words, nodes), and the last word's focus.

        Args:
            named: (rows, length, nodes) each word's share in each node, or all 0.
            memory: with its kinship.
            before: (rows, nodes) the focus before these words. At first it is the root.
        """
        if before is None:
            before = torch.zeros_like(named[:, 0])
            before[:, 0] = 1
        if named.size(1) == 1:  # as in a search
            focus = torch.where(named.any(2, keepdim=True), named, before[:, None])
        else:
            candidates = torch.cat([before[:, None], named], dim=1)
            places = torch.arange(candidates.size(1), device=named.device)
            latest = (places * candidates.any(2)).cummax(1).values[:, 1:]
            focus = candidates.gather(1, latest[..., None].expand_as(named))
        table = memory.cached(self, lambda: self.bias(memory.kinship).mT.flatten(2))
        biases = (memory.by_graph(focus) @ table).unflatten(2, (-1, named.size(2)))
        return biases.transpose(1, 2), focus[:, -1]
