"""The graph-to-action-sequence model that Jin's survey proposes (section 3.3)."""

from dataclasses import dataclass

from torch import nn

from fairseq_amr.nn.embedding import WordEmbedding
from fairseq_amr.systems.cache_transition.decoder import TransitionDecoder
from fairseq_amr.systems.cache_transition.driver import TransitionDriver
from fairseq_amr.systems.neural.config import SmallConfig, option, with_default
from fairseq_amr.systems.neural.network import CopyingNetwork
from fairseq_amr.tokens.dictionary import GraphDictionary


@dataclass
class CacheTransitionConfig(SmallConfig):
    graph_encoder: str = with_default("graph_encoder", "graph_lstm")
    cache_size: int = option(4, "slots of the cache, m")
    cache_features: bool = option(True, "show the decoder what the stack and the cache hold")


class CacheTransition(CopyingNetwork):
    system = "cache_transition"
    config_type = CacheTransitionConfig
    driver_type = TransitionDriver
    nodes_only = True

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
