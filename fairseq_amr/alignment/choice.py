"""From posteriors to links: each node gets at most one expression, each word at most one node.

Links are taken best first. The rules' sure matches come before all others, and among those the HMM
decides, which is how the graph's neighbourhood tells repeated words and concepts apart.
"""

import numpy as np

from fairseq_amr.alignment import rules
from fairseq_amr.alignment.batch import Example
from fairseq_amr.alignment.concepts import PRONOUNS, Kind
from fairseq_amr.alignment.links import Link
from fairseq_amr.text.stems import stem

_LEAST_AGREEMENT = 0.2  # the product of the two posteriors, for a link that no sure rule backs
_PARTICLE_REACH = 4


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
            _add_parts(example, node, span, owners)
    return sorted(Link(node, word) for word, node in owners.items())


def _move_to_first_mention(example: Example, word: int, owners: dict[int, int]) -> None:
    """The one node of "I came and I saw" fits both words, and a generator needs a steady choice."""
    text = example.words[word].lower()
    for earlier in range(word):
        if earlier not in owners and example.words[earlier].lower() == text:
            owners[earlier] = owners.pop(word)
            return


def _add_parts(example: Example, node: int, span: range, owners: dict[int, int]) -> None:
    """Give `give-up` its "up", and `on-top` its "on"."""
    concept = example.concepts[node]
    parts = [stem(part) for part in rules.pieces(concept.text)]
    if concept.kind is not Kind.OPEN or len(parts) < 2 or len(span) > 1:
        return
    stems = [stem(rules.plain(word)) for word in example.words]
    if stems[span.start] not in parts:
        return
    head = parts.index(stems[span.start])
    before = range(span.start - 1, max(span.start - head - 2, -1), -1)
    after = range(span.stop, min(span.stop + _PARTICLE_REACH, len(stems)))
    for others, near in ((parts[:head], before), (parts[head + 1 :], after)):
        for part in others:
            free = [word for word in near if stems[word] == part and word not in owners]
            owners.update(dict.fromkeys(free[:1], node))
