"""A graph-based AMR parser over a pretrained encoder."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

from torch import Tensor, nn

from fairseq_amr.errors import ModelError
from fairseq_amr.graph.line import ROLE
from fairseq_amr.nn.decoder import Scored
from fairseq_amr.systems.neural.base_record import check_base, pinned_base, record_base
from fairseq_amr.systems.neural.config import check_sizes, count, option, with_default
from fairseq_amr.systems.neural.network import Network
from fairseq_amr.systems.parser.biaffine.base_encoder import BaseEncoder, StateCache
from fairseq_amr.systems.parser.biaffine.driver import BiaffineDriver
from fairseq_amr.systems.parser.biaffine.edges import EdgeScorer
from fairseq_amr.systems.parser.biaffine.encoder import LabelEmbedding, WordEncoder
from fairseq_amr.systems.parser.biaffine.lexicon import Lexicon
from fairseq_amr.systems.parser.biaffine.nodes import NodeTagger
from fairseq_amr.systems.parser.biaffine.pairs import GraphTables, Sentence, SentenceBatch
from fairseq_amr.systems.parser.biaffine.words import as_prepared
from fairseq_amr.systems.parser.network import check_settings
from fairseq_amr.tokens.dictionary import GraphDictionary

_DIM_MULTIPLE = 8  # the heads of attention


@dataclass
class BiaffineConfig:
    base_model: str = option(
        "distilbert/distilroberta-base", "a BERT or RoBERTa: its name on the hub, or a folder"
    )
    base_revision: str = option("", "its branch, tag or commit (default: the latest)")
    base_layers: int = option(6, "how many of its layers are run")
    base_rank: int = count("rank of what LoRA adds to each of its matrices; at 0 it is frozen")
    state_cache: str = option("", "a file that keeps a frozen base's states between trainings")
    encoder_embed_dim: int = option(96, "width of the embeddings of labels and lemmas")
    model_dim: int = option(256, "width of the states of words and nodes")
    lstm_dim: int = option(192, "width of each direction of the BiLSTM")
    encoder_layers: int = option(2, "layers of the BiLSTM")
    decoder_layers: int = option(2, "layers of attention between the nodes")
    generated_labels: int = option(1024, "how many labels a word can say without offering them")
    propbank_only: bool = option(False, "never write a roleset that PropBank lacks")
    dropout: float = with_default("dropout", 0.15)


class Decoder(nn.Module):
    def __init__(self, config: BiaffineConfig, embedding: LabelEmbedding, roles: int) -> None:
        super().__init__()
        dim, dropout = config.model_dim, config.dropout
        self.nodes = NodeTagger(
            embedding, dim=dim, choices=config.generated_labels, dropout=dropout
        )
        self.edges = EdgeScorer(
            dim=dim,
            label_dim=config.encoder_embed_dim,
            layers=config.decoder_layers,
            roles=roles,
            dropout=dropout,
        )


class BiaffineParser(Network):
    system = "biaffine_parser"
    config_type: ClassVar[Any] = BiaffineConfig
    driver_type = BiaffineDriver

    def __init__(self, config: BiaffineConfig, dictionary: GraphDictionary) -> None:
        check_settings(dictionary.settings)
        check_sizes(config)
        if config.model_dim % _DIM_MULTIPLE:
            raise ModelError(f"--model-dim must be a multiple of {_DIM_MULTIPLE}")
        base = BaseEncoder(
            config.base_model, config.base_revision, config.base_layers, config.base_rank
        )
        embedding = LabelEmbedding(
            dictionary.num_words, config.encoder_embed_dim, word_dropout=config.dropout / 2
        )
        encoder = WordEncoder(
            dictionary,
            base,
            embedding,
            dim=config.model_dim,
            lstm_dim=config.lstm_dim,
            layers=config.encoder_layers,
            dropout=config.dropout,
        )
        super().__init__(config, encoder, Decoder(config, embedding, dictionary.num_roles))
        self.lexicon = Lexicon(dictionary)
        self.roles = dictionary.symbols[dictionary.indices[ROLE] :]  # the first is the unknown one
        record_base(self, base.fingerprint, base.commit)

    def check_weights(self, weights: dict[str, Tensor]) -> None:
        super().check_weights(weights)
        check_base(self, weights)

    @classmethod
    def pinned(cls, options: dict[str, Any], weights: Mapping[str, Tensor]) -> dict[str, Any]:
        return pinned_base(options, weights) | {"state_cache": ""}

    def forward(self, source: SentenceBatch, previous: GraphTables, target: Tensor) -> Scored:
        """The nodes' labels are the target, and the edges give the side loss."""
        cache = None if self.config.base_rank else self._cache
        words, nodes, decoder = self.read(source, cache), previous["nodes"], self.decoder
        labels = self.encoder.embedding(nodes[..., 4:])
        likelihood = decoder.nodes.likelihood(words, source["offers"], nodes, labels)
        joints = decoder.edges(words, nodes, labels)
        return Scored(likelihood, decoder.edges.loss(joints, nodes, previous["edges"]))

    def prepare_for_search(self, device: str | None = None) -> str:
        device = super().prepare_for_search(device)
        self.encoder.base.prepare_for_search(device)
        return device

    def sentence(self, text: str) -> Sentence:
        """Make the tables of a sentence that a user has given."""
        return Sentence.read(as_prepared(text), self.lexicon, self.encoder.base)

    def read(self, source: SentenceBatch, cache: StateCache | None = None) -> Tensor:
        """Give the state of each word: (batch, words, dim)."""
        subwords = source["subwords"]
        ids = [[each for each in row if each >= 0] for row in subwords.tolist()]
        states = (cache or self.encoder.base).states(ids, subwords.device)
        table = states.new_zeros(*subwords.shape, states.size(1))
        return self.encoder(table.index_put_((subwords >= 0,), states), source["words"])

    @cached_property
    def _cache(self) -> StateCache:
        return StateCache(self.encoder.base, self.config.state_cache)
