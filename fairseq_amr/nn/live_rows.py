"""Which of a search's rows hold a hypothesis.

Every graph has as many rows, so that attention works on one rectangle. A pruned beam leaves some of
them empty, and the matrix products, which take most of the time, can leave those out.
"""

from typing import NamedTuple

from torch import Tensor


class LiveRows(NamedTuple):
    """By default all are live.

    >>> import torch
    >>> live = LiveRows(rows=torch.tensor([0, 2, 3]), stand_ins=torch.tensor([0, 0, 1, 2]))
    >>> live.spread(live.take(torch.tensor([5, 6, 7, 8]))).tolist()
    [5, 5, 7, 8]
    """

    rows: Tensor | None = None  # (live,)
    stand_ins: Tensor | None = None  # (rows,) the place among the live of each row, or of any other

    def take(self, tensor: Tensor) -> Tensor:
        """(rows, ...) -> (live, ...)"""
        return tensor if self.rows is None else tensor.index_select(0, self.rows)

    def spread(self, tensor: Tensor) -> Tensor:
        """(live, ...) -> (rows, ...)"""
        return tensor if self.stand_ins is None else tensor.index_select(0, self.stand_ins)


ALL_ROWS = LiveRows()
