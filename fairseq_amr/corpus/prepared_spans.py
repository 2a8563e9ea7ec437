"""The `.text` lines of a corpus that is prepared with `--anonymize`."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING

from fairseq_amr.alignment.links import Link
from fairseq_amr.corpus.prepared_links import Words
from fairseq_amr.graph.line import decode_line
from fairseq_amr.tokens.anonymization.entities import anonymize
from fairseq_amr.tokens.anonymization.spans import mark

if TYPE_CHECKING:
    from fairseq_amr.alignment.aligner import Aligner

_CHUNK = 5_000


def marked_lines(aligner: "Aligner", lines: Iterable[tuple[str, str]]) -> Iterator[str]:
    """From pairs of a `.graph` line and a `.text` line: the latter, with its entities marked."""
    pending = iter(lines)
    while chunk := list(islice(pending, _CHUNK)):
        texts = [text.split() for _, text in chunk]
        graphs = [decode_line(graph.split()) for graph, _ in chunk]
        entities = [anonymize(graph).entities for graph in graphs]
        words = {i: Words.of(text) for i, text in enumerate(texts) if text and entities[i]}
        found = aligner.align_all((graphs[i], each.texts) for i, each in words.items())
        for (i, each), links in zip(words.items(), found, strict=True):
            to_tokens = [Link(node, each.places[word]) for node, word in links]
            texts[i] = mark(texts[i], entities[i], to_tokens)
        yield from map(" ".join, texts)
