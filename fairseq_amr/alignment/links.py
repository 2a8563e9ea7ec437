"""Links between a graph's nodes and a sentence's words: comparing and retokenising them.

>>> print(Agreement.of([Link(0, 1), Link(1, 0)], [Link(0, 1)]))
precision 0.500  recall 1.000  F1 0.667  (1 shared of 2 links found and 1 in the reference)
>>> retokenize([Link(0, 1), Link(1, 2)], ["I", "did", "n't", "."], ["i", "didn", "'t", "."])
[Link(node=0, word=1), Link(node=1, word=1), Link(node=1, word=2)]
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from difflib import SequenceMatcher
from typing import NamedTuple

from fairseq_amr.english.sentence import pieces
from fairseq_amr.errors import InputError
from fairseq_amr.graph.graph import Graph

MAX_ALIGNED_NODES = MAX_ALIGNED_WORDS = 1_000  # since the aligner takes cubic time

Pair = tuple[Graph, Sequence[str]]
_LEAST_SHARED = 0.5


class Link(NamedTuple):
    node: int  # an index into `Graph.nodes`
    word: int


def format_links(links: Iterable[Link]) -> str:
    """The `i-j` form of Moses and fast_align.

    >>> format_links([Link(1, 0), Link(0, 2)])
    '0-2 1-0'
    """
    return " ".join(f"{node}-{word}" for node, word in sorted(links))


def words_by_node(links: Iterable[Link]) -> dict[int, list[int]]:
    """The words of each linked node, in order."""
    words: dict[int, list[int]] = {}
    for node, word in sorted(set(links)):
        words.setdefault(node, []).append(word)
    return words


def check_size(graph: Graph, words: Sequence[str]) -> None:
    for size, limit, what in (
        (len(graph.nodes), MAX_ALIGNED_NODES, "nodes"),
        (len(words), MAX_ALIGNED_WORDS, "words"),
    ):
        if size > limit:
            raise InputError(f"cannot align {size:,} {what}; the limit is {limit:,}")


@dataclass(frozen=True)
class Agreement:
    """How far two alignments of the same pairs agree, counted in (node, word) links."""

    shared: int = 0
    found: int = 0
    reference: int = 0

    @classmethod
    def of(cls, found: Iterable[Link], reference: Iterable[Link]) -> "Agreement":
        ours, theirs = set(found), set(reference)
        return cls(len(ours & theirs), len(ours), len(theirs))

    def __add__(self, other: "Agreement") -> "Agreement":
        return Agreement(
            self.shared + other.shared, self.found + other.found, self.reference + other.reference
        )

    @property
    def precision(self) -> float:
        return self.shared / max(self.found, 1)

    @property
    def recall(self) -> float:
        return self.shared / max(self.reference, 1)

    @property
    def f1(self) -> float:
        return 2 * self.shared / max(self.found + self.reference, 1)

    def to_dict(self) -> dict[str, float]:
        return {"precision": self.precision, "recall": self.recall, "f1": self.f1, **asdict(self)}

    def __str__(self) -> str:
        return (
            f"precision {self.precision:.3f}  recall {self.recall:.3f}  F1 {self.f1:.3f}  "
            f"({self.shared:,} shared of {self.found:,} links found "
            f"and {self.reference:,} in the reference)"
        )


def retokenize(links: Iterable[Link], old: Sequence[str], new: Sequence[str]) -> list[Link]:
    """Move links to another tokenisation of the sentence, by the characters that words share."""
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
