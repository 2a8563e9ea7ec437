"""Encoders that read a graph's linearisation, and let the decoder attend to all its tokens."""

import torch
import torch.nn.functional as F
from torch import nn

from fairseq_amr.nn.bilstm import BiLstm
from fairseq_amr.nn.decoder import Encoder
from fairseq_amr.nn.embedding import WordEmbedding
from fairseq_amr.nn.encoders.convolution import GraphConvolution
from fairseq_amr.nn.encoders.sequences import BRACKETS, Sequences
from fairseq_amr.nn.graph_batch import GraphBatch
from fairseq_amr.nn.linear import linear
from fairseq_amr.nn.memory import Memory
from fairseq_amr.nn.self_attention import SelfAttentionStack
from fairseq_amr.tokens.dictionary import PAD, GraphDictionary


class SequenceEncoder(Encoder):
    def __init__(
        self,
        dictionary: GraphDictionary,
        embedding: WordEmbedding,
        reader: BiLstm | SelfAttentionStack,
        convolution: GraphConvolution | None,
        *,
        dim: int,
        shuffled: bool,
        nodes_only: bool,
        output_gain: float,
    ) -> None:
        """A `convolution` comes before the reader, and takes the place of the brackets.

        With `nodes_only`, the memory holds each node's first mention and nothing else.
        """
        super().__init__(dictionary)
        self.shuffled = shuffled
        self.nodes_only = nodes_only
        self.embedding = embedding
        self.symbols = nn.Embedding(dictionary.num_roles + len(BRACKETS), dim)
        self.convolution = convolution
        self.reader = reader
        self.output = linear(reader.width, dim, bias=False, gain=output_gain)

    def forward(self, graphs: GraphBatch) -> Memory:
        sequences = Sequences.of_batch(
            graphs, self.dictionary, shuffled=self.shuffled, brackets=self.convolution is None
        )
        labels = self.embedding.labels(graphs["pieces"], graphs["piece_offsets"])
        table = torch.cat([labels, self.symbols.weight.to(labels.dtype)])
        tokens = table.index_select(0, sequences.rows)  # (tokens, dim)
        if self.convolution is not None:
            tokens = self.convolution(tokens, sequences.parents, sequences.merged())
        read = self.reader(sequences.padded(tokens), sequences.present)
        states = self.output(read[sequences.present])  # (tokens, dim)

        pad, of_nodes = PAD, graphs["copy_ids"]
        if self.nodes_only:
            return Memory.of_packed(states[sequences.first_mentions], graphs, pad)
        of_rows = F.pad(of_nodes[of_nodes != pad], (0, self.symbols.num_embeddings), value=pad)
        copy_ids = sequences.padded(of_rows[sequences.rows], pad)
        return Memory.of_tokens(sequences.padded(states), sequences.present, copy_ids, graphs, pad)
