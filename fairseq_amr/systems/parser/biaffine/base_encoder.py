"""A BERT or RoBERTa, which gives a state for each subword of a sentence.

It costs ten times what the rest of the parser does. If it is frozen, training asks it only once for
each sentence. With LoRA, every update runs it forwards and backwards.
"""

import hashlib
import sqlite3
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from fairseq_amr.errors import ModelError
from fairseq_amr.nn import int8
from fairseq_amr.nn.graph_batch import padded
from fairseq_amr.nn.lora import LowRank, replace_layers
from fairseq_amr.systems.neural.hub import ENCODERS, open_base

_MIXED_LAYERS = 4  # a state is the mean of so many last layers
_WINDOW = 500  # subwords; a longer sentence is read in several goes
_SAMPLED_WEIGHTS = 256  # of each tensor, for the fingerprint


class Subwords(NamedTuple):
    ids: list[int]
    spans: list[tuple[int, int]]  # of characters


class BaseEncoder:
    """It is no torch module, so that no checkpoint, optimizer or model folder sees its weights."""

    def __init__(self, name: str, revision: str, layers: int, rank: int = 0) -> None:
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
        if rank:
            replace_layers(model, nn.Linear, lambda frozen: LowRank(frozen, rank))
        self.learned = nn.ParameterList(each for each in model.parameters() if each.requires_grad)

    def prepare_for_search(self, device: str) -> None:
        """LoRA is merged, and then the products are in 8 bits if that is faster."""
        replace_layers(self._model.to(device), LowRank, LowRank.merged)
        if self.learned and device == "cpu" and int8.is_fast():
            replace_layers(self._model, nn.Linear, lambda x: int8.Rounded(x.weight, x.bias))

    def subwords(self, sentence: str) -> Subwords:
        found = self._tokenizer.encode(sentence, add_special_tokens=False)
        return Subwords(found.ids, found.offsets)

    def states(self, sentences: Sequence[list[int]], device: torch.device) -> Tensor:
        """Give (subwords, width) for all the sentences in a row, in 16 bits as a cache has them."""
        windows = [
            [self._opening, *ids[start : start + _WINDOW], self._closing]
            for ids in sentences
            for start in range(0, max(len(ids), 1), _WINDOW)
        ]
        ids = padded(windows, self._padding).to(device)
        model = self._model if self._model.device == device else self._model.to(device)
        if model.training != (learns := bool(self.learned) and self.learned.training):
            model.train(learns)
        layers = model(ids, attention_mask=ids != self._padding, output_hidden_states=True)
        mixed = torch.stack(layers.hidden_states[-_MIXED_LAYERS:]).mean(0).half()
        return mixed[(ids != self._padding) & (ids != self._opening) & (ids != self._closing)]


class StateCache:
    """The states that an encoder has given, in an SQLite file. With no path, it is temporary."""

    def __init__(self, encoder: BaseEncoder, path: str) -> None:
        self._encoder = encoder
        try:
            self._file = sqlite3.connect(path, timeout=600)
            self._file.execute("CREATE TABLE IF NOT EXISTS states (key BLOB PRIMARY KEY, states)")
        except sqlite3.Error as error:
            raise ModelError(f"--state-cache {path}: {error}") from None

    def states(self, sentences: Sequence[list[int]], device: torch.device) -> Tensor:
        encoder = self._encoder
        keys = [hashlib.sha256(encoder.fingerprint + str(x).encode()).digest() for x in sentences]
        found = {key: self._stored(key) for key in keys}
        if new := {key: ids for key, ids in zip(keys, sentences, strict=True) if not found[key]}:
            states = encoder.states(list(new.values()), device).cpu()
            parts = states.split(list(map(len, new.values())))
            rows = [(key, each.numpy().tobytes()) for key, each in zip(new, parts, strict=True)]
            with self._file:
                self._file.executemany("INSERT OR REPLACE INTO states VALUES (?, ?)", rows)
            found.update(rows)
        joined = torch.frombuffer(bytearray().join(map(found.__getitem__, keys)), dtype=torch.half)
        return joined.view(-1, encoder.width).to(device)

    def _stored(self, key: bytes) -> bytes:
        row = self._file.execute("SELECT states FROM states WHERE key = ?", [key]).fetchone()
        return row[0] if row else b""
