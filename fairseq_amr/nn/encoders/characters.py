"""A label read letter by letter, which tells apart the words that have no embedding."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

_MOST_BYTES = 20
_BYTE_DIM = 32


class CharacterLstm(nn.Module):
    """Its characters are the bytes of UTF-8, so none is unknown."""

    def __init__(self, dim: int) -> None:
        super().__init__()
        self.table = nn.Embedding(256, _BYTE_DIM)
        self.lstm = nn.LSTM(_BYTE_DIM, dim, batch_first=True)

    def forward(self, labels: Sequence[str]) -> Tensor:
        """The state after each label's last byte: (labels, dim). No label may be empty."""
        numbers: dict[bytes, int] = {}
        rows = [numbers.setdefault(each.encode()[:_MOST_BYTES], len(numbers)) for each in labels]
        width, device = max(map(len, numbers)), self.table.weight.device
        text = bytearray().join(spelling.ljust(width) for spelling in numbers)
        ids = torch.frombuffer(text, dtype=torch.uint8).view(-1, width).to(device, torch.long)
        states, _ = self.lstm(self.table(ids))  # (spellings, width, dim)
        ends = [row * width + len(spelling) - 1 for spelling, row in numbers.items()]
        index = torch.tensor([ends[row] for row in rows], device=device)
        return states.flatten(0, 1).index_select(0, index)
