"""What the networks of all neural systems share, and those that learn a dictionary's words."""

import logging
from collections.abc import Mapping
from typing import Any, ClassVar

import torch
from torch import Tensor, nn

from fairseq_amr.errors import ModelError
from fairseq_amr.nn.copy import TiedOutput
from fairseq_amr.nn.decoder import Decoder, Scored
from fairseq_amr.nn.embedding import WordEmbedding
from fairseq_amr.nn.linear import linear
from fairseq_amr.nn.memory import Memory
from fairseq_amr.systems.neural.config import check
from fairseq_amr.systems.neural.copying import CopyingDriver
from fairseq_amr.systems.neural.driver import Driver
from fairseq_amr.systems.neural.encoders import build_encoder
from fairseq_amr.systems.neural.word_vectors import word_vectors
from fairseq_amr.tokens.dictionary import UNK, GraphDictionary

logger = logging.getLogger(__name__)


def chosen_device(device: str | None) -> str:
    """By default it is a GPU, if there is one."""
    return device or ("cuda" if torch.cuda.is_available() else "cpu")


class Network(nn.Module):
    """A subclass names its system, options and driver. It is built from `(config, dictionary)`."""

    system: ClassVar[str]
    config_type: ClassVar[Any]
    driver_type: ClassVar[type[Driver]]
    dictionary_fingerprint: Tensor

    def __init__(self, config: Any, encoder: Any, decoder: Any) -> None:
        super().__init__()
        self.config, self.encoder, self.decoder = config, encoder, decoder
        self.dictionary: GraphDictionary = encoder.dictionary
        # Kept among the weights, because that is all that fairseq looks at when it loads them.
        fingerprint = torch.tensor(list(self.dictionary.fingerprint))
        self.register_buffer("dictionary_fingerprint", fingerprint)

    @classmethod
    def pinned(cls, options: dict[str, Any], weights: Mapping[str, Tensor]) -> dict[str, Any]:
        """Rewrite a checkpoint's options so that they hold at any later time and place."""
        return options

    def forward(self, source: Any, previous: Any, target: Tensor) -> Scored:
        """Give the likelihood of a batch's target, which is much cheaper than `score`."""
        return self._scored(target, previous, self.encoder(source), source)

    def score(self, source: Any, previous: Tensor) -> Tensor:
        """Give the log-probabilities of all that may follow: (graphs, length, ids)."""
        return self.decoder(previous, self.encoder(source))

    def start_from_scratch(self) -> None:
        """Do the part of initialisation that is too slow, or needs a file, to do on every load."""
        if path := getattr(self.config, "encoder_embed_path", ""):
            ids, vectors = word_vectors(path, self.dictionary, self.config.encoder_embed_dim)
            self.encoder.embedding.start_from(ids, vectors)
            logger.info(f"{len(ids):,} of {self.dictionary.num_words:,} words start from {path}")

    def forerunners(self, earlier: GraphDictionary) -> list[int]:
        """For each word that an `earlier` dictionary lacks, give the id that stood for it then."""
        return [UNK] * (self.dictionary.num_words - earlier.num_words)

    def check_weights(self, weights: dict[str, Tensor]) -> None:
        stored = weights.get("dictionary_fingerprint")
        if stored is None or stored.tolist() != self.dictionary_fingerprint.tolist():
            raise ModelError(
                "these weights were trained with another dictionary and would say wrong words; "
                "binarize the data with that one (fairseq-preprocess --srcdict)"
            )

    def prepare_for_search(self, device: str | None = None) -> str:
        """Go to a device, and give its name."""
        for module in self.decoder.modules():
            if isinstance(module, nn.Linear):  # by columns, a few rows multiply faster on a CPU
                module.weight.data = module.weight.data.T.contiguous().T
        device = chosen_device(device)
        try:
            self.eval().to(device)
        except (RuntimeError, AssertionError, ImportError) as error:
            reason = str(error).splitlines()[0]
            raise ModelError(f"cannot use the device {device!r}: {reason}") from None
        return device

    def _scored(self, target: Tensor, words: Tensor, memory: Memory, source: Any) -> Scored:
        return Scored(self.decoder.mixture(words, memory).likelihood(target))


class CopyingNetwork(Network):
    """Any encoder, and the decoder that a subclass builds."""

    driver_type: ClassVar[type[Driver]] = CopyingDriver
    nodes_only: ClassVar[bool] = False  # whether the decoder needs exactly one state a node

    def __init__(self, config: Any, dictionary: GraphDictionary) -> None:
        check(config)
        dim, num_words = config.model_dim, dictionary.num_words
        embedding = WordEmbedding(num_words, config.encoder_embed_dim, dim, UNK)
        gain = self._node_state_gain(config)
        encoder = build_encoder(
            config, dictionary, embedding, output_gain=gain, nodes_only=self.nodes_only
        )
        tied = config.share_all_embeddings
        output = TiedOutput(embedding, dim) if tied else linear(dim, num_words)
        super().__init__(
            config, encoder, self._build_decoder(config, dictionary, embedding, output)
        )
        self.copying: str = getattr(config, "copying", "gate")
        self.copies = self.copying == "gate"  # if not, its targets hold no copy slots

    @classmethod
    def _build_decoder(
        cls, config: Any, dictionary: GraphDictionary, embedding: WordEmbedding, output: nn.Module
    ) -> Decoder:
        raise NotImplementedError

    @classmethod
    def _node_state_gain(cls, config: Any) -> float:
        """Tell how large the decoder wants the encoder's output to start."""
        return 1.0
