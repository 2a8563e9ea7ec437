"""Moves links from one tokenisation of a sentence to another, by the characters that words share.

>>> retokenize([Link(0, 1), Link(1, 2)], ["I", "did", "n't", "."], ["i", "didn", "'t", "."])
[Link(node=0, word=1), Link(node=1, word=1), Link(node=1, word=2)]
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher

from fairseq_amr.alignment.links import Link
from fairseq_amr.english.sentence import pieces
from fairseq_amr.errors import InputError

_LEAST_SHARED = 0.5


def retokenize(links: Iterable[Link], old: Sequence[str], new: Sequence[str]) -> list[Link]:
    (old_text, old_owners), (new_text, new_owners) = _characters(old), _characters(new)
    blocks = [(0, 0, len(old_text))]
    if old_text != new_text:
        # difflib's shortcut for long texts spoils its matches, but without it time is quadratic.
        matcher = SequenceMatcher(None, old_text, new_text, autojunk=len(new_text) > 5_000)
        blocks = [(a, b, size) for a, b, size in matcher.get_matching_blocks()]
    if sum(size for *_, size in blocks) < _LEAST_SHARED * min(len(old_text), len(new_text)):
        raise InputError("the aligned ::tok line does not spell the ::snt sentence")
    moved = defaultdict(set)
    for a, b, size in blocks:
        for source, target in zip(old_owners[a : a + size], new_owners[b : b + size], strict=True):
            if pieces(new[target]) or not pieces(old[source]):  # not the comma of "end,"
                moved[source].add(target)
    return sorted({Link(node, target) for node, word in links for target in moved[word]})


def _characters(words: Sequence[str]) -> tuple[str, list[int]]:
    """The text without spaces, and the word that each of its characters belongs to."""
    texts = ["".join(word.lower().replace("@", "").split()) for word in words]
    return "".join(texts), [index for index, text in enumerate(texts) for _ in text]
