"""One dictionary for graphs and sentences that can spell anything and never grows.

Its symbols, in order:

    <s> <pad> </s> <unk>  words or pieces  fillers | <word> bytes  ( ) # : roles

Only those before the bar, `num_words` of them, have embeddings and can be generated. A token with
no symbol of its own is spelled: an opening (`<word>`, `#`, `:` or a first piece) and then bytes or
further pieces. So binarized data keeps every name, and `<unk>` never occurs in it.

The first line of the file carries the settings, any SentencePiece model, the concepts that often
go unsaid, and for anonymised data the usual wordings of its entities.
"""

import base64
import hashlib
import io
import json
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from fairseq.data import Dictionary

from fairseq_amr.english.escape import WORD_START
from fairseq_amr.errors import ModelError
from fairseq_amr.formats import DICTIONARY
from fairseq_amr.graph.graph import Graph
from fairseq_amr.graph.line import CLOSE, OPEN, REFERENCE, ROLE, is_word
from fairseq_amr.tokens.pieces import Pieces
from fairseq_amr.tokens.settings import Settings

_HEADER = "#fairseq-amr"
_COMMON = 20  # training pairs
_EMPTY_OPENING = "<word>"
_BYTES = [f"<0x{byte:02X}>" for byte in range(256)]
_BYTE_VALUES = {symbol: bytes([byte]) for byte, symbol in enumerate(_BYTES)}


