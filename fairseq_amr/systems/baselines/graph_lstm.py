"""The graph-to-sequence model of Song et al. (2018)."""

from dataclasses import dataclass
from typing import ClassVar

from fairseq.models import register_model
from torch import nn

from fairseq_amr.nn.embedding import WordEmbedding
from fairseq_amr.systems.baselines.attention_decoder import AttentionDecoder
from fairseq_amr.systems.neural.config import (
    ModelConfig,
    SmallConfig,
    check_choice,
    option,
    with_default,
)
from fairseq_amr.systems.neural.network import GraphModel
from fairseq_amr.tokens.dictionary import GraphDictionary


@dataclass
class GraphLstmConfig(SmallConfig):
    graph_encoder: str = with_default("graph_encoder", "graph_lstm")
    coverage: bool = option(True, "show the attention what it has attended to so far")
    copying: str = option("gate", "gate: learned; unk: a rare label in place of <unk>; or none")


@register_model("graph_lstm", dataclass=GraphLstmConfig)
class GraphLstm(GraphModel):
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
