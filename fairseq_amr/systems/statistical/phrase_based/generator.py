"""Linearises the tree, looks up phrases for its tokens, and hands them to the stack decoder.

Training extracts the phrase pairs that are consistent with the alignment (Koehn et al. 2003).
A run of source tokens pairs with the words from its first linked one to its last, if none of those
is linked to a token outside. The unlinked words on either side may be added.

Three linearisers put the concepts in a row, and a count of crossings compares them. The row also
has a token for each edge, on the side of the child that faces the head. That is where English puts
the words that join them, such as "to" and "is".

>>> from fairseq_amr.systems.statistical.tree import tree_of
>>> from fairseq_amr.graph.line import decode_line
>>> tree = tree_of(decode_line("( nap-01 :time ( now ) :ARG0 ( i ) )".split()))
>>> [token.concept.label for token in linearize(tree, depth_first) if not token.side]
['nap-01', 'now', 'i', '.']
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations, product
from typing import NamedTuple

from fairseq_amr.systems.statistical import rules
from fairseq_amr.systems.statistical.examples import Example, Layout, Phrase
from fairseq_amr.systems.statistical.generator import Grammar, InducedGenerator, Search, Training
from fairseq_amr.systems.statistical.lexicon import Choices
from fairseq_amr.systems.statistical.options import LINEARIZERS
from fairseq_amr.systems.statistical.ordering import Ordering, train_ordering
from fairseq_amr.systems.statistical.phrase_based.decoder import DISTORTION, Span, decode
from fairseq_amr.systems.statistical.rules import RuleCounts, RuleTable, filler, said
from fairseq_amr.systems.statistical.search.forest import Edge
from fairseq_amr.systems.statistical.stored import StoredLinearizer
from fairseq_amr.systems.statistical.tree import Concept
from fairseq_amr.systems.statistical.word_forms import phrase_class

LEFT, RIGHT = "<", ">"
Linearizer = Callable[[Concept], Sequence[Concept]]  # orders a head and its children
LONGEST_SOURCE = 7
_MOST_ADDED = 3  # unlinked words on one side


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


def train_linearizer(name: str, phrases: Iterable[Phrase]) -> StoredLinearizer:
    if name == "classifier":
        return {"classifiers": train_ordering(phrases)}
    counts: dict[str, Counter[tuple[int, ...]]] = defaultdict(Counter)
    for phrase in phrases if name == "majority" else ():
        parts = [phrase.head, *phrase.head.children]
        counts[_roles(phrase.head)][tuple(map(parts.index, phrase.order))] += 1
    return {"orders": {roles: each.most_common(1)[0][0] for roles, each in counts.items()}}


def load_linearizer(stored: StoredLinearizer) -> Linearizer:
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


class PhraseBased(InducedGenerator):
    WEIGHTS = InducedGenerator.WEIGHTS | rules.WEIGHTS
    WEIGHTS |= {DISTORTION: -0.6, "phrases": 0.0, "from lexicon": -0.7}

    def __init__(self, grammar: Grammar) -> None:
        super().__init__(grammar)
        self._linearizer = load_linearizer(grammar["linearizer"])
        self._phrases = RuleTable(grammar["phrases"])

    @classmethod
    def _induce(cls, training: Training) -> Grammar:
        chosen = training.options.linearizer
        names = LINEARIZERS if training.held_out else (chosen,)
        stored = {name: train_linearizer(name, training.phrases()) for name in names}
        linearizers = {name: load_linearizer(each) for name, each in stored.items()}
        for name in names if training.held_out else ():
            total = sum(crossings(example, linearizers[name]) for example in training.held_out)
            training.report(f"crossings in the validation pairs, {name}: {total:,}")
        counts = RuleCounts()
        for example, layout in zip(training.examples, training.layouts, strict=True):
            tokens = linearize(example.tree, linearizers[chosen])
            for source, template in phrase_pairs(example, layout, tokens):
                counts.add(source, template)
        return {"linearizer": stored[chosen], "phrases": counts.stored()}

    def _plan(self, tree: Concept, choices: dict[Concept, Choices]) -> Search:
        tokens = linearize(tree, self._linearizer)
        names = [str(token) for token in tokens]
        parts = [None if side else choices[concept] for concept, side in tokens]
        phrases: dict[Span, list[Edge]] = {}
        for start, part in enumerate(parts):
            for stop in range(start + 1, min(start + LONGEST_SOURCE, len(parts)) + 1):
                source = " ".join(names[start:stop])
                for rule in self._phrases[source]:
                    if applied := rule.apply(parts[start:stop]):
                        edge = Edge(applied[0], applied[1] | {"phrases": 1}, "phrase", source)
                        phrases.setdefault((start, stop), []).append(edge)
            forms = [(form.words, form.features) for form in part.best] if part else [((), {})]
            phrases.setdefault((start, start + 1), []).extend(
                Edge(words, features | {"from lexicon": 1}, "lexicon", names[start])
                for words, features in forms
            )
        return partial(decode, phrases)


def phrase_pairs(
    example: Example, layout: Layout, tokens: Sequence[SourceToken]
) -> Iterator[tuple[str, list[str]]]:
    """Yield each source with its template, which is empty for an edge that has no words."""
    words, names = example.words, [str(token) for token in tokens]
    spans = [_linked(token, example, layout) for token in tokens]
    owners = {place: number for number, span in enumerate(spans) for place in span}

    def piece(place: int, first: int) -> str:
        if place not in owners or tokens[owners[place]].side:
            return filler(words[place])
        return said(owners[place] - first, (words[place],))

    def unlinked(place: int, step: int) -> Iterator[int]:
        yield place
        for further in range(place + step, place + step * (_MOST_ADDED + 1), step):
            if further in owners or not 0 <= further < len(words):
                return
            yield further

    for first in range(len(tokens)):
        places: list[int] = []
        for last in range(first, min(first + LONGEST_SOURCE, len(tokens))):
            places += spans[last]
            source = " ".join(names[first : last + 1])
            if not places:
                yield source, []
                continue
            low, high = min(places), max(places)
            if all(first <= owners.get(place, first) <= last for place in range(low, high)):
                for start, end in product(unlinked(low, -1), unlinked(high, 1)):
                    yield source, [piece(place, first) for place in range(start, end + 1)]


def _linked(token: SourceToken, example: Example, layout: Layout) -> range:
    """A concept's words, or the fillers between an edge's child and the side of its head."""
    child, side = token
    if not side:
        return example.spans.get(child, range(0))
    assert child.parent
    attachment, span = layout[child.parent].attachments.get(child), layout[child].span
    if attachment and attachment.is_left and side == LEFT:
        return range(span.stop, span.stop + len(attachment.after))
    if attachment and not attachment.is_left and side == RIGHT:
        return range(span.start - len(attachment.before), span.start)
    return range(0)
