"""Where a concept and its children stand in a training sentence, and whose the fillers are.

A concept's *phrase* grows outward from its own words, taking in each child's phrase that only
fillers part from it. A child that it cannot reach, such as a fronted "what", is displaced. The
fillers between two parts go to the part further from the head: in "the boy wants to go", `boy` has
"the" before it and `go` has "to".
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from fairseq_amr.systems.statistical.examples import Example
from fairseq_amr.systems.statistical.tokens import Words
from fairseq_amr.systems.statistical.tree import Concept
from fairseq_amr.systems.statistical.word_forms import NONE, tag_of

_ARTICLES = frozenset({"the", "a", "an"})
_OPENERS = frozenset({"in", "on", "at", "by", "for", "with", "from", "to", "if", "when", "as"})
_CORE = (":ARG0", ":ARG1", ":ARG2", ":domain", ":op1", ":snt1")


class Attachment(NamedTuple):
    """How a child joins its head."""

    is_left: bool
    before: Words
    after: Words

    def __str__(self) -> str:
        return " ".join(("<" if self.is_left else ">", *self.before, "<>", *self.after))

    @classmethod
    def parse(cls, text: str) -> "Attachment":
        side, *words = text.split()
        slot = words.index("<>")
        return cls(side == "<", tuple(words[:slot]), tuple(words[slot + 1 :]))


@dataclass(kw_only=True)
class Phrase:
    head: Concept
    tag: str
    span: range
    order: list[Concept]  # the head and all its children
    attachments: dict[Concept, Attachment] = field(default_factory=dict)  # none if displaced

    @property
    def is_whole(self) -> bool:
        return len(self.attachments) == len(self.head.children)

    @property
    def is_nominal(self) -> bool:
        return self.tag.startswith("NN") or (self.tag == NONE and not self.head.is_frame)


Layout = dict[Concept, Phrase]


def layout_of(example: Example) -> Layout:
    """The example must be pruned, so that some word says each leaf."""
    layout: Layout = {}
    said = {place for span in example.spans.values() for place in span}
    for head in reversed(example.tree.top_down()):
        layout[head] = _phrase(head, example, layout, said)
    return layout


def _phrase(head: Concept, example: Example, layout: Layout, said: set[int]) -> Phrase:
    spans = {child: layout[child].span for child in head.children}
    seed = head if head in example.spans else max(spans, key=lambda child: len(spans[child]))
    if seed is head:
        spans[head] = example.spans[head]
    order = sorted(spans, key=lambda part: spans[part].start)
    first = last = order.index(seed)

    def touch(left: Concept, right: Concept) -> bool:
        gap = range(spans[left].stop, spans[right].start)
        return gap.start <= gap.stop and said.isdisjoint(gap)

    while first and touch(order[first - 1], order[first]):
        first -= 1
    while last + 1 < len(order) and touch(order[last], order[last + 1]):
        last += 1
    parts = order[first : last + 1]
    if seed is not head:  # a head without words stands after its first child, unless that is all
        order.insert(int(len(order) > 1), head)
    phrase = Phrase(
        head=head,
        tag=tag_of(head, example.form(head)),
        span=range(spans[parts[0]].start, spans[parts[-1]].stop),
        order=order,
    )
    phrase.span = _widened(phrase, parts, example, layout, said)
    edges = [phrase.span.start, *_boundaries(phrase, parts, spans, example), phrase.span.stop]
    for part, (start, stop) in zip(parts, pairwise(edges), strict=True):
        if part is not head:
            before, after = (
                example.words[start : spans[part].start],
                example.words[spans[part].stop : stop],
            )
            is_left = order.index(part) < order.index(head)
            phrase.attachments[part] = Attachment(is_left, tuple(before), tuple(after))
    return phrase


def _widened(
    phrase: Phrase, parts: list[Concept], example: Example, layout: Layout, said: set[int]
) -> range:
    """The phrase's span with the fillers that belong to its outermost children."""
    words, head = example.words, phrase.head
    start, stop = phrase.span.start, phrase.span.stop

    def filler(place: int) -> str:
        return words[place] if 0 <= place < len(words) and place not in said else ""

    if parts[0] is not head and head.parent is None:
        while filler(start - 1):
            start -= 1
    elif parts[0] is not head and (not phrase.is_nominal or len(parts) == 1):
        start -= filler(start - 1) in _ARTICLES and layout[parts[0]].is_nominal
        start -= filler(start - 1) in _OPENERS and parts[0].role not in _CORE and len(parts) > 1
    inner = words[start:stop]
    if parts[-1] is not head:
        stop += filler(stop) == ")" and inner.count("(") > inner.count(")")
    return range(start, stop)


def _boundaries(
    phrase: Phrase, parts: list[Concept], spans: dict[Concept, range], example: Example
) -> Iterator[int]:
    """Where the fillers of each part end and those of the next begin."""
    words, head = example.words, phrase.order.index(phrase.head)
    for left, right in pairwise(parts):
        start, stop = spans[left].stop, spans[right].start
        if phrase.order.index(right) <= head:
            yield stop - (
                start < stop and right is not phrase.head and words[stop - 1] in _ARTICLES
            )
        else:
            yield start + (start < stop and left is not phrase.head and words[start] in (")", "'s"))
