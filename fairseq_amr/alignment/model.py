"""Two translation models, trained by EM to agree (Liang, Taskar and Klein 2006).

In one, nodes say words: IBM Model 1 (Brown et al. 1993) at first, then an HMM whose jumps depend on
distance in the graph. In the other, Model 1 throughout, words give rise to nodes. Each has a null
word. Both count a link by the product of their posteriors, which keeps a rare concept from
collecting the function words around it. The rules' evidence is added to both translation tables, so
it guides the first iterations and still speaks for words that training never saw.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fairseq_amr.alignment.batch import JUMPS, Batch
from fairseq_amr.alignment.hmm import forward_backward

_MODEL_1_ROUNDS, _HMM_ROUNDS = 4, 4
_NULL = 0.4  # the share of words that no node says
_RULE_WEIGHT = 0.3
_UNLINKED_WEIGHT = 0.1
_SMOOTHING = 1.0  # added to each denominator, so that one sighting proves little
_NULL_SMOOTHING = 100


class Posteriors(NamedTuple):
    of_nodes: np.ndarray  # (batch, words, nodes) for each word, which node says it
    of_words: np.ndarray  # (batch, words, nodes) for each node, which word gave rise to it


class Model:
    def __init__(self, batches: Sequence[Batch], vocabulary: int) -> None:
        """Train. Ids are below `vocabulary`."""
        self._vocabulary = vocabulary
        # The tables have a row for each concept and word that met, after row 0 for all others.
        met = [np.unique(self._keys(batch)[batch.allowed]) for batch in batches]
        self._pairs = np.unique(np.concatenate([np.zeros(1, np.int64), *met]))
        self._word_given_concept = np.full(len(self._pairs), 0.01)
        self._concept_given_word = np.full(len(self._pairs), 0.01)
        self._word_given_concept[0] = self._concept_given_word[0] = 0
        self._given_null = np.full(vocabulary, 0.01)  # words and concepts have separate ids
        self._jump_weights = 0.6 ** ((np.arange(JUMPS) + 1) // 2)
        rows = [self._rows(batch) for batch in batches]
        for iteration in range(_MODEL_1_ROUNDS + _HMM_ROUNDS if batches else 0):
            self._iterate(batches, rows, use_hmm=iteration >= _MODEL_1_ROUNDS)

    def posteriors(self, batch: Batch) -> Posteriors:
        rows = self._rows(batch)
        said, unsaid = self._emissions(batch, rows)
        start, moves = self._moves(batch)
        of_nodes = forward_backward(start, moves, said, unsaid).links
        return Posteriors(of_nodes, self._of_words(batch, rows))

    def _iterate(self, batches: Sequence[Batch], rows: Sequence[np.ndarray], use_hmm: bool) -> None:
        counts = np.zeros(len(self._pairs))
        lone_words, lone_concepts = np.zeros((2, self._vocabulary))
        taken, predicted = np.ones((2, JUMPS))
        for batch, row in zip(batches, rows, strict=True):
            said, unsaid = self._emissions(batch, row)
            start, moves = self._moves(batch)
            if use_hmm:
                of_nodes, jumps = forward_backward(start, moves, said, unsaid)
                classes = batch.jumps.ravel()
                taken += np.bincount(classes, jumps.ravel(), JUMPS)
                predicted += np.bincount(classes, (jumps.sum(2)[..., None] * moves).ravel(), JUMPS)
            else:
                said = said * start[:, None]
                of_nodes = said / (said.sum(2) + unsaid)[..., None]
            agreed = of_nodes * self._of_words(batch, row)
            np.add.at(counts, row.ravel(), agreed.ravel())
            np.add.at(lone_words, batch.words.ravel(), 1 - agreed.sum(2).ravel())
            np.add.at(lone_concepts, batch.concepts.ravel(), 1 - agreed.sum(1).ravel())
        counts[0] = lone_words[0] = lone_concepts[0] = 0
        concepts, words = np.divmod(self._pairs, self._vocabulary)
        # Counting unlinked sightings keeps a mostly silent concept from being sure of the few words
        # that it was given. At full weight, the null word would win whatever no rule backs.
        seen = _UNLINKED_WEIGHT * (lone_words + lone_concepts) + _SMOOTHING
        seen += np.bincount(concepts, counts, self._vocabulary)
        seen += np.bincount(words, counts, self._vocabulary)
        self._word_given_concept = counts / seen[concepts]
        self._concept_given_word = counts / seen[words]
        self._given_null = lone_words / (lone_words.sum() + _NULL_SMOOTHING)
        self._given_null += lone_concepts / (lone_concepts.sum() + _NULL_SMOOTHING)
        self._jump_weights *= taken / predicted  # one step of iterative scaling

    def _emissions(self, batch: Batch, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        said = self._word_given_concept[rows] + _RULE_WEIGHT * batch.evidence**3
        return (1 - _NULL) * said, _NULL * self._from_null(batch.words)

    def _of_words(self, batch: Batch, rows: np.ndarray) -> np.ndarray:
        weights = self._concept_given_word[rows] + _RULE_WEIGHT * batch.evidence**3
        length = (batch.words > 0).sum(1, keepdims=True)
        null = self._from_null(batch.concepts) * (1 + length * _NULL / (1 - _NULL))
        return weights / (weights.sum(1) + null)[:, None]

    def _from_null(self, ids: np.ndarray) -> np.ndarray:
        return self._given_null[ids] + 1e-4

    def _moves(self, batch: Batch) -> tuple[np.ndarray, np.ndarray]:
        real = batch.concepts > 0
        moves = self._jump_weights[batch.jumps] * real[:, None]
        return real / real.sum(1, keepdims=True), moves / moves.sum(2, keepdims=True)

    def _keys(self, batch: Batch) -> np.ndarray:
        return batch.concepts[:, None, :] * self._vocabulary + batch.words[:, :, None]

    def _rows(self, batch: Batch) -> np.ndarray:
        keys = self._keys(batch)
        rows = np.searchsorted(self._pairs, keys).clip(max=len(self._pairs) - 1)
        return (rows * (batch.allowed & (self._pairs[rows] == keys))).astype(np.int32)
