"""Pairs of like size as padded arrays, so that EM's loops run in NumPy."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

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
