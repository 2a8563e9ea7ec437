"""The Graph Transformer of Wang, Wan and Jin (2020), and its named sizes."""

import argparse
import logging
from dataclasses import dataclass, field, fields
from typing import Any

import torch
from fairseq.dataclass import FairseqDataclass
from fairseq.models import FairseqEncoderDecoderModel, register_model, register_model_architecture
from torch import Tensor

from fairseq_amr.data.batch import GraphBatch
from fairseq_amr.data.dictionary import GraphDictionary
from fairseq_amr.data.word_vectors import read_word_vectors
from fairseq_amr.errors import ModelError
from fairseq_amr.models.copy_decoder import CopyDecoder
from fairseq_amr.models.graph_encoder import GraphEncoder
from fairseq_amr.modules.copy import CopyGenerator, TiedOutput
from fairseq_amr.modules.embedding import WordEmbedding
from fairseq_amr.modules.feedback import CopyFeedback
from fairseq_amr.modules.linear import linear
from fairseq_amr.modules.mixture import Mixture
from fairseq_amr.text.stems import stem_classes

logger = logging.getLogger(__name__)


def _option(default: Any, help: str) -> Any:
    return field(default=default, metadata={"help": help})


@dataclass
class GraphTransformerConfig(FairseqDataclass):
    """The defaults are those of the paper's section 5.2."""

    encoder_embed_dim: int = _option(300, "width of the shared word embeddings, d_emb")
    model_dim: int = _option(256, "width of all layers, d_model")
    attention_heads: int = _option(2, "heads of every attention")
    encoder_layers: int = _option(8, "graph layers, L1")
    decoder_layers: int = _option(6, "decoder layers, L2")
    dropout: float = _option(0.3, "dropout on input embeddings and after each attention")
    encoder_embed_path: str = _option("", "GloVe or word2vec text file to start embeddings from")
    share_all_embeddings: bool = _option(False, "use the word embeddings as output weights")
    project_copy_scores: bool = _option(False, "score nodes by a learned, scaled dot product")
    copy_feedback: bool = _option(False, "tell the decoder which nodes it has said")


OPTIONS = [option for option in fields(GraphTransformerConfig) if option.name != "_name"]


@register_model("graph_transformer", dataclass=GraphTransformerConfig)
class GraphTransformer(FairseqEncoderDecoderModel):
    def __init__(self, config: GraphTransformerConfig, dictionary: GraphDictionary) -> None:
        _check(config)
        dim, num_words = config.model_dim, dictionary.num_words
        shared: dict[str, Any] = {
            "dim": dim,
            "heads": config.attention_heads,
            "dropout": config.dropout,
        }
        embedding = WordEmbedding(num_words, config.encoder_embed_dim, dim, dictionary.unk())
        # Eq. 16 is not scaled; with node states of the usual size its softmax starts saturated.
        gain = 1.0 if config.project_copy_scores else 2 * dim**-0.5
        encoder = GraphEncoder(
            dictionary, embedding, layers=config.encoder_layers, output_gain=gain, **shared
        )
        tied = config.share_all_embeddings
        output = TiedOutput(embedding, dim) if tied else linear(dim, num_words)
        generator = CopyGenerator(output, dim, project=config.project_copy_scores)
        feedback = None
        if config.copy_feedback:
            heads, layers = config.attention_heads, config.decoder_layers
            feedback = CopyFeedback(num_words, dim=dim, heads=heads, layers=layers)
        decoder = CopyDecoder(
            dictionary, embedding, generator, feedback, layers=config.decoder_layers, **shared
        )
        super().__init__(encoder, decoder)
        self.config = config
        # Kept among the weights, because that is all that fairseq looks at when it resumes.
        self.register_buffer("dictionary_fingerprint", torch.tensor(list(dictionary.fingerprint)))

    @classmethod
    def add_args(cls, parser: argparse.ArgumentParser) -> None:
        # fairseq's own parser could not switch off what a named architecture switches on.
        for option in OPTIONS:
            kind: dict[str, Any] = {"type": option.type}
            if option.type is bool:
                kind = {"action": argparse.BooleanOptionalAction}
            flag = "--" + option.name.replace("_", "-")
            parser.add_argument(flag, help=option.metadata["help"], **kind)

    @classmethod
    def build_model(cls, cfg: Any, task: Any) -> "GraphTransformer":
        values = {option.name: getattr(cfg, option.name, None) for option in OPTIONS}
        given = {name: value for name, value in values.items() if value is not None}
        return cls(GraphTransformerConfig(**given), task.target_dictionary)

    def start_from_scratch(self) -> None:
        """The part of initialisation that is too slow, or needs a file, to do on every load."""
        dictionary = self.encoder.dictionary
        if path := self.config.encoder_embed_path:
            ids, vectors = read_word_vectors(path, dictionary, self.config.encoder_embed_dim)
            self.encoder.embedding.start_from(ids, vectors)
            logger.info(f"{len(ids):,} of {dictionary.num_words:,} words start from {path}")
        if self.decoder.feedback is not None:
            classes = stem_classes(dictionary.symbols[: dictionary.num_words])
            self.decoder.feedback.stems.copy_(torch.tensor(classes))

    def forward(
        self,
        src_tokens: Tensor,
        src_lengths: Tensor,
        graphs: GraphBatch,
        prev_output_tokens: Tensor,
        as_mixture: bool = False,
    ) -> tuple[Tensor, None] | Mixture:
        memory = self.encoder(src_tokens, src_lengths, graphs)
        decode = self.decoder.mixture if as_mixture else self.decoder
        return decode(prev_output_tokens, memory)

    def get_targets(self, sample: dict[str, Any], net_output: Any) -> Tensor:
        return sample["model_target"]

    def upgrade_state_dict(self, state_dict: dict[str, Tensor]) -> None:
        """fairseq calls this before it loads weights: to generate, resume or fine-tune."""
        stored = state_dict.get("dictionary_fingerprint")
        if stored is None or stored.tolist() != self.dictionary_fingerprint.tolist():
            raise ModelError(
                "these weights were trained with another dictionary and would say wrong words; "
                "binarize the data with that one (fairseq-preprocess --srcdict)"
            )


def _check(config: GraphTransformerConfig) -> None:
    for option in OPTIONS:
        if option.type is int and (value := getattr(config, option.name)) < 1:
            raise ModelError(f"--{option.name.replace('_', '-')} must be at least 1, not {value}")
    if config.model_dim % config.attention_heads:
        raise ModelError(
            f"--model-dim must be a multiple of --attention-heads, "
            f"but they are {config.model_dim} and {config.attention_heads}"
        )


def _register_architecture(name: str, **defaults: Any) -> None:
    @register_model_architecture("graph_transformer", name)
    def set_defaults(args: Any) -> None:
        for key, value in defaults.items():
            if getattr(args, key, None) is None:
                setattr(args, key, value)


# The paper's setting for training with silver data.
_register_architecture("graph_transformer_large", model_dim=512, attention_heads=4)

# For a CPU and some ten thousand pairs.
_register_architecture(
    "graph_transformer_small",
    encoder_embed_dim=128,
    model_dim=128,
    attention_heads=4,
    encoder_layers=4,
    decoder_layers=3,
    dropout=0.2,
    share_all_embeddings=True,
    project_copy_scores=True,
    copy_feedback=True,
)
