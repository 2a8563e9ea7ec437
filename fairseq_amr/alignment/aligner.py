"""Links the nodes of graphs to the words that say them.

Each node gets at most one expression, and each word at most one node.
Links are taken best first. The rules' sure matches come before all others, and among those the HMM
decides, which is how the graph's neighbourhood tells repeated words and concepts apart.

>>> from fairseq_amr.graph.line import decode_line
>>> graph = decode_line("( sleep-01 :polarity - :ARG0 ( person :ARG0-of ( teach-01 ) ) )".split())
>>> words = "The teacher never slept .".split()
>>> aligner = Aligner([(graph, words)])
>>> [(graph.nodes[node].label, words[word]) for node, word in aligner.align(graph, words)]
[('sleep-01', 'slept'), ('-', 'never'), ('teach-01', 'teacher')]
"""

import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from fairseq_amr.alignment.links import Link, Pair
from fairseq_amr.alignment.model import Example, Model, batches
from fairseq_amr.graph.graph import Graph
from fairseq_amr.graph.inventory import PRONOUNS
from fairseq_amr.grounding.concepts import add_particles

MOST_TRAINING_PAIRS = 50_000
_CHUNK = 5_000
_UNSEEN = 1  # the id of every concept and word that training lacked; 0 is padding
_LEAST_AGREEMENT = 0.2  # the product of the two posteriors, for a link that no sure rule backs


class Aligner:
    """Each word goes to at most one node, the one that says it, and structure stays unlinked.

    Senses, case and `:wiki` links make no difference. A pair over the limits of `links.check_size`
    raises InputError.
    """

    def __init__(self, pairs: Iterable[Pair], *, seed: int = 1) -> None:
        """Train. Only the sample that is drawn from a very large corpus depends on `seed`."""
        examples = [Example.of(pair) for pair in _sample(pairs, seed)]
        ids: dict[str, int] = {}
        packed = list(batches(examples, lambda key: ids.setdefault(key, len(ids) + 2)))
        self._ids = ids
        self._model = Model(packed, len(ids) + 2)

    def align(self, graph: Graph, words: Sequence[str]) -> list[Link]:
        """The links, sorted by node and then by word."""
        return next(self.align_all([(graph, words)]))

    def align_all(self, pairs: Iterable[Pair]) -> Iterator[list[Link]]:
        """`align` for each pair in turn, several times faster."""
        pending = map(Example.of, pairs)
        while examples := list(islice(pending, _CHUNK)):
            links: list[list[Link]] = [[] for _ in examples]
            for batch in batches(examples, lambda key: self._ids.get(key, _UNSEEN)):
                posteriors = self._model.posteriors(batch)
                for place, of_nodes, of_words in zip(batch.places, *posteriors, strict=True):
                    links[place] = choose(examples[place], of_nodes, of_words)
            yield from links


def _sample(pairs: Iterable[Pair], seed: int) -> list[Pair]:
    """A reservoir sample, which bounds the memory of training."""
    generator = random.Random(seed)
    kept: list[Pair] = []
    for count, pair in enumerate(pair for pair in pairs if pair[1]):
        if count < MOST_TRAINING_PAIRS:
            kept.append(pair)
        elif (place := generator.randrange(count + 1)) < MOST_TRAINING_PAIRS:
            kept[place] = pair
    return kept


def choose(example: Example, of_nodes: np.ndarray, of_words: np.ndarray) -> list[Link]:
    """Choose a pair's links from the two models' posteriors, which are (words, nodes)."""
    offers = []
    for match in example.matches:
        if match.is_sure:
            node, start, end, strength = match
            posterior = float(of_nodes[start:end, node].max())
            offers.append(
                (1 + 2 * strength + 0.5 * (end - start > 1) + posterior, node, start, end)
            )
    agreement = of_nodes * of_words
    for word, node in np.argwhere(agreement > _LEAST_AGREEMENT).tolist():
        offers.append((float(agreement[word, node]), node, word, word + 1))
    spans: dict[int, range] = {}
    owners: dict[int, int] = {}
    # Rounded, so that ties fall the same way whichever pairs share the batch.
    for _, node, start, end in sorted(offers, key=lambda o: (-round(o[0], 6), *o[1:])):
        if node not in spans and not owners.keys() & range(start, end):
            spans[node] = range(start, end)
            owners.update(dict.fromkeys(spans[node], node))
    for node, span in spans.items():
        if example.concepts[node].text in PRONOUNS:
            _move_to_first_mention(example, span.start, owners)
        else:
            add_particles(example.concepts[node], example.words, span, owners)
    return sorted(Link(node, word) for word, node in owners.items())


def _move_to_first_mention(example: Example, word: int, owners: dict[int, int]) -> None:
    """Link a repeated pronoun to its first word, so that generators see a consistent choice."""
    text = example.words[word].lower()
    for earlier in range(word):
        if earlier not in owners and example.words[earlier].lower() == text:
            owners[earlier] = owners.pop(word)
            return
