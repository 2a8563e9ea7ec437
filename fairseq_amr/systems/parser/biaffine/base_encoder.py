"""A frozen BERT or RoBERTa, which gives a state for each subword of a sentence.

It costs ten times what the rest of the parser does, so training asks it once for each sentence.
"""

import hashlib
import sqlite3
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from fairseq_amr.errors import ModelError
from fairseq_amr.systems.neural.hub import ENCODERS, open_base

_MIXED_LAYERS = 4  # a state is the mean of so many last layers
_WINDOW = 500  # subwords; a longer sentence is read in several goes
_SAMPLED_WEIGHTS = 256  # of each tensor, for the fingerprint


class Subwords(NamedTuple):
    ids: list[int]
    spans: list[tuple[int, int]]  # of characters


class BaseEncoder:
    """It is no torch module, so that no checkpoint, optimizer or model folder sees its weights."""

    def __init__(self, name: str, revision: str, layers: int) -> None:
        model, tokenizer, self.commit = open_base(name, revision, ENCODERS)
        if layers > (depth := len(model.encoder.layer)):
            raise ModelError(f"--base-layers is {layers}, but {name} has only {depth}")
        model.encoder.layer, model.pooler = model.encoder.layer[:layers], None
        self._model = model.eval().requires_grad_(False)
        self._tokenizer = tokenizer.backend_tokenizer
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True  # "<s>" in a sentence is text
        self._opening, self._closing = tokenizer.cls_token_id, tokenizer.sep_token_id
        self._padding = tokenizer.pad_token_id
        self.width: int = model.config.hidden_size
        samples = (each.flatten()[:_SAMPLED_WEIGHTS] for each in model.parameters())
        self.fingerprint = hashlib.sha256(torch.cat(list(samples)).numpy().tobytes()).digest()

    def subwords(self, sentence: str) -> Subwords:
        found = self._tokenizer.encode(sentence, add_special_tokens=False)
        return Subwords(found.ids, found.offsets)

    @torch.no_grad()
    def states(self, sentences: Sequence[list[int]], device: torch.device) -> list[Tensor]:
        """Give (subwords, width) for each sentence, in 16 bits as a cache keeps them."""
        windows = [
            torch.tensor([self._opening, *ids[start : start + _WINDOW], self._closing])
            for ids in sentences
            for start in range(0, max(len(ids), 1), _WINDOW)
        ]
        ids = pad_sequence(windows, batch_first=True, padding_value=self._padding).to(device)
        model = self._model if self._model.device == device else self._model.to(device)
        layers = model(ids, attention_mask=ids != self._padding, output_hidden_states=True)
        mixed = torch.stack(layers.hidden_states[-_MIXED_LAYERS:]).mean(0).half()
        inner = [each[1 : len(window) - 1] for each, window in zip(mixed, windows, strict=True)]
        return list(torch.cat(inner).split([len(ids) for ids in sentences]))


class StateCache:
    """The states that an encoder has given, in an SQLite file. With no path, it is temporary."""

    def __init__(self, encoder: BaseEncoder, path: str) -> None:
        self._encoder = encoder
        try:
            self._file = sqlite3.connect(path, timeout=600)
            self._file.execute("CREATE TABLE IF NOT EXISTS states (key BLOB PRIMARY KEY, states)")
        except sqlite3.Error as error:
            raise ModelError(f"--state-cache {path}: {error}") from None

    def states(self, sentences: Sequence[list[int]], device: torch.device) -> list[Tensor]:
        encoder = self._encoder
        keys = [hashlib.sha256(encoder.fingerprint + str(x).encode()).digest() for x in sentences]
        found = {key: self._stored(key) for key in keys}
        if new := {key: ids for key, ids in zip(keys, sentences, strict=True) if not found[key]}:
            states = encoder.states(list(new.values()), device)
            rows = [(k, each.cpu().numpy().tobytes()) for k, each in zip(new, states, strict=True)]
            with self._file:
                self._file.executemany("INSERT OR REPLACE INTO states VALUES (?, ?)", rows)
            found.update(rows)
        joined = torch.frombuffer(bytearray().join(map(found.__getitem__, keys)), dtype=torch.half)
        return list(joined.view(-1, encoder.width).to(device).split(list(map(len, sentences))))

    def _stored(self, key: bytes) -> bytes:
        row = self._file.execute("SELECT states FROM states WHERE key = ?", [key]).fetchone()
        return row[0] if row else b""
