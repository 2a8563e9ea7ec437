"""The parser's encoder: a BiLSTM over words, their lemmas and their looks."""

from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from fairseq_amr.nn.bilstm import BiLstm
from fairseq_amr.nn.decoder import Encoder
from fairseq_amr.nn.embedding import WordEmbedding
from fairseq_amr.systems.parser.batch import CUE_BUCKETS, WordBatch
from fairseq_amr.tokens.dictionary import PAD, UNK, GraphDictionary

_CUE_GAIN = 5.0  # so that cues are learned about as fast as words


class Reading(NamedTuple):
    states: Tensor  # (sentences, words, width)
    present: Tensor  # (sentences, words)
    forms: Tensor  # (sentences, words, forms)
    hidden: Tensor  # (sentences, words) those that training passes off as unknown


class WordEncoder(Encoder):
    def __init__(
        self,
        dictionary: GraphDictionary,
        embedding: WordEmbedding,
        *,
        dim: int,
        layers: int,
        dropout: float,
        word_dropout: float,
    ) -> None:
        super().__init__(dictionary)
        self.word_dropout = word_dropout
        self.embedding = embedding
        self.cues = nn.Parameter(torch.randn(CUE_BUCKETS, dim) * 0.02)
        self.reader = BiLstm(dim, layers, dropout)

    def forward(self, words: WordBatch) -> Reading:
        known = words["known"]
        present = known[..., 0] != PAD
        hidden = torch.zeros_like(present)
        if self.training:
            hidden = torch.rand(present.shape, device=present.device) < self.word_dropout
        known = known.masked_fill(hidden[..., None], UNK)
        cues = F.embedding_bag(words["cues"].flatten(0, 1), self.cues, mode="sum")
        inputs = self.embedding(known).mean(2) + _CUE_GAIN * cues.unflatten(0, present.shape)
        return Reading(self.reader(inputs, present), present, words["forms"], hidden)
