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
import json
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from fairseq_amr.english.escape import WORD_START
from fairseq_amr.errors import ModelError
from fairseq_amr.formats import DICTIONARY
from fairseq_amr.graph.graph import Graph
from fairseq_amr.graph.line import CLOSE, OPEN, REFERENCE, ROLE, is_word
from fairseq_amr.tokens.pieces import Pieces
from fairseq_amr.tokens.settings import Settings

BOS, PAD, EOS, UNK = range(4)
_SPECIALS = ("<s>", "<pad>", "</s>", "<unk>")
_HEADER = "#fairseq-amr"
_COMMON = 20  # training pairs
_EMPTY_OPENING = "<word>"
_BYTES = [f"<0x{byte:02X}>" for byte in range(256)]
_BYTE_VALUES = {symbol: bytes([byte]) for byte, symbol in enumerate(_BYTES)}

Kind = TypeVar("Kind", bound="GraphDictionary")


class GraphDictionary:
    nspecial, unk_id = len(_SPECIALS), UNK

    def __init__(self) -> None:
        self.symbols: list[str] = []
        self.count: list[int] = []
        self.indices: dict[str, int] = {}
        for symbol in _SPECIALS:
            self._add(symbol, 1)
        self.settings = Settings()
        self.pieces: Pieces | None = None
        self.wordings: dict[str, str] = {}
        self.mention_rates: dict[str, float] = {}
        self.num_words = self.nspecial

    @classmethod
    def build(
        cls: type[Kind],
        settings: Settings,
        words: Mapping[str, int] | Pieces,
        roles: Mapping[str, int],
        padding_factor: int = 1,
    ) -> Kind:
        """A dictionary of whole words with their counts, or of the pieces of a model."""
        dictionary = cls()
        dictionary.settings = settings
        if isinstance(words, Pieces):
            dictionary.pieces = words
            words = dict.fromkeys(map(_piece_symbol, words.inventory()), 1)
        for word, count in words.items():
            dictionary._add(word, count)
        for filler in range(-len(dictionary) % max(padding_factor, 1)):
            dictionary._add(f"<filler{filler}>", 0)
        dictionary.num_words = len(dictionary)
        for symbol in (_EMPTY_OPENING, *_BYTES, OPEN, CLOSE, REFERENCE, ROLE):
            dictionary._add(symbol, 0)
        for role, count in roles.items():
            dictionary._add(role, count)
        return dictionary

    def __len__(self) -> int:
        return len(self.symbols)

    def __getitem__(self, index: int) -> str:
        return self.symbols[index]

    def __contains__(self, symbol: str) -> bool:
        return symbol in self.indices

    def extended(self: Kind, words: Mapping[str, int], roles: Mapping[str, int]) -> Kind:
        """Add these counts, and any new words and roles. The old ones keep their model ids."""
        counts = list(zip(self.symbols, self.count, strict=True))
        all_words = Counter(dict(counts[self.nspecial : self.num_words]))
        all_roles = Counter(dict(counts[self.indices[ROLE] + 1 :]))
        all_words.update(words)
        all_roles.update(roles)
        dictionary = self.build(self.settings, all_words, all_roles)
        dictionary.pieces = self.pieces
        dictionary.wordings, dictionary.mention_rates = (
            dict(self.wordings),
            dict(self.mention_rates),
        )
        return dictionary

    def extends(self, earlier: "GraphDictionary") -> bool:
        """Tell whether each word and role of another dictionary has the same model id here."""
        words, rest = earlier.symbols[: earlier.num_words], earlier.symbols[earlier.num_words :]
        own_words, own_rest = self.symbols[: self.num_words], self.symbols[self.num_words :]
        return own_words[: len(words)] == words and own_rest[: len(rest)] == rest

    def reads_like(self, other: "GraphDictionary") -> bool:
        """Tell whether both make the same tokens of any pair."""
        return replace(self.settings, min_count=0) == replace(other.settings, min_count=0)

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
            if index in (BOS, PAD, EOS):
                continue
            if self.continues[index] and spellings:
                spellings[-1] += self._spellings[index]
            else:
                spellings.append(self._spellings[index])
        return [spelling.decode(errors="replace") for spelling in spellings if spelling]

    def encode_graph(self, graph: Graph) -> list[int]:
        """What `prepare` and `fairseq-preprocess` would make of it."""
        return self.encode_tokens(self.settings.graph_tokens(graph))

    def encode_tokens(self, tokens: Iterable[str]) -> list[int]:
        """Those of a prepared file, and then `</s>`."""
        return [*(index for token in tokens for index in self.spell(token)), EOS]

    def sentence(self, ids: Iterable[int]) -> str:
        return self.settings.finish(self.tokens(ids))

    def word_ids(self, word: str) -> list[int]:
        """The embeddings that stand for a word: its own, its pieces', or that of `<unk>`."""
        ids = self.spell(word)
        return ids if max(ids) < self.num_words else [UNK]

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
    def opens_word(self) -> bytes:
        """For each id, 1 if it is a label or a word, or begins one."""
        kinds = zip(self.symbols, self.continues, strict=True)
        return bytes(is_word(symbol) and not more and symbol != "</s>" for symbol, more in kinds)

    @cached_property
    def unsayable(self) -> list[int]:
        """The ids below `num_words` that no sentence may hold."""
        fillers = [i for i, symbol in enumerate(self.symbols) if symbol.startswith("<filler")]
        return [BOS, UNK, *fillers]

    @cached_property
    def fingerprint(self) -> bytes:
        """Equal for two dictionaries just when a model can use either."""
        return hashlib.sha256("\n".join(self.symbols).encode()).digest()

    @cached_property
    def _spellings(self) -> list[bytes]:
        return [_spelling(symbol) for symbol in self.symbols]

    def insistence(self, concept: str) -> float:
        """From 0, for a concept that training left unsaid at least half the time, to 1."""
        return max(2 * self.mention_rates.get(concept, 1.0) - 1, 0.0)

    def to_text(self) -> str:
        """Write it in the format of fairseq's dictionaries, with a header."""
        header = {
            **DICTIONARY.stamp(),
            "settings": asdict(self.settings),
            "symbols": len(self),
            "words": self.num_words,
            "pieces": base64.b64encode(self.pieces.model).decode() if self.pieces else None,
            "wordings": self.wordings,
            "saying_rates": self.mention_rates,
        }
        rows = list(zip(self.symbols, self.count, strict=True))[self.nspecial :]
        return "".join(f"{key} {value}\n" for key, value in [(_HEADER, json.dumps(header)), *rows])

    @classmethod
    def from_text(cls: type[Kind], text: str, source: str | Path) -> Kind:
        dictionary = cls()
        try:
            (key, _, header), *rows = (line.partition(" ") for line in text.rstrip().split("\n"))
            stored: Any = json.loads(header) if key == _HEADER else None
            DICTIONARY.check(stored, source)
            dictionary._restore(stored)
            for symbol, _, count in rows:
                dictionary._add(symbol, int(count))
            if len(dictionary) != stored["symbols"]:
                raise ValueError("symbols have been added or removed")
        except (ValueError, TypeError, KeyError, RuntimeError) as error:
            raise ModelError(f"{source}: damaged dictionary: {error}") from None
        return dictionary

    @classmethod
    def load(cls: type[Kind], path: str | Path) -> Kind:
        return cls.from_text(Path(path).read_text(encoding="utf-8", errors="replace"), path)

    def _add(self, symbol: str, count: int) -> None:
        if symbol not in self.indices:  # the bytes are among a SentencePiece model's words
            self.indices[symbol] = len(self.symbols)
            self.symbols.append(symbol)
            self.count.append(count)

    def _restore(self, header: Any) -> None:
        self.settings = Settings.from_values(header["settings"])
        self.num_words = int(header["words"])
        self.pieces = Pieces(base64.b64decode(header["pieces"])) if header["pieces"] else None
        self.wordings = {key: str(text) for key, text in dict(header["wordings"]).items()}
        rates = dict(header["saying_rates"])
        self.mention_rates = {label: float(rate) for label, rate in rates.items()}


def _piece_symbol(piece: str) -> str:
    """First pieces look like whole words; `<+ing>` continues one. No word starts with `<`."""
    if piece.startswith(WORD_START):
        return piece[1:] or _EMPTY_OPENING
    return piece if piece in _BYTE_VALUES else f"<+{piece}>"


def _spelling(symbol: str) -> bytes:
    if symbol == _EMPTY_OPENING:
        return b""
    return _BYTE_VALUES.get(symbol) or (symbol[2:-1] if symbol[:2] == "<+" else symbol).encode()
