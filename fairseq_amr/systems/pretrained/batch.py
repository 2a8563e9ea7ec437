"""Linearised graphs in a pretrained model's ids, with the edges between their nodes."""

from collections.abc import Sequence
from itertools import accumulate, chain
from typing import NamedTuple, TypedDict

import torch
from torch import Tensor

from fairseq_amr.nn.graph_batch import padded
from fairseq_amr.systems.pretrained.linearization import Mention
from fairseq_amr.systems.pretrained.subwords import StandIns, Subwords
from fairseq_amr.tokens.dictionary import EOS, PAD, GraphDictionary

MOST_TOKENS = 1024  # BART has no more positions, and attention costs the square of it
MOST_CLIMB = 7


class SubwordBatch(TypedDict):
    copy_ids: Tensor  # (batch, length) the subwords, with `<unk>` in the place of each role
    num_slots: int  # always 0; the search asks every batch for these two
    marks: Tensor  # (roles, 5) row, position, role id, climb, and 1 for a repeated node
    role_pieces: Tensor  # (pieces,) the subwords of each role's name
    role_offsets: Tensor  # (roles,) where each starts in `role_pieces`
    owners: Tensor  # (batch, length) each position's node, or `num_nodes` if it has none
    num_nodes: int
    edges: Tensor  # (edges, 3) source, role id, target


class SubwordGraph(NamedTuple):
    ids: list[int]
    owners: list[int]  # -1 for no node
    marks: list[tuple[int, int, int, int]]
    role_pieces: list[list[int]]
    edges: list[tuple[int, int, int]]
    cut: bool  # it was too long, and its end is missing


def spell_mentions(
    mentions: Sequence[Mention],
    stand_ins: StandIns,
    subwords: Subwords,
    dictionary: GraphDictionary,
) -> SubwordGraph:
    ids, owners = [*subwords.opening], [-1] * len(subwords.opening)
    marks, role_pieces, edges = [], [], []
    cut = False
    for mention in mentions:
        own = subwords.encode(mention.text, stand_ins) if mention.text else []
        own = [subwords.unk_id] * bool(mention.role) + own
        if cut := len(ids) + len(own) >= MOST_TOKENS:
            break
        if mention.edge:
            role = dictionary.role_id(mention.edge.role)
            edges.append((mention.edge.source, role, mention.edge.target))
            if mention.role:
                marks.append(
                    (len(ids), role, min(mention.climb, MOST_CLIMB), int(mention.repeated))
                )
                role_pieces.append(subwords.encode(mention.role[1:].replace("-", " "), {}))
        ids += own
        owners += [mention.node] * len(own)
    return SubwordGraph([*ids, EOS], [*owners, -1], marks, role_pieces, edges, cut)


def pack_subwords(graphs: Sequence[SubwordGraph]) -> SubwordBatch:
    sizes = (1 + max([0, *(target for *_, target in graph.edges)]) for graph in graphs)
    *firsts, num_nodes = accumulate(sizes, initial=0)
    placed = list(zip(graphs, firsts, strict=True))
    owners = [[num_nodes if n < 0 else first + n for n in g.owners] for g, first in placed]
    edges = [(first + s, role, first + t) for g, first in placed for s, role, t in g.edges]
    marks = [(row, *mark) for row, graph in enumerate(graphs) for mark in graph.marks]
    pieces = [each for graph in graphs for each in graph.role_pieces]
    return SubwordBatch(
        copy_ids=padded([graph.ids for graph in graphs], PAD),
        num_slots=0,
        marks=_longs(marks).view(-1, 5),
        role_pieces=_longs(list(chain.from_iterable(pieces))),
        role_offsets=_longs(list(accumulate(map(len, pieces), initial=0))[:-1]),
        owners=padded(owners, num_nodes),
        num_nodes=num_nodes,
        edges=_longs(edges).view(-1, 3),
    )


def _longs(values: Sequence[object]) -> Tensor:
    return torch.tensor(values, dtype=torch.long)
