"""Graphs and sentences in the ids that a model works with.

A model knows the dictionary's first `num_words` ids. Each label of a graph that is not one of them
gets a *copy slot*: the ids from `num_words` on, counted afresh in each graph. A word of the
sentence that equals such a label has the slot's id, and can only be said by copying.
"""

import pickle
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, chain
from random import Random
from typing import Any, NamedTuple, TypedDict, cast

import numpy as np
import torch
from torch import Tensor

from fairseq_amr.english.escape import escape
from fairseq_amr.graph.graph import Edge, Graph
from fairseq_amr.graph.hints import thinned
from fairseq_amr.graph.line import decode_line
from fairseq_amr.graph.roles import uninverted
from fairseq_amr.tokens.anonymization.entities import anonymize
from fairseq_amr.tokens.dictionary import PAD, UNK, GraphDictionary


class Batch(NamedTuple):
    examples: Sequence[Any]
    source: Any  # what the encoder reads, such as a `GraphBatch`
    previous: Any = None  # what the decoder reads in training
    target: Tensor | None = None  # (graphs, length) in the network's ids

    def to(self, device: str) -> "Batch":
        def moved(value: Any) -> Any:
            if isinstance(value, dict):
                return {key: moved(each) for key, each in value.items()}
            return value.to(device) if isinstance(value, Tensor) else value

        return Batch(*map(moved, self))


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
    depths: Tensor  # (batch, most nodes) of each node where it is written; padded with 0
    num_slots: int  # the most slots that any of the graphs has
    written: Sequence[Graph]  # with every role in its written direction


class _Written:
    """Graphs that a loader's parent unpickles only if it reads them, which few encoders do.

    It is no `Sequence` by descent, or torch would read it in search of tensors to pin.
    """

    def __init__(self, graphs: list[Graph] | bytes) -> None:
        self._given = graphs

    @cached_property
    def _graphs(self) -> list[Graph]:
        return pickle.loads(self._given) if isinstance(self._given, bytes) else self._given

    def __len__(self) -> int:
        return len(self._graphs)

    def __getitem__(self, index: Any) -> Any:
        return self._graphs[index]

    def __reduce__(self) -> tuple[type, tuple[bytes]]:
        return _Written, (pickle.dumps(self._graphs),)


class IndexedGraph:
    """One graph, rebuilt from its binarized line."""

    def __init__(
        self, ids: Sequence[int], dictionary: GraphDictionary, chance: Random | None = None
    ) -> None:
        """With a `chance`, it loses some of its hints."""
        graph = decode_line(dictionary.tokens(ids))
        if chance:
            graph = thinned(graph, chance)
        self.values: dict[str, str] = {}  # what its placeholders stand for
        if dictionary.settings.anonymize:
            anonymous = anonymize(graph)
            graph, self.values = anonymous.graph, anonymous.values
        self.graph = graph
        self.labels = labels = [escape(node.label) for node in graph.nodes]
        self.slot_ids: dict[str, int] = {}
        self.pieces = [dictionary.word_ids(label) for label in labels]
        self.copy_ids = [
            first
            if first != UNK and not others
            else self.slot_ids.setdefault(label, dictionary.num_words + len(self.slot_ids))
            for label, (first, *others) in zip(labels, self.pieces, strict=True)
        ]
        edges = graph.edges
        if dictionary.settings.normalize_inverses:
            edges = tuple(map(_in_base_direction, edges))
        self.edges = [(source, dictionary.role_id(role), target) for source, role, target in edges]


def pack(graphs: Sequence[IndexedGraph]) -> GraphBatch:
    labels = [pieces for graph in graphs for pieces in graph.pieces]
    first_nodes = accumulate((len(graph.pieces) for graph in graphs), initial=0)
    edges = [
        (first + source, role, first + target)
        for graph, first in zip(graphs, first_nodes, strict=False)
        for source, role, target in graph.edges
    ]
    sources, roles, targets = torch.tensor(edges, dtype=torch.long).view(-1, 3).T.contiguous()
    copy_ids = padded([graph.copy_ids for graph in graphs], PAD)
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
        depths=padded([_depths(graph.graph) for graph in graphs], 0),
        num_slots=max(len(graph.slot_ids) for graph in graphs),
        written=cast(Sequence[Graph], _Written([graph.graph for graph in graphs])),
    )


def padded(rows: Sequence[list[int]], pad: int) -> Tensor:
    table = np.full((len(rows), max(map(len, rows))), pad, dtype=np.int64)
    for index, row in enumerate(rows):
        table[index, : len(row)] = row
    return torch.from_numpy(table)


def _depths(graph: Graph) -> list[int]:
    depths = [0]
    for source, _, target in graph.edges:
        if target == len(depths):
            depths.append(depths[source] + 1)
    return depths


def _in_base_direction(edge: Edge) -> Edge:
    base = uninverted(edge.role)
    return edge if base is None else Edge(edge.target, base, edge.source)
