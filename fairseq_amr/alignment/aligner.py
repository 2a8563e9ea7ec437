"""Links the nodes of graphs to the words that say them.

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

from fairseq_amr.alignment.batch import Example, batches
from fairseq_amr.alignment.choice import choose
from fairseq_amr.alignment.links import Link, Pair
from fairseq_amr.alignment.model import Model
from fairseq_amr.graph.graph import Graph

MOST_TRAINING_PAIRS = 50_000
_CHUNK = 5_000
_UNSEEN = 1  # the id of every concept and word that training lacked; 0 is padding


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
