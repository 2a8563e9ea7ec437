"""Basic and abstract rules.

A basic rule is a concept's phrase in a training sentence, with a slot for each child's. An abstract
rule also has a slot for the concept's own words, and is found by their part of speech.
"""

from collections.abc import Iterable

from fairseq_amr.systems.statistical.examples import Example
from fairseq_amr.systems.statistical.layout import Layout, Phrase
from fairseq_amr.systems.statistical.rules import RuleCounts, filler, said, slot
from fairseq_amr.systems.statistical.tree import Concept
from fairseq_amr.systems.statistical.word_forms import phrase_class


def source_of(head: Concept, name: str) -> str:
    """A rule's left side. A slot takes only children of the class that it was seen with."""
    return " ".join([name, *(f"{child.role} {phrase_class(child)}" for child in head.children)])


def extract(examples: Iterable[Example], layouts: Iterable[Layout]) -> dict[str, RuleCounts]:
    basic, abstract = RuleCounts(), RuleCounts()
    for example, layout in zip(examples, layouts, strict=True):
        for head, phrase in layout.items():
            if phrase.is_whole:
                basic.add(source_of(head, head.key), template(phrase, said(0, example.form(head))))
            if phrase.is_whole and head.children:
                abstract.add(source_of(head, phrase.tag), template(phrase, slot(0)))
    return {"basic": basic, "abstract": abstract}


def template(phrase: Phrase, own: str) -> list[str]:
    pieces = []
    for part in phrase.order:
        if part is phrase.head:
            pieces.append(own)
        else:
            _, before, after = phrase.attachments[part]
            pieces += (filler(*before), slot(phrase.head.children.index(part) + 1), filler(*after))
    return pieces
