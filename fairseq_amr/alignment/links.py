"""Links between the nodes of a graph and the words of its sentence."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from fairseq_amr.errors import InputError
from fairseq_amr.graph.graph import Graph

MAX_ALIGNED_NODES = MAX_ALIGNED_WORDS = 1_000  # past these, the aligner's cubic time tells

Pair = tuple[Graph, Sequence[str]]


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
