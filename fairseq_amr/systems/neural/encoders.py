"""Builds the encoder that `--graph-encoder` names."""

from typing import Any

from fairseq_amr.errors import ModelError
from fairseq_amr.nn.bilstm import BiLstm
from fairseq_amr.nn.decoder import Encoder
from fairseq_amr.nn.embedding import WordEmbedding
from fairseq_amr.nn.encoders.convolution import GraphConvolution
from fairseq_amr.nn.encoders.ggnn import GgnnEncoder
from fairseq_amr.nn.encoders.graph_lstm import GraphLstmEncoder
from fairseq_amr.nn.encoders.graph_transformer import GraphEncoder
from fairseq_amr.nn.encoders.sequence import SequenceEncoder
from fairseq_amr.nn.self_attention import SelfAttentionStack
from fairseq_amr.systems.neural.config import SEQUENCE_ENCODERS, ModelConfig
from fairseq_amr.tokens.dictionary import GraphDictionary


def build_encoder(
    config: ModelConfig,
    dictionary: GraphDictionary,
    embedding: WordEmbedding,
    *,
    output_gain: float,
    nodes_only: bool,
) -> Encoder:
    """`nodes_only` is for a decoder that needs one state a node, and none for roles or brackets."""
    name = config.graph_encoder
    shared: dict[str, Any] = {"dim": config.model_dim, "output_gain": output_gain}
    if name in SEQUENCE_ENCODERS:
        if dictionary.settings.normalize_inverses:
            raise ModelError(
                f"--graph-encoder {name} reads roles as they are written; "
                "prepare the corpus without --normalize-inverses"
            )
        shuffled = config.child_order == "random"
        parts = _sequence_parts(config)
        return SequenceEncoder(
            dictionary, embedding, *parts, shuffled=shuffled, nodes_only=nodes_only, **shared
        )
    shared |= {"layers": config.encoder_layers, "dropout": config.dropout}
    if name == "graph_lstm":
        return GraphLstmEncoder(dictionary, embedding, **shared)
    if name == "ggnn":
        return GgnnEncoder(dictionary, embedding, nodes_only=nodes_only, **shared)
    return GraphEncoder(
        dictionary,
        embedding,
        heads=config.attention_heads,
        scale_gate=config.scale_fusion_gate,
        single=config.single_representation,
        inseparate=config.inseparate_attention,
        global_layers=config.global_layers,
        **shared,
    )


def _sequence_parts(
    config: ModelConfig,
) -> tuple[BiLstm | SelfAttentionStack, GraphConvolution | None]:
    dim, layers, dropout = config.model_dim, config.encoder_layers, config.dropout
    if config.graph_encoder == "transformer":
        return SelfAttentionStack(dim, config.attention_heads, layers, dropout), None
    if config.graph_encoder == "bilstm":
        return BiLstm(dim, layers, dropout), None
    reentrancies = not config.split_reentrancies
    return BiLstm(dim, 1, dropout), GraphConvolution(
        dim, layers, dropout, reentrancies=reentrancies
    )
