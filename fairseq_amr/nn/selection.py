"""Some rows of a tensor, so that a layer need not work on the rest."""

from typing import NamedTuple

import torch
from torch import Tensor


class Selection(NamedTuple):
    """
    >>> odd = Selection.where(torch.tensor([False, True, False, True]))
    >>> odd.restore(odd.take(torch.tensor([5, 6, 7, 8]))).tolist()
    [0, 6, 0, 8]
    """

    rows: Tensor | None  # None for all of them
    total: int

    @classmethod
    def where(cls, needed: Tensor) -> "Selection":
        """At least the needed rows. A GPU gets all, since launches cost it more than rows do."""
        return cls(needed.nonzero()[:, 0] if needed.is_cpu else None, len(needed))

    @property
    def size(self) -> int:
        return self.total if self.rows is None else len(self.rows)

    def take(self, tensor: Tensor) -> Tensor:
        return tensor if self.rows is None else tensor.index_select(0, self.rows)

    def restore(self, tensor: Tensor, others: float = 0) -> Tensor:
        """The inverse of `take`, with `others` in the rows that were left out."""
        if self.rows is None:
            return tensor
        whole = tensor.new_full((self.total, *tensor.shape[1:]), others)
        return whole.index_copy_(0, self.rows, tensor)

    def renumber(self, rows: Tensor) -> Tensor:
        """The places among the selected rows of some that are selected."""
        return rows if self.rows is None else torch.searchsorted(self.rows, rows)
