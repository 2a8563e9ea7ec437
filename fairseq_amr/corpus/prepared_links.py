"""The `.align` files of a prepared corpus, whose `j` counts tokens that are not all words."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import tee
from typing import TYPE_CHECKING, NamedTuple

from fairseq_amr.alignment.conventions import as_said
from fairseq_amr.alignment.links import Link, Pair, format_links
from fairseq_amr.alignment.transfer import retokenize
from fairseq_amr.corpus.alignments import AlignedEntry
from fairseq_amr.corpus.entry import Entry
from fairseq_amr.english.escape import CAPITAL, JOINER, unescape
from fairseq_amr.graph.graph import Graph
from fairseq_amr.graph.line import decode_line

if TYPE_CHECKING:
    from fairseq_amr.alignment.aligner import Aligner


class Words(NamedTuple):
    """The words of a `.text` line, without its marks.

    >>> Words.of("⇧ otters nap ￭.".split())
    Words(texts=['otters', 'nap', '.'], places=[1, 2, 3])
    """

    texts: list[str]
    places: list[int]  # among the line's tokens

    @classmethod
    def of(cls, tokens: Sequence[str]) -> "Words":
        places = [place for place, token in enumerate(tokens) if token not in (CAPITAL, JOINER)]
        return cls([unescape(tokens[place].strip(JOINER)) for place in places], places)

    def line(self, links: Iterable[Link]) -> str:
        """Links to these words as a line of an `.align` file."""
        return format_links(Link(node, self.places[word]) for node, word in links)


def carried_line(entry: Entry, graph: Graph, numbers: dict[int, int], words: Words) -> str:
    """The entry's own alignments, for its normalised `graph`, where its nodes have `numbers`."""
    aligned = AlignedEntry(entry)
    kept = [Link(numbers[node], word) for node, word in aligned.own_links() if node in numbers]
    return words.line(as_said(graph, words.texts, retokenize(kept, aligned.words, words.texts)))


def train_aligner(lines: Iterable[tuple[str, str]]) -> "Aligner":
    """From pairs of a `.graph` line and a `.text` line."""
    from fairseq_amr.alignment.aligner import Aligner  # NumPy would slow every command's start

    return Aligner((decode_line(g.split()), Words.of(text.split()).texts) for g, text in lines)


def aligned_lines(aligner: "Aligner", lines: Iterable[tuple[str, str]]) -> Iterator[str]:
    ahead, behind = tee((graph, Words.of(text.split())) for graph, text in lines)
    pairs: Iterator[Pair] = ((decode_line(graph.split()), words.texts) for graph, words in ahead)
    for links, (_, words) in zip(aligner.align_all(pairs), behind, strict=True):
        yield words.line(links)
