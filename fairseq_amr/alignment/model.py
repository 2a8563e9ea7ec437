"""Two translation models, trained by EM to agree (Liang, Taskar and Klein 2006).

In one, nodes emit words: IBM Model 1 (Brown et al. 1993) at first, then an HMM whose jumps depend
on distance in the graph. In the other, Model 1 throughout, words emit nodes. Each has a null word.
Both count a link by the product of their posteriors, which keeps a rare concept from collecting the
function words around it. The rules' evidence is added to both translation tables, so it guides the
first iterations and still links words that training never saw.

The HMM is that of Vogel, Ney and Tillmann (1996), with a graph's nodes as its states. Each word is
emitted by a node, reached by a jump from the node that emitted last, or else by the null word.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fairseq_amr.alignment.links import Pair, check_size
from fairseq_amr.english.sentence import pieces, plain
from fairseq_amr.english.stems import stem
from fairseq_amr.graph.graph import Graph
from fairseq_amr.grounding import rules
from fairseq_amr.grounding.concepts import Concept, Kind, concepts_of

_FAR = 6  # longer paths count as this long
JUMPS = 2 * (_FAR + 1) + 1  # each distance, forwards and backwards in the graph; and staying
_ARTICLES = ("a", "an", "the")  # like punctuation, linked only by a rule
_CELLS = 60_000  # small enough for the processor's cache
_MODEL_1_ROUNDS, _HMM_ROUNDS = 4, 4
_NULL = 0.4  # the share of words that no node says
_RULE_WEIGHT = 0.3
_UNLINKED_WEIGHT = 0.1
_SMOOTHING = 1.0  # added to each denominator, so that one co-occurrence counts for little
_NULL_SMOOTHING = 100


@dataclass(frozen=True)
class Example:
    graph: Graph
    words: Sequence[str]
    concepts: list[Concept]
    matches: list[rules.Match]

    @classmethod
    def of(cls, pair: Pair) -> "Example":
        graph, words = pair
        check_size(graph, words)
        concepts = concepts_of(graph)
        return cls(graph, words, concepts, rules.matches(concepts, words))


@dataclass(frozen=True)
class Batch:
    """Pairs of like size as padded arrays, so that EM's loops run in NumPy."""

    places: list[int]  # of its examples, in the sequence that they came from
    concepts: np.ndarray  # (batch, nodes) ids; 0 is padding
    words: np.ndarray  # (batch, words) ids; 0 is padding
    evidence: np.ndarray  # (batch, words, nodes) the strongest rule's strength
    allowed: np.ndarray  # (batch, words, nodes)
    jumps: np.ndarray  # (batch, nodes, nodes) the class of the jump from one node to another


def batches(examples: Sequence[Example], number: Callable[[str], int]) -> Iterator[Batch]:
    """`number` gives the id, above 0, of a concept or a stem."""
    sizes = [(len(each.concepts), max(len(each.words), 1)) for each in examples]
    places: list[int] = []
    nodes = words = 0
    for place in sorted(range(len(sizes)), key=lambda i: (sizes[i][0] // 4, sizes[i][1])):
        wider, longer = max(nodes, sizes[place][0]), max(words, sizes[place][1])
        if places and (len(places) + 1) * wider * max(wider, longer) > _CELLS:
            yield _batch(examples, places, nodes, words, number)
            places, (wider, longer) = [], sizes[place]
        places.append(place)
        nodes, words = wider, longer
    if places:
        yield _batch(examples, places, nodes, words, number)


def _batch(
    examples: Sequence[Example],
    places: list[int],
    nodes: int,
    words: int,
    number: Callable[[str], int],
) -> Batch:
    size = len(places)
    concept_ids, word_ids = np.zeros((size, nodes), np.int64), np.zeros((size, words), np.int64)
    is_open, is_word = np.zeros((size, nodes), bool), np.zeros((size, words), bool)
    evidence = np.zeros((size, words, nodes), np.float32)
    distances = np.full((size, nodes, nodes), _FAR, np.uint8)
    for row, place in enumerate(places):
        example = examples[place]
        concepts, texts = example.concepts, [plain(word) for word in example.words]
        concept_ids[row, : len(concepts)] = [number(f"{c.kind.name} {c.text}") for c in concepts]
        word_ids[row, : len(texts)] = [number(stem(word)) for word in texts]
        is_open[row, : len(concepts)] = [c.kind in (Kind.OPEN, Kind.NAME) for c in concepts]
        is_word[row, : len(texts)] = [bool(pieces(w)) and w not in _ARTICLES for w in texts]
        for node, start, end, strength in sorted(example.matches, key=lambda m: m.strength):
            evidence[row, start:end, node] = strength
        for source, role, target in example.graph.edges:
            # A name stands where its entity does, however many nodes AMR spends on it.
            length = role != ":name" and concepts[source].kind is not Kind.SILENT
            distances[row, source, target] = distances[row, target, source] = length
    allowed = (is_word[:, :, None] & is_open[:, None, :]) | (evidence > 0)
    return Batch(places, concept_ids, word_ids, evidence, allowed, _jumps(distances))


def _jumps(distances: np.ndarray) -> np.ndarray:
    order = np.arange(distances.shape[1])
    for via in order:  # Floyd and Warshall's shortest paths
        np.minimum(distances, distances[:, :, via, None] + distances[:, None, via], out=distances)
    jumps = 1 + 2 * distances + (order[:, None] < order)
    jumps[:, order, order] = 0
    return jumps


class Expectations(NamedTuple):
    links: np.ndarray  # (batch, words, nodes) the chance that the node says the word
    jumps: np.ndarray  # (batch, nodes, nodes) the expected number of each jump


def forward_backward(
    start: np.ndarray, moves: np.ndarray, said: np.ndarray, unsaid: np.ndarray
) -> Expectations:
    """Compute the posteriors of the HMM's links and jumps.

    start: (batch, nodes) the distribution over nodes before the first word
    moves: (batch, nodes, nodes) the chance of a jump from one node to another
    said: (batch, words, nodes) the weight of a node saying a word
    unsaid: (batch, words) the weight of the null word saying it, above 0
    """
    size, length, _ = said.shape
    before, arrived = np.empty(said.shape), np.empty(said.shape)
    totals = np.empty((size, length, 1))
    state = start
    for word in range(length):
        before[:, word] = state
        arrived[:, word] = (state[:, None] @ moves)[:, 0]
        state = arrived[:, word] * said[:, word] + state * unsaid[:, word, None]
        totals[:, word] = state.sum(1, keepdims=True)
        state = state / totals[:, word]
    onward = np.empty(said.shape)  # of saying this word and all that follow
    rest = np.ones(start.shape)
    for word in reversed(range(length)):
        rest = rest / totals[:, word]
        onward[:, word] = rest * said[:, word]
        rest = (moves @ onward[:, word, :, None])[:, :, 0] + rest * unsaid[:, word, None]
    return Expectations(arrived * onward, (before.transpose(0, 2, 1) @ onward) * moves)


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
        # Unlinked occurrences count too, or a seldom linked concept would be sure of its few words.
        # At full weight, the null word would win every link that no rule backs.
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
