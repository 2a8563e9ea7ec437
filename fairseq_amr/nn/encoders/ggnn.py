"""The gated graph neural network of Beck, Haffari and Cohn (2018), on the Levi graph.

A vertex starts from its label or role, and its distance from the root. Each step, all with the
same weights, is a GRU whose three inputs are means over the neighbours u of v, and v itself:

    r_v = sigmoid(mean(W^r h_u + b^r))      z_v = sigmoid(mean(W^z h_u + b^z))
    c_v = tanh(mean(W (r_u h_u) + b))       h_v ← (1 - z_v) h_v + z_v c_v

Each W and b is one of three, for a u that is a parent, a child or v. The decoder attends to all
vertices.
"""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from fairseq_amr.graph.distances import distances_from_root
from fairseq_amr.nn.decoder import Encoder
from fairseq_amr.nn.dropout import Dropout
from fairseq_amr.nn.embedding import WordEmbedding
from fairseq_amr.nn.encoders.levi import Arcs
from fairseq_amr.nn.graph_batch import GraphBatch
from fairseq_amr.nn.linear import linear
from fairseq_amr.nn.memory import Memory
from fairseq_amr.tokens.dictionary import PAD, GraphDictionary

_FARTHEST = 32  # in the Levi graph; vertices beyond it share its embedding


class GgnnEncoder(Encoder):
    def __init__(
        self,
        dictionary: GraphDictionary,
        embedding: WordEmbedding,
        *,
        dim: int,
        layers: int,
        dropout: float,
        nodes_only: bool,
        output_gain: float,
    ) -> None:
        """With `nodes_only`, the memory leaves out the roles' vertices."""
        super().__init__(dictionary)
        self.steps = layers
        self.nodes_only = nodes_only
        self.embedding = embedding
        self.roles = nn.Embedding(dictionary.num_roles, dim)
        self.positions = nn.Embedding(_FARTHEST + 1, dim)
        self.dropout = Dropout(dropout)
        # The means divide by about three, which the gains make up for.
        self.gates = linear(3 * dim, 2 * dim, bias=False, gain=2)
        self.candidate = linear(3 * dim, dim, bias=False, gain=3)
        self.biases = nn.Parameter(torch.zeros(3, 3 * dim))  # by direction: of r, z and c
        self.output = linear(dim, dim, bias=False, gain=output_gain)
        nn.init.normal_(self.positions.weight, std=0.3)
        # Start by changing little, or the steps would wash out a vertex's own label.
        nn.init.constant_(self.biases[:, dim : 2 * dim], -2)

    def forward(self, graphs: GraphBatch) -> Memory:
        labels = self.embedding.labels(graphs["pieces"], graphs["piece_offsets"])
        states = torch.cat([labels, self.roles(graphs["roles"])])  # (nodes + edges, dim)
        states = self.dropout(states + self.positions(_positions(graphs)))
        roles = torch.arange(len(labels), len(states), device=states.device)
        arcs = Arcs(torch.cat([graphs["sources"], roles]), torch.cat([roles, graphs["targets"]]))

        counts = arcs.heard(states.new_ones(len(states), 1))  # (vertices, 3)
        share = 1 / counts.sum(1, keepdim=True)
        of_gates, of_candidate = (share * counts @ self.biases).split(2 * states.size(1), dim=1)
        for _ in range(self.steps):
            gates = torch.addcmul(of_gates, share, self.gates(arcs.heard(states)))
            reset, update = gates.sigmoid().chunk(2, dim=1)
            heard = self.candidate(arcs.heard(reset * states))
            states = torch.lerp(states, torch.addcmul(of_candidate, share, heard).tanh(), update)
        return self._memory(self.output(self.dropout(states)), len(labels), graphs)

    def _memory(self, states: Tensor, num_nodes: int, graphs: GraphBatch) -> Memory:
        """For each graph its nodes, padded, and then its roles, padded."""
        pad = PAD
        nodes = Memory.of_packed(states[:num_nodes], graphs, pad)
        if self.nodes_only:
            return nodes
        is_edge = graphs["edges"][..., 0] < nodes.present.size(1)  # (graphs, most edges)
        roles = states.new_zeros(*is_edge.shape, states.size(1))
        roles.index_put_((is_edge,), states[num_nodes:])
        return Memory.of_tokens(
            torch.cat([nodes.states, roles], dim=1),
            torch.cat([nodes.present, is_edge], dim=1),
            F.pad(nodes.copy_ids, (0, is_edge.size(1)), value=pad),
            graphs,
            pad,
        )


def _positions(graphs: GraphBatch) -> Tensor:
    """The distances from the root in the Levi graph: of all nodes, and then of all roles."""
    of_nodes, of_roles = [], []
    for graph in graphs["written"]:
        distances = distances_from_root(graph)
        of_nodes += [2 * distance for distance in distances]
        of_roles += [2 * distances[edge.source] + 1 for edge in graph.edges]
    return torch.tensor(of_nodes + of_roles, device=graphs["roles"].device).clamp_max(_FARTHEST)
