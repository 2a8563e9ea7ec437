"""Binarized pairs with their sides swapped: sentences in, graphs out."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

from fairseq_amr.graph.line import decode_line
from fairseq_amr.systems.neural.pairs import MOST_KEPT_EXAMPLES, GraphDataset, stock_sample
from fairseq_amr.systems.parser.batch import (
    MOST_WORDS,
    Lexicon,
    Table,
    move_batch,
    word_batch,
    words_of,
)
from fairseq_amr.systems.parser.growth import moves_of
from fairseq_amr.systems.parser.word_cues import NUM_FORMS, Word

_MOST_WORDS_IN_A_TOKEN = 8  # a label such as "rock-and-roll" is one token


class _Example(NamedTuple):
    id: int
    source: list[int]
    words: list[Word]
    is_cut: bool
    word_table: Table
    target: list[int] | None
    move_table: tuple[Table, Table] | None


class ParserDataset(GraphDataset):
    """Sizes, limits and batching are the generator's."""

    def __init__(
        self,
        sentences: Sequence[Tensor],
        graphs: Sequence[Tensor] | None,
        lexicon: Lexicon,
        **options: Any,
    ) -> None:
        measured = sentences if graphs is None else graphs
        super().__init__(measured, sentences, lexicon.dictionary, **options)
        self._sources, self._targets, self._lexicon = sentences, graphs, lexicon
        self._parsed: dict[int, _Example] = {}

    def _is_cut(self, index: int) -> bool:
        source = self._sources[index]
        if len(source) * _MOST_WORDS_IN_A_TOKEN <= MOST_WORDS:  # splitting every sentence is slow
            return False
        return len(words_of(self._lexicon.dictionary.sentence(source.tolist()))) > MOST_WORDS

    def __getitem__(self, index: int) -> Any:
        if index in self._parsed:
            return self._parsed[index]
        lexicon, dictionary = self._lexicon, self._lexicon.dictionary
        source = self._sources[index].tolist()
        # Split anew: `prepare` keeps the graph's labels whole, which would give them away.
        words = words_of(dictionary.sentence(source))
        words, is_cut = words[:MOST_WORDS], len(words) > MOST_WORDS
        target = moves = None
        if self._targets is not None:
            target = self._targets[index].tolist()
            graph = decode_line(dictionary.tokens(target))
            moves = lexicon.move_table(moves_of(graph, [word.text for word in words]), words)
        table = lexicon.word_table(words)
        example = _Example(int(index), source, words, is_cut, table, target, moves)
        if self._targets is not None and len(self._parsed) < MOST_KEPT_EXAMPLES:
            self._parsed[index] = example
        return example

    def collater(self, samples: Sequence[Any]) -> dict[str, Any]:
        if not samples:
            return {}
        pad = self._lexicon.dictionary.pad()
        words = word_batch([each.word_table for each in samples], NUM_FORMS, pad)
        sample = stock_sample(samples, pad, words=words)
        sample["words"] = [each.words for each in samples]
        sample["is_cut"] = [each.is_cut for each in samples]
        if self._targets is not None:
            moves = move_batch([each.move_table for each in samples])
            sample["net_input"]["moves"] = moves
            steps = F.pad(moves["labels"] > 0, (1, 0), value=True)  # the moves, and the end
            sample["model_target"] = torch.where(steps, self._lexicon.dictionary.eos(), pad)
            sample["ntokens"] = int(steps.sum())
        return sample