class GraphDictionary(Dictionary):
    def __init__(self) -> None:
        super().__init__()
        self.settings = Settings()
        self.pieces: Pieces | None = None
        self.wordings: dict[str, str] = {}
        self.saying_rates: dict[str, float] = {}
        self.num_words = self.nspecial

    @classmethod
    def build(
        cls,
        settings: Settings,
        words: Mapping[str, int] | Pieces,
        roles: Mapping[str, int],
        padding_factor: int = 1,
    ) -> "GraphDictionary":
        """A dictionary of whole words with their counts, or of the pieces of a model."""
        dictionary = cls()
        dictionary.settings = settings
        if isinstance(words, Pieces):
            dictionary.pieces = words
            words = dict.fromkeys(map(_piece_symbol, words.inventory()), 1)
        for word, count in words.items():
            dictionary.add_symbol(word, count)
        for filler in range(-len(dictionary) % max(padding_factor, 1)):
            dictionary.add_symbol(f"<filler{filler}>", 0)
        dictionary.num_words = len(dictionary)
        for symbol in (_EMPTY_OPENING, *_BYTES, OPEN, CLOSE, REFERENCE, ROLE):
            dictionary.add_symbol(symbol, 0)
        for role, count in roles.items():
            dictionary.add_symbol(role, count)
        return dictionary

    def extended(self, words: Mapping[str, int], roles: Mapping[str, int]) -> "GraphDictionary":
        """Add these counts, and any new words and roles. The old ones keep their model ids."""
        counts = list(zip(self.symbols, self.count, strict=True))
        all_words = Counter(dict(counts[self.nspecial : self.num_words]))
        all_roles = Counter(dict(counts[self.indices[ROLE] + 1 :]))
        all_words.update(words)
        all_roles.update(roles)
        dictionary = self.build(self.settings, all_words, all_roles)
        dictionary.pieces = self.pieces
        dictionary.wordings, dictionary.saying_rates = dict(self.wordings), dict(self.saying_rates)
        return dictionary

    def extends(self, earlier: "GraphDictionary") -> bool:
        """Tell whether each word and role of another dictionary has the same model id here."""
        words, rest = earlier.symbols[: earlier.num_words], earlier.symbols[earlier.num_words :]
        own_words, own_rest = self.symbols[: self.num_words], self.symbols[self.num_words :]
        return own_words[: len(words)] == words and own_rest[: len(rest)] == rest

    def spell(self, token: str) -> list[int]:
        """The ids of one token of a prepared file."""
        if token in self.indices and not token.startswith("<"):
            return [self.indices[token]]
        if self.pieces is not None and is_word(token):
            return [self.indices[_piece_symbol(piece)] for piece in self.pieces.split(token)]
        opening, rest = (_EMPTY_OPENING, token) if is_word(token) else (token[0], token[1:])
        return [self.indices[opening], *(self.indices[_BYTES[byte]] for byte in rest.encode())]

    def tokens(self, ids: Iterable[int]) -> list[str]:
        """The inverse of `spell`, for a run of tokens."""
        spellings: list[bytes] = []
        for index in ids:
            if index in (self.pad_index, self.eos_index, self.bos_index):
                continue
            if self.continues[index] and spellings:
                spellings[-1] += self._spellings[index]
            else:
                spellings.append(self._spellings[index])
        return [spelling.decode(errors="replace") for spelling in spellings if spelling]

    def encode_graph(self, graph: Graph) -> torch.Tensor:
        """What `prepare` and `fairseq-preprocess` would make of it."""
        return self.encode_tokens(self.settings.graph_tokens(graph))

    def encode_tokens(self, tokens: Iterable[str]) -> torch.Tensor:
        """Those of a prepared file, and then `</s>`."""
        return self.encode_line(" ".join(tokens)).long()

    def sentence(self, ids: Iterable[int]) -> str:
        return self.settings.finish(self.tokens(ids))

    def word_ids(self, word: str) -> list[int]:
        """The embeddings that stand for a word: its own, its pieces', or that of `<unk>`."""
        ids = self.spell(word)
        return ids if max(ids) < self.num_words else [self.unk_index]

    def has_learned(self, word: str) -> bool:
        """Whether a word was common in training. Pieces have no counts, so any may have been."""
        index = self.indices.get(word)
        return index is not None and (self.pieces is not None or self.count[index] >= _COMMON)

    @property
    def num_roles(self) -> int:
        return len(self) - self.indices[ROLE]

    def role_id(self, role: str) -> int:
        """A number below `num_roles`; 0 for a role too rare to have an embedding."""
        unknown = self.indices[ROLE]
        return self.indices.get(role, unknown) - unknown

    @cached_property
    def continues(self) -> list[bool]:
        """For each id, whether it adds to the token before it."""
        return [symbol.startswith(("<0x", "<+")) for symbol in self.symbols]

    @cached_property
    def unsayable(self) -> list[int]:
        """The ids below `num_words` that no sentence may hold."""
        fillers = [i for i, symbol in enumerate(self.symbols) if symbol.startswith("<filler")]
        return [self.bos_index, self.unk_index, *fillers]

    @cached_property
    def fingerprint(self) -> bytes:
        """Equal for two dictionaries just when a model can use either."""
        return hashlib.sha256("\n".join(self.symbols).encode()).digest()

    @cached_property
    def _spellings(self) -> list[bytes]:
        return [_spelling(symbol) for symbol in self.symbols]

    def insistence(self, concept: str) -> float:
        """From 0, for a concept that training left unsaid at least half the time, to 1."""
        return max(2 * self.saying_rates.get(concept, 1.0) - 1, 0.0)

    def to_text(self) -> str:
        text = io.StringIO()
        self.save(text)
        return text.getvalue()

    @classmethod
    def from_text(cls, text: str, source: str | Path) -> "GraphDictionary":
        dictionary = cls()
        try:
            key, _, header = text.partition("\n")[0].partition(" ")
            stored = json.loads(header) if key == _HEADER else None
            DICTIONARY.check(stored, source)
            dictionary._restore(stored)
            dictionary.add_from_file(io.StringIO(text))
            if len(dictionary) != stored["symbols"]:  # type: ignore[index]
                raise ValueError("symbols have been added or removed")
        except (ValueError, TypeError, KeyError, RuntimeError) as error:
            raise ModelError(f"{source}: damaged dictionary: {error}") from None
        return dictionary

    def _restore(self, header: Any) -> None:
        self.settings = Settings.from_values(header["settings"])
        self.num_words = int(header["words"])
        self.pieces = Pieces(base64.b64decode(header["pieces"])) if header["pieces"] else None
        self.wordings = {key: str(text) for key, text in dict(header.get("wordings", {})).items()}
        rates = dict(header.get("saying_rates", {}))
        self.saying_rates = {label: float(rate) for label, rate in rates.items()}

    # What follows is fairseq's interface.

    @classmethod
    def load(cls, f: str | Path) -> "GraphDictionary":
        return cls.from_text(Path(f).read_text(encoding="utf-8", errors="replace"), f)

    def encode_line(
        self,
        line: str,
        line_tokenizer: Callable[[str], list[str]] = str.split,
        add_if_not_exist: bool = False,
        consumer: Any = None,
        append_eos: bool = True,
        reverse_order: bool = False,
    ) -> torch.Tensor:
        tokens = line_tokenizer(line)[:: -1 if reverse_order else 1]
        ids = [index for token in tokens for index in self.spell(token)]
        return torch.tensor(ids + [self.eos_index] * append_eos, dtype=torch.int32)

    def string(self, tensor: torch.Tensor | Sequence[int], *args: Any, **kwargs: Any) -> str:
        rows = torch.atleast_2d(torch.as_tensor(tensor)).tolist()
        return "\n".join(" ".join(self.tokens(row)) for row in rows)

    def _get_meta(self) -> tuple[list[str], list[str]]:
        header = {
            **DICTIONARY.stamp(),
            "settings": asdict(self.settings),
            "symbols": len(self),
            "words": self.num_words,
            "pieces": base64.b64encode(self.pieces.model).decode() if self.pieces else None,
            "wordings": self.wordings,
            "saying_rates": self.saying_rates,
        }
        return [_HEADER], [json.dumps(header)]

    def _load_meta(self, lines: list[str]) -> int:
        return 1  # `from_text` has read the header


def _piece_symbol(piece: str) -> str:
    """First pieces look like whole words; `<+ing>` continues one. No word starts with `<`."""
    if piece.startswith(WORD_START):
        return piece[1:] or _EMPTY_OPENING
    return piece if piece in _BYTE_VALUES else f"<+{piece}>"


def _spelling(symbol: str) -> bytes:
    if symbol == _EMPTY_OPENING:
        return b""
    return _BYTE_VALUES.get(symbol) or (symbol[2:-1] if symbol[:2] == "<+" else symbol).encode()
