"""The Graph Transformer's encoder (Wang, Wan and Jin 2020, section 3.3)."""

from dataclasses import replace

import torch
from torch import nn

from fairseq_amr.nn.decoder import Encoder
from fairseq_amr.nn.dropout import Dropout
from fairseq_amr.nn.embedding import WordEmbedding
from fairseq_amr.nn.encoders.global_layers import GlobalLayers
from fairseq_amr.nn.graph_batch import GraphBatch
from fairseq_amr.nn.graph_layer import Edges, GraphLayer, Incidence
from fairseq_amr.nn.kinship import kinship
from fairseq_amr.nn.linear import linear
from fairseq_amr.nn.memory import Memory
from fairseq_amr.tokens.dictionary import PAD, GraphDictionary


class GraphEncoder(Encoder):
    def __init__(
        self,
        dictionary: GraphDictionary,
        embedding: WordEmbedding,
        *,
        dim: int,
        heads: int,
        layers: int,
        dropout: float,
        scale_gate: bool,
        single: bool = False,
        inseparate: bool = False,
        global_layers: int = 0,
        output_gain: float = 1.0,
    ) -> None:
        super().__init__(dictionary)
        self.single = single
        self.inseparate = inseparate
        self.embedding = embedding
        self.roles = nn.Embedding(dictionary.num_roles, dim)
        self.dropout = Dropout(dropout)
        self.layers = nn.ModuleList(
            GraphLayer(
                dim, heads, dropout, scale_gate=scale_gate, single=single, inseparate=inseparate
            )
            for _ in range(layers)
        )
        # The paper gives W_h the width d_emb, but Eq. 13 and 16 need d_model.
        gain = 1.0 if global_layers else output_gain
        self.output = linear(dim if single else 2 * dim, dim, bias=False, gain=gain)
        self.global_layers = None
        if global_layers:
            self.global_layers = GlobalLayers(dim, heads, global_layers, dropout, output_gain)

    def forward(self, graphs: GraphBatch) -> Memory:
        labels = self.embedding.labels(graphs["pieces"], graphs["piece_offsets"])
        head = tail = self.dropout(labels)  # Eq. 4: (nodes, dim)
        used, role_of_edge = graphs["roles"].unique(return_inverse=True)
        roles = self.roles(used)
        ends = (graphs["sources"], graphs["targets"])
        source, target = (Incidence(each, len(head)) for each in ends)
        either = Incidence(torch.cat(ends), len(head)) if self.inseparate else None
        for layer in self.layers:
            head, tail = layer(head, tail, roles, Edges(source, role_of_edge, target, either))
        nodes = self.output(head if self.single else torch.cat([head, tail], dim=1))  # Eq. 10
        memory = Memory.of_packed(nodes, graphs, PAD)
        if self.global_layers is None:
            return memory
        kinds = kinship(graphs["depths"], graphs["edges"])
        return self.global_layers(replace(memory, kinship=kinds))
