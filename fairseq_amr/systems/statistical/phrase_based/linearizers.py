"""Three ways to put a tree's concepts in a row, and the count of crossings that compares them.

The row also has a token for each edge, on the side of the child that faces the head. That is where
English puts the words that join them, such as "to" and "is".

>>> from fairseq_amr.systems.statistical.tree import tree_of
>>> from fairseq_amr.graph.line import decode_line
>>> tree = tree_of(decode_line("( nap-01 :time ( now ) :ARG0 ( i ) )".split()))
>>> [token.concept.label for token in linearize(tree, depth_first) if not token.side]
['nap-01', 'now', 'i', '.']
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from typing import Any, NamedTuple

from fairseq_amr.systems.statistical.examples import Example
from fairseq_amr.systems.statistical.layout import Phrase
from fairseq_amr.systems.statistical.ordering import Ordering, train_ordering
from fairseq_amr.systems.statistical.tree import Concept
from fairseq_amr.systems.statistical.word_forms import phrase_class

LEFT, RIGHT = "<", ">"
Linearizer = Callable[[Concept], Sequence[Concept]]  # orders a head and its children


class SourceToken(NamedTuple):
    concept: Concept
    side: str = ""  # if given, the token is the edge to the concept, which stands on this side

    def __str__(self) -> str:
        concept, side = self
        return f"{concept.role}{side}{phrase_class(concept)}" if side else concept.key


def linearize(head: Concept, linearizer: Linearizer) -> list[SourceToken]:
    order = linearizer(head) if head.parent and head.children else [*head.children, head]
    centre = order.index(head)
    tokens: list[SourceToken] = []
    for place, part in enumerate(order):
        if place < centre:
            tokens += (*linearize(part, linearizer), SourceToken(part, LEFT))
        elif place > centre:
            tokens += (SourceToken(part, RIGHT), *linearize(part, linearizer))
        else:
            tokens.append(SourceToken(head))
    return tokens


def crossings(example: Example, linearizer: Linearizer) -> int:
    """The pairs of concepts that the row and the sentence have in opposite orders."""
    row = (concept for concept, side in linearize(example.tree, linearizer) if not side)
    places = [example.spans[concept].start for concept in row if concept in example.spans]
    return sum(one > other for one, other in combinations(places, 2))


def train_linearizer(name: str, phrases: Iterable[Phrase]) -> dict[str, Any]:
    """The stored form."""
    if name == "classifier":
        return {"classifiers": train_ordering(phrases)}
    counts: dict[str, Counter[tuple[int, ...]]] = defaultdict(Counter)
    for phrase in phrases if name == "majority" else ():
        parts = [phrase.head, *phrase.head.children]
        counts[_roles(phrase.head)][tuple(map(parts.index, phrase.order))] += 1
    return {"orders": {roles: each.most_common(1)[0][0] for roles, each in counts.items()}}


def load_linearizer(stored: dict[str, Any]) -> Linearizer:
    if "classifiers" in stored:
        ordering = Ordering(stored["classifiers"])
        return lambda head: ordering.best_orders(head, 1)[0].parts

    def majority(head: Concept) -> list[Concept]:
        parts = [head, *head.children]
        return [parts[n] for n in stored["orders"].get(_roles(head), ())] or depth_first(head)

    return majority


def depth_first(head: Concept) -> list[Concept]:
    return [head, *sorted(head.children, key=lambda child: child.written)]


def _roles(head: Concept) -> str:
    return " ".join(child.role for child in head.children)
