"""The systems that Wang, Wan and Jin (2020) compare with, at a size for a CPU.

Each is one of the two decoders with another default encoder.
"""

from dataclasses import dataclass
from typing import ClassVar

from torch import nn

from fairseq_amr.errors import ModelError
from fairseq_amr.nn.embedding import WordEmbedding
from fairseq_amr.systems.baselines.attention_decoder import AttentionDecoder
from fairseq_amr.systems.graph_transformer.network import GraphTransformer, SmallTransformerConfig
from fairseq_amr.systems.neural.config import (
    ModelConfig,
    SmallConfig,
    check_choice,
    option,
    with_default,
)
from fairseq_amr.systems.neural.network import CopyingNetwork
from fairseq_amr.tokens.dictionary import GraphDictionary


@dataclass
class GraphLstmConfig(SmallConfig):
    graph_encoder: str = with_default("graph_encoder", "graph_lstm")
    coverage: bool = option(True, "show the attention what it has attended to so far")
    copying: str = option("gate", "gate: learned; unk: a rare label in place of <unk>; or none")


class GraphLstm(CopyingNetwork):
    """The graph-to-sequence model of Song et al. (2018)."""

    system = "graph_lstm"
    config_type: ClassVar[type[ModelConfig]] = GraphLstmConfig

    @classmethod
    def _build_decoder(
        cls,
        config: GraphLstmConfig,
        dictionary: GraphDictionary,
        embedding: WordEmbedding,
        output: nn.Module,
    ) -> AttentionDecoder:
        check_choice(config, "copying", ("gate", "unk", "none"))
        return AttentionDecoder(
            dictionary,
            embedding,
            output,
            dim=config.model_dim,
            dropout=config.dropout,
            coverage=config.coverage,
            copying=config.copying,
        )


@dataclass
class Seq2SeqConfig(GraphLstmConfig):
    graph_encoder: str = with_default("graph_encoder", "bilstm")
    encoder_layers: int = with_default("encoder_layers", 1)


class Seq2Seq(GraphLstm):
    """S2S+Copy, the baseline of Song et al. (2018)."""

    system = "seq2seq"
    config_type = Seq2SeqConfig


@dataclass
class Seq2SeqAnonConfig(Seq2SeqConfig):
    encoder_layers: int = with_default("encoder_layers", 2)
    coverage: bool = with_default("coverage", False, GraphLstmConfig)
    copying: str = with_default("copying", "unk", GraphLstmConfig)


class Seq2SeqAnon(GraphLstm):
    """S2S+Anon, the generator of Konstas et al. (2017)."""

    system = "seq2seq_anon"
    config_type = Seq2SeqAnonConfig

    def __init__(self, config: Seq2SeqAnonConfig, dictionary: GraphDictionary) -> None:
        if not dictionary.settings.anonymize:
            raise ModelError("seq2seq_anon needs data from `fairseq-amr prepare --anonymize`")
        super().__init__(config, dictionary)


@dataclass
class GgnnConfig(GraphLstmConfig):
    graph_encoder: str = with_default("graph_encoder", "ggnn")
    encoder_layers: int = with_default("encoder_layers", 8)  # an edge is two steps long


class Ggnn(GraphLstm):
    """Beck, Haffari and Cohn (2018)."""

    system = "ggnn"
    config_type = GgnnConfig


@dataclass
class GcnSeqConfig(GraphLstmConfig):
    graph_encoder: str = with_default("graph_encoder", "gcn_seq")
    encoder_layers: int = with_default("encoder_layers", 2)


class GcnSeq(GraphLstm):
    """Damonte and Cohen (2019)."""

    system = "gcn_seq"
    config_type = GcnSeqConfig


@dataclass
class LinearTransformerConfig(SmallTransformerConfig):
    graph_encoder: str = with_default("graph_encoder", "transformer")


class LinearTransformer(GraphTransformer):
    """The original Transformer on the linearisation: the paper's direct baseline."""

    system = "linear_transformer"
    config_type = LinearTransformerConfig
