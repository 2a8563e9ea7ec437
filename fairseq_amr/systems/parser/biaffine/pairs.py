"""Sentences and their graphs as the parser's batches.

In training each node belongs to one word. A word says its nodes in a fixed order: first those that
it offers itself, and then the others, commonest first.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypedDict

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from fairseq_amr.alignment.anchors import node_words
from fairseq_amr.alignment.links import Link, retokenize
from fairseq_amr.corpus.prepare import Words
from fairseq_amr.graph.graph import Edge, Graph, Node
from fairseq_amr.graph.line import decode_line
from fairseq_amr.graph.roles import NUMBERED_ROLE, uninverted
from fairseq_amr.nn.graph_batch import Batch
from fairseq_amr.systems.neural.pairs import Example, Pairs, Split, as_list
from fairseq_amr.systems.parser.batch import Table, stacked
from fairseq_amr.systems.parser.biaffine.base_encoder import BaseEncoder
from fairseq_amr.systems.parser.biaffine.lexicon import Lexicon
from fairseq_amr.systems.parser.biaffine.words import Token, plain_text, tokens_of
from fairseq_amr.systems.parser.word_cues import read_word
from fairseq_amr.tokens.dictionary import EOS, PAD, GraphDictionary

ABSENT = -1  # pads every table
_MOST_WORDS = 400  # since edges take quadratic memory


class Placed(NamedTuple):
    word: int
    node: Node


class SentenceBatch(TypedDict):
    subwords: Tensor  # (batch, subwords)
    words: Tensor  # (batch, words, 3) its first subword, the one past its last, and its lemma
    offers: Tensor  # (batch, offers, 2 + features) the word, the label's key, its features


class GraphTables(TypedDict):
    nodes: Tensor  # (batch, nodes, 4 + features) as `node_table` makes them
    edges: Tensor  # (batch, edges, 5) parent and child as written; source, role and target


@dataclass(frozen=True)
class Sentence:
    tokens: list[Token]
    subwords: Table
    words: Table
    offers: NDArray[Any]  # in 32 bits, since training keeps it and it is the largest
    offered: list[Placed]  # for each row of `offers`
    is_cut: bool

    @classmethod
    def read(cls, sentence: str, lexicon: Lexicon, base: BaseEncoder) -> "Sentence":
        text = plain_text(sentence)
        tokens = tokens_of(text)
        tokens, is_cut = tokens[:_MOST_WORDS], len(tokens) > _MOST_WORDS
        ids, spans = base.subwords(text[: tokens[-1].end])
        starts, ends = np.array(spans, dtype=np.int64).reshape(-1, 2).T
        words = [
            np.searchsorted(ends, [token.start for token in tokens], side="right"),
            np.searchsorted(starts, [token.end for token in tokens]),
            [lexicon.word_id(read_word(token.text).lemma) for token in tokens],
        ]
        offers = {
            Placed(word, node): (word, lexicon.key(node), *features)
            for word, found in enumerate(lexicon.offers(text, tokens))
            for node, features in found.items()
        }
        table = np.array(list(offers.values()), dtype=np.int32)
        subwords = np.array(ids, dtype=np.int64)
        return cls(tokens, subwords, np.array(words).T, table, list(offers), is_cut)

    def node_table(self, nodes: Sequence[Placed], lexicon: Lexicon) -> Table:
        """Give each node's word, key, offer, number of earlier twins, and features."""
        offers = {each: row for row, each in enumerate(self.offered)}
        rows = [
            (
                *(each.word, lexicon.key(each.node), offers.get(each, ABSENT)),
                *(nodes[:place].count(each), *lexicon.features(each.node)),
            )
            for place, each in enumerate(nodes)
        ]
        return np.array(rows, dtype=np.int64)


@dataclass(frozen=True)
class ParserExample(Example):
    sentence: Sentence
    nodes: Table | None = None
    edges: Table | None = None


