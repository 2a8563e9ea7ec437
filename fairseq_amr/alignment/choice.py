"""From posteriors to links: each node gets at most one expression, each word at most one node.

Links are taken best first. The rules' sure matches come before all others, and among those the HMM
decides, which is how the graph's neighbourhood tells repeated words and concepts apart.
"""

import numpy as np

from fairseq_amr.alignment.batch import Example
from fairseq_amr.alignment.links import Link
from fairseq_amr.graph.inventory import PRONOUNS
from fairseq_amr.grounding.particles import add_particles

_LEAST_AGREEMENT = 0.2  # the product of the two posteriors, for a link that no sure rule backs


def choose(example: Example, of_nodes: np.ndarray, of_words: np.ndarray) -> list[Link]:
    """The posteriors are (words, nodes)."""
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
    """The one node of "I came and I saw" fits both words, and a generator needs a steady choice."""
    text = example.words[word].lower()
    for earlier in range(word):
        if earlier not in owners and example.words[earlier].lower() == text:
            owners[earlier] = owners.pop(word)
            return
