"""Phrase pairs that are consistent with the alignment (Koehn et al. 2003).

A run of source tokens pairs with the words from its first linked one to its last, if none of those
is linked to a token outside. The unlinked words on either side may be added.
"""

from collections.abc import Iterator, Sequence
from itertools import product

from fairseq_amr.systems.statistical.examples import Example
from fairseq_amr.systems.statistical.layout import Layout
from fairseq_amr.systems.statistical.phrase_based.linearizers import LEFT, RIGHT, SourceToken
from fairseq_amr.systems.statistical.rules import filler, said

LONGEST_SOURCE = 7
_MOST_ADDED = 3  # unlinked words on one side


def phrase_pairs(
    example: Example, layout: Layout, tokens: Sequence[SourceToken]
) -> Iterator[tuple[str, list[str]]]:
    """Sources with templates. An edge without words pairs with the empty template."""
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
