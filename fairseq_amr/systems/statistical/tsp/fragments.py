"""Rules for connected fragments of two or three concepts that are said in one unbroken phrase."""

from collections.abc import Iterable, Iterator
from itertools import combinations

from fairseq_amr.systems.statistical.examples import Example
from fairseq_amr.systems.statistical.rules import RuleCounts, filler, said
from fairseq_amr.systems.statistical.tree import Concept

_MOST_CHILDREN = 8


def fragments(tree: Concept) -> Iterator[tuple[str, tuple[Concept, ...]]]:
    def edge(child: Concept) -> str:
        return f"{child.role} {child.key}"

    for head in tree.top_down()[1:]:
        for child in head.children:
            yield f"({head.key} {edge(child)})", (head, child)
            for below in child.children:
                yield f"({head.key} {child.role} ({child.key} {edge(below)}))", (head, child, below)
        for one, other in combinations(head.children[:_MOST_CHILDREN], 2):
            if not (one.is_listed and other.is_listed and len(head.children) > 2):
                yield f"({head.key} {edge(one)} {edge(other)})", (head, one, other)


def extract(examples: Iterable[Example]) -> RuleCounts:
    """A fragment that is broken up counts for the empty template, which lowers the others' odds."""
    counts = RuleCounts()
    for example in examples:
        owners = {place: concept for concept, span in example.spans.items() for place in span}
        for source, concepts in fragments(example.tree):
            if not all(concept in example.spans for concept in concepts):
                continue
            places = [place for concept in concepts for place in example.spans[concept]]
            span = range(min(places), max(places) + 1)
            if any(owners[place] not in concepts for place in span if place in owners):
                span = range(0)
            words = ((example.words[place], owners.get(place)) for place in span)
            counts.add(
                source, [said(concepts.index(c), (w,)) if c else filler(w) for w, c in words]
            )
    return counts
