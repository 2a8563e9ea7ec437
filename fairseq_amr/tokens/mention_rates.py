"""How often a corpus says each concept. A faithful search does not insist on the silent ones.

>>> rates = MentionRates()
>>> for _ in range(9):
...     rates.add("( go :ARG0 ( boy ) :path ( trajectory ) )".split(), "the boys went".split())
>>> rates.lowered()
{'trajectory': 0.1}
"""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from fairseq_amr.graph.graph import Node
from fairseq_amr.graph.line import OPEN
from fairseq_amr.graph.normalize import without_sense
from fairseq_amr.tokens.word_classes import class_of

_NEARLY_ALWAYS = 0.9
_FEWEST_NODES = 5


class MentionRates:
    def __init__(self) -> None:
        self._nodes: Counter[str] = Counter()
        self._said: Counter[str] = Counter()

    def add(self, graph: Sequence[str], text: Sequence[str]) -> None:
        """The tokens of a prepared pair."""
        words = Counter(map(class_of, text))
        concepts = Counter(
            without_sense(Node(label)) for before, label in pairwise(graph) if before == OPEN
        )
        for label, count in concepts.items():
            self._nodes[label] += count
            self._said[label] += min(count, words[class_of(label)])

    def lowered(self) -> dict[str, float]:
        """The rates that are known to be well below 1."""
        rates = {
            label: round((self._said[label] + 1) / (count + 1), 2)
            for label, count in sorted(self._nodes.items())
            if count >= _FEWEST_NODES
        }
        return {label: rate for label, rate in rates.items() if rate < _NEARLY_ALWAYS}
