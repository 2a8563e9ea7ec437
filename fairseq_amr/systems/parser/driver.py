"""The parser reads the sentences of binarized pairs, and says their graphs."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import torch
import torch.nn.functional as F

from fairseq_amr.english.words import split_words
from fairseq_amr.errors import AmrError, InputError
from fairseq_amr.graph.graph import Graph
from fairseq_amr.graph.line import decode_line, encode_line
from fairseq_amr.graph.values import with_legal_values
from fairseq_amr.nn.constraints import SearchOptions
from fairseq_amr.nn.graph_batch import Batch
from fairseq_amr.systems.neural.driver import Driver, Said
from fairseq_amr.systems.neural.pairs import Example, Pairs, Split
from fairseq_amr.systems.parser.batch import (
    MOST_WORDS,
    StemIds,
    Table,
    move_batch,
    word_batch,
    words_of,
)
from fairseq_amr.systems.parser.growth import moves_of
from fairseq_amr.systems.parser.search import Parse, ParserSearch
from fairseq_amr.systems.parser.word_cues import NUM_FORMS, Word
from fairseq_amr.tokens.dictionary import EOS, PAD

_WORDS_TIMES_BEAM_IN_A_BATCH = 8_000
_MOST_WORDS_IN_A_TOKEN = 8  # a label such as "rock-and-roll" is one token


@dataclass(frozen=True)
class ParserExample(Example):
    words: list[Word]
    is_cut: bool
    word_table: Table
    move_table: tuple[Table, Table] | None


@dataclass(frozen=True, kw_only=True)
class ParsedGraph(Said):
    graph: Graph


class ParserPairs(Pairs):
    """An example's source is the sentence. Sizes, limits and batching are the generator's."""

    def __init__(self, split: Split, stems: StemIds, *, has_graphs: bool = True) -> None:
        super().__init__(split, stems.dictionary)
        self._stems, self._has_graphs = stems, has_graphs

    def collate(self, examples: Sequence[Any]) -> Batch:
        words = word_batch([each.word_table for each in examples], NUM_FORMS, PAD)
        if not self._has_graphs:
            return Batch(examples, words)
        moves = move_batch([each.move_table for each in examples])
        steps = F.pad(moves["labels"] > 0, (1, 0), value=True)  # the moves, and the end
        return Batch(examples, words, moves, torch.where(steps, EOS, PAD))

    def _example(self, index: int) -> ParserExample:
        line, sentence = self._ids(index)
        # Split anew: `prepare` keeps the graph's labels whole, which would give them away.
        words = words_of(self.dictionary.sentence(sentence or []))
        words, is_cut = words[:MOST_WORDS], len(words) > MOST_WORDS
        moves = None
        if self._has_graphs:
            graph = decode_line(self.dictionary.tokens(line))
            moves = self._stems.move_table(moves_of(graph, [word.text for word in words]), words)
        table, target = self._stems.word_table(words), line if self._has_graphs else None
        return ParserExample(index, sentence or [], target, words, is_cut, table, moves)

    def _is_cut(self, index: int) -> bool:
        sentence = self._ids(index)[1] or []  # splitting every sentence would be slow
        return len(sentence) * _MOST_WORDS_IN_A_TOKEN > MOST_WORDS and (
            len(words_of(self.dictionary.sentence(sentence))) > MOST_WORDS
        )


class SentenceDriver(Driver):
    """What the drivers of all parsers share."""

    parses = True
    most_words: ClassVar[int]  # that a stored parser is given at once
    indents: ClassVar[bool]  # whether its graphs are written on several lines
    unsupported = (
        *("sampling", "score_reference", "prefix_size", "no_repeat_ngram_size", "temperature"),
        *("min_len", "max_len_a", "max_len_b", "diverse_beam_groups", "diversity_rate"),
    )

    def __init__(self, networks: Sequence[Any]) -> None:
        super().__init__(networks)
        if len(networks) > 1:
            raise AmrError("parsers cannot form an ensemble")

    def source(self, line: str) -> list[int]:
        return self.dictionary.encode_tokens(split_words(line))

    @abstractmethod
    def words_in_a_batch(self, options: SearchOptions) -> int: ...

    def _with_sentences(self, split: Split) -> Split:
        if split.sentences is None:
            raise InputError("there are no binarized sentences to parse")
        return split

    def _parsed(self, graph: Graph, score: float, reached_limit: bool) -> ParsedGraph:
        return ParsedGraph(
            sentence="",
            tokens=self.dictionary.encode_tokens(encode_line(graph)),
            graph=graph,
            score=score,
            scores=[score],
            reached_limit=reached_limit,
        )


class ParserDriver(SentenceDriver):
    most_words, indents = MOST_WORDS, False

    def __init__(self, networks: Sequence[Any]) -> None:
        super().__init__(networks)
        self._stems = networks[0].decoder.stem_ids

    def pairs(self, split: Split) -> ParserPairs:
        return ParserPairs(self._with_sentences(split), self._stems)

    def inputs(self, sources: Sequence[Any]) -> ParserPairs:
        return ParserPairs(Split(graphs=sources, sentences=sources), self._stems, has_graphs=False)

    def words_in_a_batch(self, options: SearchOptions) -> int:
        return _WORDS_TIMES_BEAM_IN_A_BATCH // options.beam

    def search(self, batch: Batch, options: SearchOptions, engine: Any = None) -> list[Any]:
        """It has a search of its own, so it needs no engine."""
        search = ParserSearch(self.networks[0], beam=options.beam, lenpen=options.lenpen)
        results = search.parse(batch.source, [example.words for example in batch.examples])
        return list(map(self._graphs, results, batch.examples))

    def _graphs(self, parses: list[Parse], example: ParserExample) -> Iterator[ParsedGraph]:
        for growth, score, reached_limit in parses:
            graph = with_legal_values(growth.graph())
            yield self._parsed(graph, score, reached_limit or example.is_cut)
