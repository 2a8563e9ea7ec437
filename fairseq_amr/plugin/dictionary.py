"""Our dictionary, with the names by which fairseq knows one."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from fairseq_amr.tokens.dictionary import BOS, EOS, PAD, UNK, GraphDictionary


class StockDictionary(GraphDictionary):
    unk_index, unk_word = UNK, "<unk>"

    def bos(self) -> int:
        return BOS

    def pad(self) -> int:
        return PAD

    def eos(self) -> int:
        return EOS

    def unk(self) -> int:
        return UNK

    def index(self, symbol: str) -> int:
        return self.indices.get(symbol, UNK)

    def save(self, path: str) -> None:
        Path(path).write_text(self.to_text(), encoding="utf-8", newline="\n")

    def encode_line(self, line: str, *args: Any, **kwargs: Any) -> torch.Tensor:
        return torch.tensor(self.encode_tokens(line.split()), dtype=torch.int32)

    def string(self, ids: torch.Tensor | Sequence[int], *args: Any, **kwargs: Any) -> str:
        return " ".join(self.tokens(torch.as_tensor(ids).tolist()))
