"""The graph-state LSTM of Song et al. (2018).

Each node has an LSTM state. At every step, all with the same weights, its gates read four sums: of
the states of its parents, of the states of its children, and of its incoming and outgoing edges.
An edge is represented by its role and by the label at its far end, as a word and letter by letter.
"""

import torch
from torch import Tensor, nn

from fairseq_amr.nn.decoder import Encoder
from fairseq_amr.nn.dropout import Dropout
from fairseq_amr.nn.embedding import WordEmbedding
from fairseq_amr.nn.encoders.characters import CharacterLstm
from fairseq_amr.nn.graph_batch import GraphBatch
from fairseq_amr.nn.linear import linear
from fairseq_amr.nn.memory import Memory
from fairseq_amr.tokens.dictionary import PAD, GraphDictionary


class GraphLstmEncoder(Encoder):
    def __init__(
        self,
        dictionary: GraphDictionary,
        embedding: WordEmbedding,
        *,
        dim: int,
        layers: int,
        dropout: float,
        output_gain: float = 1.0,
    ) -> None:
        super().__init__(dictionary)
        self.steps = layers
        self.embedding = embedding
        self.characters = CharacterLstm(dim // 2)
        self.roles = nn.Embedding(dictionary.num_roles, dim)
        self.dropout = Dropout(dropout)
        self.node = linear(dim + dim // 2, dim)
        self.edge = linear(2 * dim, dim)
        self.edge_gates = linear(2 * dim, 4 * dim, gain=0.5)
        self.state_gates = linear(2 * dim, 4 * dim, bias=False)
        self.output = linear(2 * dim, dim, bias=False, gain=output_gain)
        nn.init.ones_(self.edge_gates.bias[:dim])  # start by forgetting little

    def forward(self, graphs: GraphBatch) -> Memory:
        words = self.embedding.labels(graphs["pieces"], graphs["piece_offsets"])
        letters = self.characters(graphs["labels"].split(" "))
        labels = self.node(self.dropout(torch.cat([words, letters], dim=1)))  # (nodes, dim)
        roles = self.roles(graphs["roles"])

        # Each edge twice: as incoming to its target, then as outgoing from its source.
        far = torch.cat([graphs["sources"], graphs["targets"]])
        sums = torch.cat([2 * graphs["targets"], 2 * graphs["sources"] + 1])

        def gathered(by_edge: Tensor) -> Tensor:
            """(2 * edges, dim) -> (nodes, 2 * dim)"""
            totals = by_edge.new_zeros(2 * len(labels), by_edge.size(1))
            return totals.index_add_(0, sums, by_edge).view(len(labels), -1)

        edges = self.edge(torch.cat([roles.repeat(2, 1), labels.index_select(0, far)], dim=1))
        of_edges = self.edge_gates(gathered(edges))
        cells, states = labels, labels.tanh()
        for _ in range(self.steps):
            gates = of_edges + self.state_gates(gathered(states.index_select(0, far)))
            forget, write, show, candidate = gates.chunk(4, dim=1)
            cells = forget.sigmoid() * cells + write.sigmoid() * candidate.tanh()
            states = show.sigmoid() * cells.tanh()
        nodes = self.output(torch.cat([self.dropout(states), labels], dim=1))
        return Memory.of_packed(nodes, graphs, PAD)
