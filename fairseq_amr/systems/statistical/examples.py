"""Training pairs in the shape that rule extraction needs.

In an `Example`, each concept is said by one unbroken run of words or by none, and every other word
is a *filler*: a function word, such as "the", that says no concept. Any other unaligned word is
taken out of the sentence, or rules would learn to say things that their graphs do not hold.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from fairseq_amr.alignment.aligner import Aligner
from fairseq_amr.alignment.links import Link, Pair, words_by_node
from fairseq_amr.graph.inventory import PRONOUNS
from fairseq_amr.grounding.cues import SURE
from fairseq_amr.systems.statistical.tokens import SENTENCE_ENDS, Words
from fairseq_amr.systems.statistical.tree import Concept, tree_of
from fairseq_amr.systems.statistical.word_forms import POSSESSIVE, guessed_forms

_FUNCTION_WORDS = """
    the a an 's both either it there that which who where when whether if than so but though
    of to in on with for by as from at about into onto upon through via between within like
    be is are am was were been being 're 'm do does did have has had 've will 'll would shall
    , . ; : ... - -- @-@ @/@ ( )
"""
_FILLERS = frozenset(_FUNCTION_WORDS.split())
_MOST_GAPS_IN_A_NAME = 2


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
        further = [
            p for p, word in enumerate(words) if word.lower() in spellings and p not in taken
        ]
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
