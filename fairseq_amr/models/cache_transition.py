"""The graph-to-action-sequence model that Jin's survey proposes (section 3.3)."""

from dataclasses import dataclass

from fairseq.models import register_model
from torch import nn

from fairseq_amr.data.dictionary import GraphDictionary
from fairseq_amr.models.base import GraphModel, option
from fairseq_amr.models.graph_lstm import GraphLstmConfig
from fairseq_amr.models.transition_decoder import TransitionDecoder
from fairseq_amr.modules.embedding import WordEmbedding


@dataclass
class CacheTransitionConfig(GraphLstmConfig):
    cache_size: int = option(4, "slots of the cache, m")
    cache_features: bool = option(True, "show the decoder what the stack and the cache hold")


@register_model("cache_transition", dataclass=CacheTransitionConfig)
class CacheTransition(GraphModel):
    system = "cache_transition"
    config_type = CacheTransitionConfig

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
