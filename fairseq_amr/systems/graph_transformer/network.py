"""The Graph Transformer of Wang, Wan and Jin (2020), and its named sizes."""

from dataclasses import dataclass
from typing import ClassVar

import torch
from torch import Tensor, nn

from fairseq_amr.english.stems import stem_classes
from fairseq_amr.errors import ModelError
from fairseq_amr.nn.copy import CopyGenerator
from fairseq_amr.nn.decoder import Scored
from fairseq_amr.nn.embedding import WordEmbedding
from fairseq_amr.nn.generated import PlainGenerator
from fairseq_amr.nn.graph_batch import GraphBatch
from fairseq_amr.nn.memory import Memory
from fairseq_amr.systems.graph_transformer.decoder import CopyDecoder
from fairseq_amr.systems.graph_transformer.feedback import CopyFeedback
from fairseq_amr.systems.graph_transformer.focus import Focus
from fairseq_amr.systems.graph_transformer.reconstruction import GraphReconstruction
from fairseq_amr.systems.neural.config import (
    ModelConfig,
    SmallConfig,
    check_choice,
    option,
    with_default,
)
from fairseq_amr.systems.neural.network import CopyingNetwork
from fairseq_amr.tokens.dictionary import PAD, UNK, GraphDictionary
from fairseq_amr.tokens.word_classes import class_of


@dataclass
class GraphTransformerConfig(ModelConfig):
    """The defaults are those of the paper's section 5.2."""

    decoder_layers: int = option(6, "decoder layers, L2")
    project_copy_scores: bool = option(False, "score nodes by a learned, scaled dot product")
    copy_feedback: bool = option(False, "tell the decoder which nodes it has said")
    track_function_words: bool = option(False, "in that feedback, 'me' says i and 'not' says -")
    focus: bool = option(False, "bias attention by each node's kinship with the last one said")
    reconstruct_graph: float = option(0.0, "weight of an auxiliary loss that rebuilds the edges")
    copying: str = option("gate", "gate: learned; or none")


@dataclass
class SmallTransformerConfig(SmallConfig, GraphTransformerConfig):
    decoder_layers: int = with_default("decoder_layers", 3, GraphTransformerConfig)
    project_copy_scores: bool = with_default("project_copy_scores", True, GraphTransformerConfig)
    copy_feedback: bool = with_default("copy_feedback", True, GraphTransformerConfig)


@dataclass
class FaithfulConfig(SmallTransformerConfig):
    """It is meant for data from `prepare --inflect`."""

    track_function_words: bool = True


@dataclass
class GlobalConfig(FaithfulConfig):
    """The size of the built-in `default`, for a hundred thousand pairs or more."""

    model_dim: int = 160
    encoder_layers: int = 2
    global_layers: int = 2
    focus: bool = True
    dropout: float = 0.1


@dataclass
class LargeTransformerConfig(GraphTransformerConfig):
    """The paper's sizes for training with silver data."""

    model_dim: int = 512
    attention_heads: int = 4


class GraphTransformer(CopyingNetwork):
    system = "graph_transformer"
    config_type: ClassVar[type[ModelConfig]] = GraphTransformerConfig

    def __init__(self, config: GraphTransformerConfig, dictionary: GraphDictionary) -> None:
        super().__init__(config, dictionary)
        if config.reconstruct_graph < 0:
            raise ModelError(f"--reconstruct-graph must not be below 0: {config.reconstruct_graph}")
        if config.reconstruct_graph:
            sizes = (config.model_dim, dictionary.num_roles)
            self.reconstruction = GraphReconstruction(*sizes, PAD)

    def _scored(self, target: Tensor, words: Tensor, memory: Memory, graphs: GraphBatch) -> Scored:
        mixture, states = self.decoder.with_states(words, memory)
        if not (weight := self.config.reconstruct_graph):
            return Scored(mixture.likelihood(target))
        side_loss = weight * self.reconstruction(states, words, graphs)
        return Scored(mixture.likelihood(target), side_loss)

    @classmethod
    def _node_state_gain(cls, config: GraphTransformerConfig) -> float:
        # Eq. 16 is not scaled; with node states of the usual size its softmax starts saturated.
        unscaled = config.copying == "gate" and not config.project_copy_scores
        return 2 * config.model_dim**-0.5 if unscaled else 1.0

    @classmethod
    def _build_decoder(
        cls,
        config: GraphTransformerConfig,
        dictionary: GraphDictionary,
        embedding: WordEmbedding,
        output: nn.Module,
    ) -> CopyDecoder:
        check_choice(config, "copying", ("gate", "none"))
        copies = config.copying == "gate"
        dim, heads, layers = config.model_dim, config.attention_heads, config.decoder_layers
        sizes = {"dim": dim, "heads": heads, "layers": layers}
        generator = (
            CopyGenerator(output, dim, project=config.project_copy_scores)
            if copies
            else PlainGenerator(output, UNK)
        )
        feedback = None
        if config.copy_feedback:
            feedback = CopyFeedback(dictionary.num_words, copies=copies, **sizes)
        if config.focus and not (config.copy_feedback and config.global_layers):
            raise ModelError("--focus needs --copy-feedback and --global-layers")
        focus = Focus(heads, layers) if config.focus else None
        return CopyDecoder(
            dictionary, embedding, generator, feedback, focus, dropout=config.dropout, **sizes
        )

    def start_from_scratch(self) -> None:
        super().start_from_scratch()
        if self.decoder.feedback is not None:
            dictionary = self.decoder.dictionary
            key = class_of if self.config.track_function_words else None
            classes = stem_classes(dictionary.symbols[: dictionary.num_words], key)
            self.decoder.feedback.stems.copy_(torch.tensor(classes))
