"""The graph-to-sequence model of Song et al. (2018)."""

from dataclasses import dataclass

from fairseq.models import register_model
from torch import nn

from fairseq_amr.data.dictionary import GraphDictionary
from fairseq_amr.models.attention_decoder import AttentionDecoder
from fairseq_amr.models.base import GraphModel, ModelConfig, with_default
from fairseq_amr.modules.embedding import WordEmbedding


@dataclass
class GraphLstmConfig(ModelConfig):
    """The defaults are for a CPU and some ten thousand pairs."""

    graph_encoder: str = with_default("graph_encoder", "graph_lstm")
    encoder_embed_dim: int = with_default("encoder_embed_dim", 128)
    model_dim: int = with_default("model_dim", 128)
    attention_heads: int = with_default("attention_heads", 4)
    encoder_layers: int = with_default("encoder_layers", 4)
    dropout: float = with_default("dropout", 0.2)
    share_all_embeddings: bool = with_default("share_all_embeddings", True)
    scale_fusion_gate: bool = with_default("scale_fusion_gate", True)


@register_model("graph_lstm", dataclass=GraphLstmConfig)
class GraphLstm(GraphModel):
    system = "graph_lstm"
    config_type = GraphLstmConfig

    @classmethod
    def _build_decoder(
        cls,
        config: GraphLstmConfig,
        dictionary: GraphDictionary,
        embedding: WordEmbedding,
        output: nn.Module,
    ) -> AttentionDecoder:
        return AttentionDecoder(
            dictionary, embedding, output, dim=config.model_dim, dropout=config.dropout
        )
