"""Sentences and the moves that parse them, in the ids that the parser works with.

A stem has the id of its own word in the dictionary, or else that of its commonest sense. A label
that a word offers as one of its forms is copied: its id is `num_words` plus the form's place.
"""

import zlib
from collections.abc import Sequence
from typing import TypedDict

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from fairseq_amr.english.escape import CAPITAL, JOINER, escape, unescape
from fairseq_amr.graph.graph import Node
from fairseq_amr.graph.line import ROLE
from fairseq_amr.systems.parser.growth import Growth, Move, stem_and_kind
from fairseq_amr.systems.parser.word_cues import Word, read_words
from fairseq_amr.tokens.dictionary import PAD, UNK, GraphDictionary

CUE_BUCKETS = 2048
MOST_WORDS = 200
_MARKS = (CAPITAL, JOINER, escape(""))

Table = NDArray[np.int64]


class WordBatch(TypedDict):
    known: Tensor  # (batch, words, 2) the word in lower case, and its lemma
    forms: Tensor  # (batch, words, forms) padding where there is none
    cues: Tensor  # (batch, words, cues)


class MoveBatch(TypedDict):
    """Each is (batch, moves), and 0 past the last move."""

    depths: Tensor
    words: Tensor
    labels: Tensor  # generated or copied; never 0
    stems: Tensor
    kinds: Tensor
    roles: Tensor
    said: Tensor
    trails: Tensor  # (batch, moves + 1, depth) before each move, and at the end


class StemIds:
    def __init__(self, dictionary: GraphDictionary) -> None:
        self.dictionary = dictionary
        self.roles = dictionary.symbols[dictionary.indices[ROLE] :]
        self._ids: dict[str, int] = {}
        ids = range(dictionary.nspecial, dictionary.num_words)
        labels = {
            index: unescape(dictionary[index].strip(JOINER))
            for index in ids
            if dictionary[index][0] != "<" and dictionary[index] not in _MARKS
        }
        split = {index: stem_and_kind(Node(label)) for index, label in labels.items()}
        for index in sorted(labels, key=lambda index: split[index][0] != labels[index]):
            self._ids.setdefault(split[index][0], index)
        self.stems = {index: stem for stem, index in self._ids.items()}
        self.senses = [(self._ids[stem], kind) for stem, kind in split.values()]

    def id_of(self, stem: str) -> int:
        return self._ids.get(stem, UNK)

    def word_table(self, words: Sequence[Word]) -> Table:
        pad = PAD
        rows = [
            [
                self._ids.get(word.text.lower()) or self.id_of(word.text),
                self.id_of(word.lemma),
                *(self.id_of(form) if form else pad for form in word.forms),
                *(_bucket(place, cue) for place, cue in enumerate(word.cues)),
            ]
            for word in words
        ]
        return np.array(rows, dtype=np.int64)

    def move_table(self, moves: Sequence[Move], words: Sequence[Word]) -> tuple[Table, Table]:
        """A row for each move, and the trails."""
        growth, rows = Growth(), []
        trails = np.zeros((len(moves) + 1, max(move.depth for move in moves) + 2), dtype=np.int64)
        for count, move in enumerate(moves, 1):
            depth, word, stem, kind, role = move
            label = known = self.id_of(stem)
            if stem and stem in words[word].forms:
                label = self.dictionary.num_words + words[word].forms.index(stem)
            role_id = self.dictionary.role_id(role)
            rows.append([depth, word, label, known, kind, role_id, growth.said(stem, word)])
            growth = growth.after(move)
            trails[count, : len(growth.trail)] = growth.trail
        return np.array(rows, dtype=np.int64), trails


def words_of(sentence: str) -> list[Word]:
    """Never none, since every node needs a word."""
    return read_words(sentence) or read_words(".")


def word_batch(tables: Sequence[Table], num_forms: int, pad: int) -> WordBatch:
    table = stacked(tables, pad)
    known, forms, cues = table.tensor_split([2, 2 + num_forms], dim=2)
    return WordBatch(known=known, forms=forms, cues=cues)


def move_batch(tables: Sequence[tuple[Table, Table]]) -> MoveBatch:
    moves, trails = (stacked(each, 0) for each in zip(*tables, strict=True))
    depths, words, labels, stems, kinds, roles, said = moves.unbind(2)
    return MoveBatch(
        depths=depths,
        words=words,
        labels=labels,
        stems=stems,
        kinds=kinds,
        roles=roles,
        said=said,
        trails=trails,
    )


def stacked(tables: Sequence[Table], pad: int) -> Tensor:
    stack = np.full((len(tables), *np.max([table.shape for table in tables], axis=0)), pad)
    for index, table in enumerate(tables):
        stack[index, : table.shape[0], : table.shape[1]] = table
    return torch.from_numpy(stack)


def _bucket(place: int, cue: str) -> int:
    return zlib.crc32(f"{place}{cue}".encode(errors="replace")) % CUE_BUCKETS
