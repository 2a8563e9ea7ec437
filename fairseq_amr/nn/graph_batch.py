"""Graphs and sentences in the ids that a model works with.

A model knows the dictionary's first `num_words` ids. Each label of a graph that is not one of them
gets a *copy slot*: the ids from `num_words` on, counted afresh in each graph. A word of the
sentence that equals such a label has the slot's id, and can only be said by copying.
"""

from collections.abc import Sequence
from itertools import accumulate, chain
from typing import TypedDict

import numpy as np
import torch
from torch import Tensor

from fairseq_amr.english.escape import escape
from fairseq_amr.graph.graph import Edge, Graph
from fairseq_amr.graph.line import decode_line
from fairseq_amr.graph.roles import uninverted
from fairseq_amr.tokens.anonymization.entities import anonymize
from fairseq_amr.tokens.dictionary import GraphDictionary


class GraphBatch(TypedDict):
    """Several graphs packed into one. A dict, because fairseq moves only dicts between devices."""

    pieces: Tensor  # (pieces,) the word ids whose embeddings make up each node's label
    piece_offsets: Tensor  # (nodes,) where each node's ids start in `pieces`
    sources: Tensor  # (edges,) node numbers
    targets: Tensor  # (edges,)
    roles: Tensor  # (edges,)
    labels: str  # of all nodes, escaped, with a space between them
    edges: Tensor  # (batch, most edges, 2) each graph's own node numbers; padded with `most nodes`
    copy_ids: Tensor  # (batch, most nodes) what copying each node says; padded
    num_slots: int  # the most slots that any of the graphs has
    written: list[Graph]  # with every role in its written direction


class IndexedGraph:
    """One graph, rebuilt from its binarized line."""

    def __init__(self, ids: Sequence[int], dictionary: GraphDictionary) -> None:
        graph = decode_line(dictionary.tokens(ids))
        self.values: dict[str, str] = {}  # what its placeholders stand for
        if dictionary.settings.anonymize:
            anonymous = anonymize(graph)
            graph, self.values = anonymous.graph, anonymous.values
        self.graph = graph
        self.labels = labels = [escape(node.label) for node in graph.nodes]
        self._dictionary = dictionary
        self._slot_ids: dict[str, int] = {}
        self.pieces = [dictionary.word_ids(label) for label in labels]
        self.copy_ids = [self._copy_id(*node) for node in zip(labels, self.pieces, strict=True)]
        self.slots = list(self._slot_ids)
        edges = graph.edges
        if dictionary.settings.normalize_inverses:
            edges = tuple(map(_in_base_direction, edges))
        self.edges = [(source, dictionary.role_id(role), target) for source, role, target in edges]

    def word_ids(self, word: str, node: int | None = None) -> list[int]:
        """A word in model ids. A rare one is `<unk>` unless it is a label: any, or this node's."""
        if word in self._slot_ids and (node is None or word == self.labels[node]):
            return [self._slot_ids[word]]
        return self._dictionary.word_ids(word)

    def _copy_id(self, label: str, pieces: list[int]) -> int:
        if len(pieces) == 1 and pieces[0] != self._dictionary.unk():
            return pieces[0]
        return self._slot_ids.setdefault(label, self._dictionary.num_words + len(self._slot_ids))


def pack(graphs: Sequence[IndexedGraph], pad: int) -> GraphBatch:
    labels = [pieces for graph in graphs for pieces in graph.pieces]
    first_nodes = accumulate((len(graph.pieces) for graph in graphs), initial=0)
    edges = [
        (first + source, role, first + target)
        for graph, first in zip(graphs, first_nodes, strict=False)
        for source, role, target in graph.edges
    ]
    sources, roles, targets = torch.tensor(edges, dtype=torch.long).view(-1, 3).T.contiguous()
    copy_ids = padded([graph.copy_ids for graph in graphs], pad)
    ends = [[end for edge in graph.edges for end in edge[::2]] for graph in graphs]
    return GraphBatch(
        pieces=torch.tensor(list(chain.from_iterable(labels))),
        piece_offsets=torch.tensor(list(accumulate(map(len, labels[:-1]), initial=0))),
        sources=sources,
        targets=targets,
        roles=roles,
        labels=" ".join(label for graph in graphs for label in graph.labels),
        edges=padded(ends, copy_ids.size(1)).unflatten(1, (-1, 2)),
        copy_ids=copy_ids,
        num_slots=max(len(graph.slots) for graph in graphs),
        written=[graph.graph for graph in graphs],
    )


def padded(rows: Sequence[list[int]], pad: int) -> Tensor:
    table = np.full((len(rows), max(map(len, rows))), pad, dtype=np.int64)
    for index, row in enumerate(rows):
        table[index, : len(row)] = row
    return torch.from_numpy(table)


def _in_base_direction(edge: Edge) -> Edge:
    base = uninverted(edge.role)
    return edge if base is None else Edge(edge.target, base, edge.source)
