"""The state of each word: a BiLSTM over the pretrained encoder's subwords."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from fairseq_amr.nn.bilstm import BiLstm
from fairseq_amr.nn.decoder import Encoder
from fairseq_amr.nn.dropout import Dropout
from fairseq_amr.systems.parser.biaffine.base_encoder import BaseEncoder
from fairseq_amr.systems.parser.biaffine.lexicon import TRAIT_BUCKETS
from fairseq_amr.tokens.dictionary import UNK, GraphDictionary

_EMBEDDING_GAIN = 4.0  # so that rows which few batches touch are learned fast enough
_LEAST_MOMENTUM = 1e-3


class LabelEmbedding(nn.Module):
    """A label is the sum of its traits and its words, as `Lexicon.features` lists them."""

    def __init__(self, num_words: int, dim: int, word_dropout: float) -> None:
        super().__init__()
        self.word_dropout = word_dropout
        self.traits = nn.Parameter(torch.randn(TRAIT_BUCKETS, dim) * 0.02)
        self.words = nn.Parameter(torch.randn(num_words, dim) * 0.02)

    def forward(self, features: Tensor) -> Tensor:
        """(batch, labels, features) -> (batch, labels, dim)"""
        traits = F.embedding_bag(
            features[..., :-2].flatten(0, 1).clamp_min(0), self.traits, mode="sum"
        )
        traits = _EMBEDDING_GAIN * traits.unflatten(0, features.shape[:2])
        return traits + self.of_words(features[..., -2:])

    def of_words(self, ids: Tensor) -> Tensor:
        """(batch, bags, words) -> (batch, bags, dim)"""
        if self.training:
            hidden = torch.rand(*ids.shape[:2], 1, device=ids.device) < self.word_dropout
            ids = ids.masked_fill(hidden, UNK)
        sums = F.embedding_bag(ids.flatten(0, 1).clamp_min(0), self.words, mode="sum")
        return _EMBEDDING_GAIN * sums.unflatten(0, ids.shape[:2])


class Standardiser(nn.Module):
    """Gives each dimension mean 0 and variance 1. A few of RoBERTa's would drown all the others."""

    mean: Tensor
    variance: Tensor
    batches: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("variance", torch.ones(width))
        self.register_buffer("batches", torch.tensor([0]))

    def forward(self, states: Tensor, present: Tensor) -> Tensor:
        if self.training:
            self.batches += 1
            weight, seen = max(1 / int(self.batches), _LEAST_MOMENTUM), states[present].detach()
            self.mean.lerp_(seen.mean(0), weight)
            self.variance.lerp_((seen - self.mean).square().mean(0), weight)
        return (states - self.mean) * (self.variance + 1e-5).rsqrt()


class WordEncoder(Encoder):
    def __init__(
        self,
        dictionary: GraphDictionary,
        base: BaseEncoder,
        embedding: LabelEmbedding,
        *,
        dim: int,
        lstm_dim: int,
        layers: int,
        dropout: float,
    ) -> None:
        super().__init__(dictionary)
        self.base, self.embedding = base, embedding
        self.low_rank = base.learned
        self.standardiser = Standardiser(base.width)
        self.dropout = Dropout(dropout)
        # One part goes through the BiLSTM, and the other past it.
        self.inlet = nn.Linear(base.width + embedding.words.size(1), lstm_dim + dim)
        self.reader = BiLstm(lstm_dim, layers, dropout)
        self.outlet = nn.Linear(self.reader.width, dim)
        self.norm = nn.LayerNorm(dim)
        self._parts = [lstm_dim, dim]

    def forward(self, subwords: Tensor, words: Tensor) -> Tensor:
        """(batch, subwords, width), `SentenceBatch.words` -> (batch, words, dim)"""
        first, last, lemmas = words.split(1, dim=2)
        present = first[..., 0] >= 0
        places = torch.arange(subwords.size(1), device=words.device)
        shares = ((first <= places) & (places < last)) / (last - first).clamp_min(1)
        states = self.standardiser((shares @ subwords.float()).to(self.inlet.weight), present)
        inputs = self.dropout(torch.cat([states, self.embedding.of_words(lemmas)], dim=2))
        read, passed = self.inlet(inputs).split(self._parts, dim=2)
        return self.norm(self.outlet(self.reader(read, present)) + F.gelu(passed))
