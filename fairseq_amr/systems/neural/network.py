"""What all neural systems share: any encoder, and the tie to a dictionary."""

import argparse
import logging
from dataclasses import Field
from typing import Any, ClassVar

import torch
from fairseq.models import FairseqEncoderDecoderModel
from torch import Tensor, nn

from fairseq_amr.errors import ModelError
from fairseq_amr.nn.copy import TiedOutput
from fairseq_amr.nn.decoder import Decoder, Scored
from fairseq_amr.nn.embedding import WordEmbedding
from fairseq_amr.nn.graph_batch import GraphBatch
from fairseq_amr.nn.linear import linear
from fairseq_amr.nn.memory import Memory
from fairseq_amr.systems.neural.config import ModelConfig, check, flag_of, options_of
from fairseq_amr.systems.neural.encoders import build_encoder
from fairseq_amr.systems.neural.hub_vectors import HUB_PREFIX, borrow_word_vectors
from fairseq_amr.systems.neural.word_vectors import read_word_vectors
from fairseq_amr.tokens.dictionary import GraphDictionary

logger = logging.getLogger(__name__)


class GraphModel(FairseqEncoderDecoderModel):
    """A subclass names its system and its options, and builds its decoder."""

    system: ClassVar[str]
    config_type: ClassVar[type[ModelConfig]]
    nodes_only: ClassVar[bool] = False  # whether the decoder needs exactly one state a node
    cache_size = 0  # above 0, the decoder's ids go on past the copy slots with its pushes

    def __init__(self, config: Any, dictionary: GraphDictionary) -> None:
        check(config)
        dim, num_words = config.model_dim, dictionary.num_words
        embedding = WordEmbedding(num_words, config.encoder_embed_dim, dim, dictionary.unk())
        gain = self._node_state_gain(config)
        encoder = build_encoder(
            config, dictionary, embedding, output_gain=gain, nodes_only=self.nodes_only
        )
        tied = config.share_all_embeddings
        output = TiedOutput(embedding, dim) if tied else linear(dim, num_words)
        decoder = self._build_decoder(config, dictionary, embedding, output)
        self._assemble(config, dictionary, encoder, decoder)

    def _assemble(
        self, config: Any, dictionary: GraphDictionary, encoder: nn.Module, decoder: nn.Module
    ) -> None:
        """A system that builds both halves itself calls this in place of `__init__`."""
        super().__init__(encoder, decoder)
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
    def options(cls) -> list[Field[Any]]:
        return options_of(cls.config_type)

    @property
    def copying(self) -> str:
        return getattr(self.config, "copying", "gate")

    @property
    def copies(self) -> bool:
        """Whether it learns to say copy slots. If not, its targets hold none."""
        return self.copying == "gate"

    def start_from_scratch(self) -> None:
        """The part of initialisation that is too slow, or needs a file, to do on every load."""
        dictionary = self.encoder.dictionary
        if path := self.config.encoder_embed_path:
            read = borrow_word_vectors if path.startswith(HUB_PREFIX) else read_word_vectors
            source = path.removeprefix(HUB_PREFIX)
            ids, vectors = read(source, dictionary, self.config.encoder_embed_dim)
            self.encoder.embedding.start_from(ids, vectors)
            logger.info(f"{len(ids):,} of {dictionary.num_words:,} words start from {path}")

    def forerunners(self, earlier: GraphDictionary) -> list[int]:
        """For each word that an `earlier` dictionary lacks, give the id that stood for it then."""
        return [earlier.unk()] * (self.encoder.dictionary.num_words - earlier.num_words)

    # What follows is fairseq's interface.

    @classmethod
    def add_args(cls, parser: argparse.ArgumentParser) -> None:
        # fairseq's own parser could not switch off what a named architecture switches on.
        for each in cls.options():
            kind: dict[str, Any] = {"type": each.type}
            if each.type is bool:
                kind = {"action": argparse.BooleanOptionalAction}
            parser.add_argument(flag_of(each.name), help=each.metadata["help"], **kind)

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
        target: Tensor | None = None,
    ) -> tuple[Tensor, None] | Scored:
        """Give all log-probabilities, or with a `target` only its own, which is much cheaper."""
        memory = self.encoder(src_tokens, src_lengths, graphs)
        if target is None:
            return self.decoder(prev_output_tokens, memory)
        return self._scored(target, prev_output_tokens, memory, graphs)

    def _scored(self, target: Tensor, words: Tensor, memory: Memory, graphs: GraphBatch) -> Scored:
        return Scored(self.decoder.mixture(words, memory).likelihood(target))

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
