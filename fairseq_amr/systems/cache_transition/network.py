"""The graph-to-action-sequence model that Jin's survey proposes (section 3.3)."""

from dataclasses import dataclass

from fairseq.models import register_model
from torch import nn

from fairseq_amr.nn.embedding import WordEmbedding
from fairseq_amr.systems.cache_transition.decoder import TransitionDecoder
from fairseq_amr.systems.neural.config import SmallConfig, option, with_default
from fairseq_amr.systems.neural.network import GraphModel
from fairseq_amr.tokens.dictionary import GraphDictionary


@dataclass
class CacheTransitionConfig(SmallConfig):
    graph_encoder: str = with_default("graph_encoder", "graph_lstm")
    cache_size: int = option(4, "slots of the cache, m")
    cache_features: bool = option(True, "show the decoder what the stack and the cache hold")


@register_model("cache_transition", dataclass=CacheTransitionConfig)
class CacheTransition(GraphModel):
    system = "cache_transition"
    config_type = CacheTransitionConfig
    nodes_only = True

    def __init__(self, config: CacheTransitionConfig, dictionary: GraphDictionary) -> None:
        super().__init__(config, dictionary)
        self.cache_size = config.cache_size

    @classmethod
    def _build_decoder(
        cls,
        config: CacheTransitionConfig,
        dictionary: GraphDictionary,
        embedding: WordEmbedding,
        output: nn.Module,
    ) -> TransitionDecoder:
        return TransitionDecoder(
            dictionary,
            embedding,
            output,
            dim=config.model_dim,
            dropout=config.dropout,
            cache_size=config.cache_size,
            cache_features=config.cache_features,
        )
