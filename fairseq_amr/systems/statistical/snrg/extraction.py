"""Induced rules: a fragment with its words, where those are one unbroken phrase.

Song et al. get rules with nonterminals by subtracting one phrase pair from another that holds it.
Giving each fragment a slot for the phrase of each nonterminal makes the same rules directly.
"""

from collections.abc import Iterable

from fairseq_amr.systems.statistical.examples import Example
from fairseq_amr.systems.statistical.layout import Layout
from fairseq_amr.systems.statistical.rules import RuleCounts, filler, said, slot
from fairseq_amr.systems.statistical.snrg.fragments import Fragment, fragments
from fairseq_amr.systems.statistical.tree import Concept


def extract(examples: Iterable[Example], layouts: Iterable[Layout]) -> RuleCounts:
    counts = RuleCounts()
    for example, layout in zip(examples, layouts, strict=True):
        for root in layout:
            for fragment in fragments(root):
                if fragment.children and _is_unbroken(fragment, layout):
                    counts.add(fragment.source, _template(root, fragment, example, layout))
    return counts


def _is_unbroken(fragment: Fragment, layout: Layout) -> bool:
    root, *others = (node.concept for node in fragment.nodes)
    if not all(each.parent and each in layout[each.parent].attachments for each in others):
        return False
    places = [layout[root].order.index(part) for part in (root, *fragment.children)]
    return fragment.is_open or max(places) - min(places) < len(places)


def _template(head: Concept, fragment: Fragment, example: Example, layout: Layout) -> list[str]:
    numbers = {node.concept: number for number, node in enumerate(fragment.nodes)}
    pieces = []
    for part in filter(numbers.__contains__, layout[head].order):
        if part is head:
            words = example.form(head) if fragment.nodes[numbers[head]].is_terminal else ()
            pieces.append(said(numbers[head], words) or slot(numbers[head]))
        else:
            _, before, after = layout[head].attachments[part]
            pieces += (filler(*before), *_template(part, fragment, example, layout), filler(*after))
    return pieces