class BiaffinePairs(Pairs):
    """An example's source is the sentence. Without alignments, rules alone place the nodes."""

    def __init__(
        self, split: Split, lexicon: Lexicon, base: BaseEncoder, *, has_graphs: bool = True
    ) -> None:
        super().__init__(split, lexicon.dictionary)
        self._lexicon, self._base, self._has_graphs = lexicon, base, has_graphs

    def collate(self, examples: Sequence[Any]) -> Batch:
        source = sentence_batch([each.sentence for each in examples])
        if not self._has_graphs:
            return Batch(examples, source)
        nodes = stacked([each.nodes for each in examples], ABSENT)
        edges = stacked([each.edges for each in examples], ABSENT)
        # A step says each node, and another ends each word.
        steps = torch.cat([nodes[..., 0], source["words"][..., 0]], dim=1) != ABSENT
        tables = GraphTables(nodes=nodes, edges=edges)
        return Batch(examples, source, tables, torch.where(steps, EOS, PAD))

    def _example(self, index: int) -> ParserExample:
        line, ids = self._ids(index)
        # Split anew: `prepare` keeps the graph's labels whole, which would give them away.
        sentence = Sentence.read(self.dictionary.sentence(ids or []), self._lexicon, self._base)
        if not self._has_graphs:
            return ParserExample(index, ids or [], None, sentence)
        graph = decode_line(self.dictionary.tokens(line))
        words = [token.text for token in sentence.tokens]
        links = [] if sentence.is_cut else self._links(index, ids or [], words)
        places = node_words(graph, words, links)
        placed = [Placed(places[number], node) for number, node in enumerate(graph.nodes)]
        offered = set(sentence.offered)

        def turn(number: int) -> tuple[int, bool, int, int]:
            each = placed[number]
            return each.word, each not in offered, self._lexicon.key(each.node), -number

        order = sorted(range(len(placed)), key=turn)
        nodes = sentence.node_table([placed[number] for number in order], self._lexicon)
        edges = _edge_table(graph, order, self.dictionary)
        return ParserExample(index, ids or [], line, sentence, nodes, edges)

    def _links(self, index: int, ids: list[int], words: list[str]) -> list[Link]:
        if self.split.links is None:
            return []
        flat, prepared = as_list(self.split.links[index]), Words.of(self.dictionary.tokens(ids))
        numbers = {place: number for number, place in enumerate(prepared.places)}
        links = [Link(n, numbers[place]) for n, place in zip(flat[::2], flat[1::2], strict=True)]
        return retokenize(links, prepared.texts, words) if links else []

    def _is_cut(self, index: int) -> bool:
        return self[index].sentence.is_cut


def sentence_batch(sentences: Sequence[Sentence], device: str = "cpu") -> SentenceBatch:
    return SentenceBatch(
        subwords=stacked([each.subwords[:, None] for each in sentences], ABSENT)[..., 0].to(device),
        words=stacked([each.words for each in sentences], ABSENT).to(device),
        offers=stacked([each.offers for each in sentences], ABSENT).to(device),
    )


def forward_edge(edge: Edge, dictionary: GraphDictionary) -> Edge:
    """Turn an inverse edge round, and number every item of a list 1: word order tells the rest."""
    source, role, target = edge
    if (forward := uninverted(role)) and dictionary.role_id(forward):
        source, role, target = target, forward, source
    numbered = NUMBERED_ROLE.fullmatch(role)
    return Edge(source, f"{numbered[1]}1" if numbered else role, target)


def _edge_table(graph: Graph, order: list[int], dictionary: GraphDictionary) -> Table:
    """The root has the first row, as its own parent."""
    row_of = {node: row for row, node in enumerate(order)}
    rows = [(row_of[0], row_of[0], ABSENT, ABSENT, ABSENT)]
    for edge in graph.edges:
        if edge.source != edge.target:
            source, role, target = forward_edge(edge, dictionary)
            written = row_of[edge.source], row_of[edge.target]
            rows.append((*written, row_of[source], dictionary.role_id(role), row_of[target]))
    return np.array(rows, dtype=np.int64)
