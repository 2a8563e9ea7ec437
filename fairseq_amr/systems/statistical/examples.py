"""Training pairs in the shape that rule extraction needs.

In an `Example`, each concept is said by one unbroken run of words or by none, and every other word
is a *filler*: a function word, such as "the", that says no concept. Any other unaligned word is
taken out of the sentence, or rules would learn to say things that their graphs do not hold.

A concept's *phrase* grows outward from its own words, taking in each child's phrase that only
fillers part from it. A child that it cannot reach, such as a fronted "what", is displaced. The
fillers between two parts go to the part further from the head: in "the boy wants to go", `boy` has
"the" before it and `go` has "to".
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from fairseq_amr.alignment.aligner import Aligner
from fairseq_amr.alignment.links import Link, Pair, words_by_node
from fairseq_amr.english.words import word_set
from fairseq_amr.graph.inventory import PRONOUNS
from fairseq_amr.grounding.cues import SURE
from fairseq_amr.systems.statistical.tokens import SENTENCE_ENDS, Words
from fairseq_amr.systems.statistical.tree import Concept, tree_of
from fairseq_amr.systems.statistical.word_forms import NONE, POSSESSIVE, guessed_forms, tag_of

_FILLERS = word_set("""
    the a an 's both either it there that which who where when whether if than so but though
    of to in on with for by as from at about into onto upon through via between within like
    be is are am was were been being 're 'm do does did have has had 've will 'll would shall
    , . ; : ... - -- @-@ @/@ ( )
""")
_MOST_GAPS_IN_A_NAME = 2
_ARTICLES = frozenset({"the", "a", "an"})
_OPENERS = frozenset({"in", "on", "at", "by", "for", "with", "from", "to", "if", "when", "as"})
_CORE = (":ARG0", ":ARG1", ":ARG2", ":domain", ":op1", ":snt1")


@dataclass(eq=False)
class Example:
    tree: Concept
    words: list[str]
    spans: dict[Concept, range]  # of the concepts that have words

    def form(self, concept: Concept) -> Words:
        return tuple(self.words[place] for place in self.spans.get(concept, ()))


class Token(NamedTuple):
    word: str
    concept: Concept | None


class Aligned(NamedTuple):
    """A whole sentence, with placeholders for names, numbers and dates."""

    tree: Concept
    tokens: list[Token]

    @property
    def words(self) -> list[str]:
        return [token.word for token in self.tokens]

    def example(self) -> Example:
        forms = defaultdict(list)
        for word, concept in self.tokens:
            forms[concept].append(word)
        example = Example(self.tree, [], {})
        for word, concept in self.tokens:
            if concept is None:
                example.words += [word] * (word in _FILLERS)
            elif concept not in example.spans:  # "gave it up" becomes "gave up it"
                start = len(example.words)
                example.words += forms[concept]
                example.spans[concept] = range(start, len(example.words))
        return example


def align(aligner: Aligner, pairs: Sequence[Pair]) -> list[Aligned]:
    links = aligner.align_all(pairs)
    return [aligned(pair, each) for pair, each in zip(pairs, links, strict=True)]


def aligned(pair: Pair, links: Iterable[Link]) -> Aligned:
    graph, words = pair
    tree, linked = tree_of(graph), words_by_node(links)
    owners: dict[int, Concept] = {}
    shown = dict(enumerate(words))
    mentions = defaultdict(list)
    for concept in tree.top_down()[1:]:
        if concept.lemma in PRONOUNS:
            mentions[concept.nodes[0]].append(concept)
        elif concept.text is None:
            owners.update(dict.fromkeys(linked.get(concept.nodes[0], ()), concept))
        else:
            _replace_by_placeholder(concept, linked, owners, shown)
    taken = {place for places in linked.values() for place in places} | owners.keys()
    for node, concepts in mentions.items():
        spellings = {concepts[0].lemma, *SURE[concepts[0].lemma]}
        further = [p for p, w in enumerate(words) if w.lower() in spellings and p not in taken]
        taken.update(further)
        _share_mentions(concepts, [*linked.get(node, ()), *further], words, owners)
    last = len(words) - 1 - (words[-1] == '"')
    if words[last] in SENTENCE_ENDS and last in shown:
        owners[last] = tree
    return Aligned(tree, [Token(word, owners.get(place)) for place, word in shown.items()])


def _replace_by_placeholder(
    concept: Concept,
    linked: dict[int, list[int]],
    owners: dict[int, Concept],
    shown: dict[int, str],
) -> None:
    own, *parts = concept.nodes
    places = sorted(place for node in parts or [own] for place in linked.get(node, ()))
    if not places:
        return
    span = range(places[0], places[-1] + 1)
    others = {p for node, each in linked.items() if node not in concept.nodes for p in each}
    if len(span) > len(places) + _MOST_GAPS_IN_A_NAME or others.intersection(span):
        span = span[:1]
    if any(place in owners or place not in shown for place in span):  # a name with two bearers
        return
    for place in span[1:]:
        del shown[place]
    shown[span.start], owners[span.start] = concept.lemma, concept
    for place in linked.get(own, ()) if parts else ():
        if place in (span.start - 1, span.stop):  # its type, as in "the Ras protein"
            owners[place] = concept


def _share_mentions(
    concepts: list[Concept], places: list[int], words: Sequence[str], owners: dict[int, Concept]
) -> None:
    """Each of a pronoun's words goes to the mention whose head is nearest."""
    said_at = {concept: place for place, concept in owners.items()}
    offers = []
    for rank, concept in enumerate(concepts):
        head = concept.parent
        while head and head not in said_at:
            head = head.parent
        for place in places:
            distance = abs(said_at[head] - place) if head else 3
            is_possessive = (words[place],) == guessed_forms(concept)[POSSESSIVE]
            is_misfit = is_possessive != (concept.role in (":poss", ":part-of"))
            offers.append((distance + 2 * is_misfit + 2 * bool(rank), rank, place))
    said = set()
    for _, rank, place in sorted(offers):
        if rank not in said and place not in owners:
            said.add(rank)
            owners[place] = concepts[rank]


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


Layout = dict[Concept, Phrase]  # where each concept and its children stand in the sentence


def layout_of(example: Example) -> Layout:
    """Find each concept's phrase. Call `drop_unaligned` first, so that every leaf has a word."""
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
            before = tuple(example.words[start : spans[part].start])
            after = tuple(example.words[spans[part].stop : stop])
            is_left = order.index(part) < order.index(head)
            phrase.attachments[part] = Attachment(is_left, before, after)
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
            has_article = start < stop and words[stop - 1] in _ARTICLES
            yield stop - (has_article and right is not phrase.head)
        else:
            yield start + (start < stop and left is not phrase.head and words[start] in (")", "'s"))
