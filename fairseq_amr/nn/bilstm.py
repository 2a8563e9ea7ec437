"""A stack of bidirectional LSTMs over padded sequences."""

import torch
from torch import Tensor, nn

from fairseq_amr.nn.dropout import Dropout


class BiLstm(nn.Module):
    """Gives each token's two last states beside its input, as Song et al.'s (2018) baseline does.

    torch's own bidirectional LSTM would read the padding first, unless the batch were packed, and a
    packed batch misses the fused CPU kernel. So the backward LSTM is given each sequence reversed.
    """

    def __init__(self, dim: int, layers: int, dropout: float) -> None:
        super().__init__()
        self.width = 3 * dim
        self.dropout = Dropout(dropout)
        widths = [dim] + [2 * dim] * (layers - 1)
        self.forwards = nn.ModuleList(nn.LSTM(each, dim, batch_first=True) for each in widths)
        self.backwards = nn.ModuleList(nn.LSTM(each, dim, batch_first=True) for each in widths)

    def forward(self, inputs: Tensor, present: Tensor) -> Tensor:
        """(graphs, length, dim), (graphs, length) -> (graphs, length, width)"""
        places = torch.arange(present.numel(), device=present.device).view_as(present)
        ends = places[:, :1] + present.sum(1, keepdim=True) - 1
        mirror = torch.where(present, ends - places[:1], places).flatten()

        def reverse(states: Tensor) -> Tensor:
            return states.flatten(0, 1).index_select(0, mirror).view_as(states)

        states = inputs = self.dropout(inputs)
        for forwards, backwards in zip(self.forwards, self.backwards, strict=True):
            both = [forwards(states)[0], reverse(backwards(reverse(states))[0])]
            states = self.dropout(torch.cat(both, dim=2))
        return torch.cat([states, inputs], dim=2)
