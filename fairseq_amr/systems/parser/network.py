"""A text-to-AMR model, for making silver data."""

from dataclasses import dataclass
from typing import Any, ClassVar

from torch import Tensor

from fairseq_amr.errors import ModelError
from fairseq_amr.nn.decoder import Scored
from fairseq_amr.nn.embedding import WordEmbedding
from fairseq_amr.systems.neural.config import check_sizes, option, with_default
from fairseq_amr.systems.neural.network import Network
from fairseq_amr.systems.parser.batch import MoveBatch, StemIds, WordBatch
from fairseq_amr.systems.parser.decoder import PointerDecoder
from fairseq_amr.systems.parser.driver import ParserDriver
from fairseq_amr.systems.parser.encoder import WordEncoder
from fairseq_amr.tokens.dictionary import UNK, GraphDictionary
from fairseq_amr.tokens.settings import Settings

_WORD_DROPOUT = 0.15


@dataclass
class ParserConfig:
    encoder_embed_dim: int = with_default("encoder_embed_dim", 100)
    model_dim: int = with_default("model_dim", 128)
    encoder_layers: int = option(2, "layers of the BiLSTM")
    dropout: float = with_default("dropout", 0.3)
    encoder_embed_path: str = with_default("encoder_embed_path", "")


def check_settings(settings: Settings) -> None:
    wanted = Settings(keep_senses=True, min_count=settings.min_count, canonical=settings.canonical)
    if settings != wanted:
        raise ModelError(
            "the parser needs data from `fairseq-amr prepare --keep-senses`, "
            "with no other setting but --min-count and --as-written"
        )


class Parser(Network):
    system = "parser"
    config_type: ClassVar[Any] = ParserConfig
    driver_type = ParserDriver

    def __init__(self, config: ParserConfig, dictionary: GraphDictionary) -> None:
        check_settings(dictionary.settings)
        check_sizes(config)
        dim, dropout = config.model_dim, config.dropout
        embedding = WordEmbedding(dictionary.num_words, config.encoder_embed_dim, dim, UNK)
        encoder = WordEncoder(
            dictionary,
            embedding,
            dim=dim,
            layers=config.encoder_layers,
            dropout=dropout,
            word_dropout=_WORD_DROPOUT if dropout else 0,
        )
        decoder = PointerDecoder(
            StemIds(dictionary), embedding, width=encoder.reader.width, dim=dim, dropout=dropout
        )
        super().__init__(config, encoder, decoder)

    def forerunners(self, earlier: GraphDictionary) -> list[int]:
        """A new word may take over as the stem of a sense that the parser knew."""
        stems, stem_ids = self.decoder.stem_ids.stems, StemIds(earlier)
        added = range(earlier.num_words, self.decoder.dictionary.num_words)
        return [stem_ids.id_of(stems[n]) if n in stems else UNK for n in added]

    def forward(self, source: WordBatch, previous: MoveBatch, target: Tensor) -> Scored:
        """The moves are the true target, so `target` is not read."""
        return Scored(self.decoder(previous, self.encoder(source)))
