"""What all neural systems share: options, the choice of encoder, and the tie to a dictionary."""

import argparse
import logging
from dataclasses import Field, dataclass, field, fields
from typing import Any, ClassVar

import torch
from fairseq.dataclass import FairseqDataclass
from fairseq.models import FairseqEncoder, FairseqEncoderDecoderModel
from torch import Tensor, nn

from fairseq_amr.data.batch import GraphBatch
from fairseq_amr.data.dictionary import GraphDictionary
from fairseq_amr.data.word_vectors import read_word_vectors
from fairseq_amr.errors import ModelError
from fairseq_amr.models.decoder import Decoder, Distribution
from fairseq_amr.models.graph_encoder import GraphEncoder
from fairseq_amr.models.graph_lstm_encoder import GraphLstmEncoder
from fairseq_amr.modules.copy import TiedOutput
from fairseq_amr.modules.embedding import WordEmbedding
from fairseq_amr.modules.linear import linear

logger = logging.getLogger(__name__)

_ENCODERS = ("graph_transformer", "graph_lstm")


def option(default: Any, help: str) -> Any:
    return field(default=default, metadata={"help": help})


@dataclass
class ModelConfig(FairseqDataclass):
    """The defaults are those of Wang, Wan and Jin (2020), section 5.2."""

    graph_encoder: str = option("graph_transformer", " or ".join(_ENCODERS))
    encoder_embed_dim: int = option(300, "width of the shared word embeddings, d_emb")
    model_dim: int = option(256, "width of all layers, d_model")
    attention_heads: int = option(2, "heads of every Transformer attention")
    encoder_layers: int = option(8, "graph layers, or steps of the graph LSTM")
    dropout: float = option(0.3, "dropout on input embeddings and after each attention or LSTM")
    encoder_embed_path: str = option("", "GloVe or word2vec text file to start embeddings from")
    share_all_embeddings: bool = option(False, "use the word embeddings as output weights")
    scale_fusion_gate: bool = option(False, "keep the graph layers' gates from saturating")


def with_default(name: str, default: Any) -> Any:
    """An option of `ModelConfig`, for a subclass in which it has another default."""
    return option(default, ModelConfig.__dataclass_fields__[name].metadata["help"])


class GraphModel(FairseqEncoderDecoderModel):
    """A subclass names its system and its options, and builds its decoder."""

    system: ClassVar[str]
    config_type: ClassVar[type[ModelConfig]]
    cache_size = 0  # above 0, the decoder's ids go on past the copy slots with its pushes

    def __init__(self, config: Any, dictionary: GraphDictionary) -> None:
        self._check(config)
        dim, num_words = config.model_dim, dictionary.num_words
        embedding = WordEmbedding(num_words, config.encoder_embed_dim, dim, dictionary.unk())
        encoder = self._build_encoder(config, dictionary, embedding)
        tied = config.share_all_embeddings
        output = TiedOutput(embedding, dim) if tied else linear(dim, num_words)
        super().__init__(encoder, self._build_decoder(config, dictionary, embedding, output))
        self.config = config
        # Kept among the weights, because that is all that fairseq looks at when it resumes.
        self.register_buffer("dictionary_fingerprint", torch.tensor(list(dictionary.fingerprint)))

    @classmethod
    def _build_decoder(
        cls, config: Any, dictionary: GraphDictionary, embedding: WordEmbedding, output: nn.Module
    ) -> Decoder:
        raise NotImplementedError

    @classmethod
    def _node_state_gain(cls, config: Any) -> float:
        """How large the decoder wants the encoder's output to start."""
        return 1.0

    @classmethod
    def _build_encoder(
        cls, config: ModelConfig, dictionary: GraphDictionary, embedding: WordEmbedding
    ) -> FairseqEncoder:
        shared: dict[str, Any] = {
            "dim": config.model_dim,
            "layers": config.encoder_layers,
            "dropout": config.dropout,
            "output_gain": cls._node_state_gain(config),
        }
        if config.graph_encoder == "graph_lstm":
            return GraphLstmEncoder(dictionary, embedding, **shared)
        heads, scale_gate = config.attention_heads, config.scale_fusion_gate
        return GraphEncoder(dictionary, embedding, heads=heads, scale_gate=scale_gate, **shared)

    @classmethod
    def options(cls) -> list[Field[Any]]:
        return [each for each in fields(cls.config_type) if each.name != "_name"]

    @classmethod
    def _check(cls, config: ModelConfig) -> None:
        for each in cls.options():
            if each.type is int and (value := getattr(config, each.name)) < 1:
                raise ModelError(f"{_flag(each)} must be at least 1, not {value}")
        if config.graph_encoder not in _ENCODERS:
            raise ModelError(
                f"--graph-encoder must be {' or '.join(_ENCODERS)}, not {config.graph_encoder!r}"
            )
        if config.model_dim % config.attention_heads:
            raise ModelError(
                f"--model-dim must be a multiple of --attention-heads, "
                f"but they are {config.model_dim} and {config.attention_heads}"
            )

    def start_from_scratch(self) -> None:
        """The part of initialisation that is too slow, or needs a file, to do on every load."""
        dictionary = self.encoder.dictionary
        if path := self.config.encoder_embed_path:
            ids, vectors = read_word_vectors(path, dictionary, self.config.encoder_embed_dim)
            self.encoder.embedding.start_from(ids, vectors)
            logger.info(f"{len(ids):,} of {dictionary.num_words:,} words start from {path}")

    # What follows is fairseq's interface.

    @classmethod
    def add_args(cls, parser: argparse.ArgumentParser) -> None:
        # fairseq's own parser could not switch off what a named architecture switches on.
        for each in cls.options():
            kind: dict[str, Any] = {"type": each.type}
            if each.type is bool:
                kind = {"action": argparse.BooleanOptionalAction}
            parser.add_argument(_flag(each), help=each.metadata["help"], **kind)

    @classmethod
    def build_model(cls, cfg: Any, task: Any) -> "GraphModel":
        values = {each.name: getattr(cfg, each.name, None) for each in cls.options()}
        given = {name: value for name, value in values.items() if value is not None}
        return cls(cls.config_type(**given), task.target_dictionary)

    def forward(
        self,
        src_tokens: Tensor,
        src_lengths: Tensor,
        graphs: GraphBatch,
        prev_output_tokens: Tensor,
        as_mixture: bool = False,
    ) -> tuple[Tensor, None] | Distribution:
        memory = self.encoder(src_tokens, src_lengths, graphs)
        decode = self.decoder.mixture if as_mixture else self.decoder
        return decode(prev_output_tokens, memory)

    def make_generation_fast_(self, **options: Any) -> None:
        """Stores the decoder's matrices by columns, which is faster for a few rows on a CPU."""
        for module in self.decoder.modules():
            if isinstance(module, nn.Linear):
                module.weight.data = module.weight.data.T.contiguous().T
        self.eval()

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


def _flag(of: Field[Any]) -> str:
    return "--" + of.name.replace("_", "-")
