"""The linearisations of a batch's graphs, as tensors."""

from typing import NamedTuple

import torch
from torch import Tensor

from fairseq_amr.graph.line import CLOSE, OPEN
from fairseq_amr.graph.linearization import linearize
from fairseq_amr.nn.graph_batch import GraphBatch
from fairseq_amr.tokens.dictionary import GraphDictionary

BRACKETS = (OPEN, CLOSE)


class Sequences(NamedTuple):
    """The tokens of all graphs are numbered in one run, with no padding."""

    rows: Tensor  # (tokens,) in a table of the batch's nodes, then all roles, then `BRACKETS`
    parents: Tensor  # (tokens,) the token that each hangs from; -1 for a root or a bracket
    first_mentions: Tensor  # (nodes,) tokens
    present: Tensor  # (graphs, most tokens), False at padding

    @classmethod
    def of_batch(
        cls, graphs: GraphBatch, dictionary: GraphDictionary, *, shuffled: bool, brackets: bool
    ) -> "Sequences":
        num_nodes, device = len(graphs["piece_offsets"]), graphs["pieces"].device
        rows: list[int] = []
        parents: list[int] = []
        first_mentions: dict[int, int] = {}
        lengths, first_node = [], 0
        for graph in graphs["written"]:
            start = len(rows)
            for text, node, parent in linearize(graph, shuffled=shuffled, brackets=brackets):
                if node is not None:
                    first_mentions.setdefault(first_node + node, len(rows))
                    rows.append(first_node + node)
                elif parent is not None:
                    rows.append(num_nodes + dictionary.role_id(text))
                else:
                    rows.append(num_nodes + dictionary.num_roles + BRACKETS.index(text))
                parents.append(-1 if parent is None else start + parent)
            lengths.append(len(rows) - start)
            first_node += len(graph.nodes)
        present = torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]
        return cls(
            torch.tensor(rows, device=device),
            torch.tensor(parents, device=device),
            torch.tensor([first_mentions[node] for node in range(num_nodes)], device=device),
            present.to(device),
        )

    def padded(self, by_token: Tensor, padding: int = 0) -> Tensor:
        """(tokens, ...) -> (graphs, most tokens, ...)"""
        table = by_token.new_full((*self.present.shape, *by_token.shape[1:]), padding)
        return table.index_put_((self.present,), by_token)

    def merged(self) -> Tensor:
        """For each token, itself, or the first mention of the node that it repeats: (tokens,)."""
        last = len(self.first_mentions) - 1
        own = torch.arange(len(self.rows), device=self.rows.device)
        return torch.where(self.rows > last, own, self.first_mentions[self.rows.clamp_max(last)])
