"""A stored parser, for any number of sentences. It searches exactly as `fairseq-generate` does."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import penman

from fairseq_amr.errors import ModelError
from fairseq_amr.faithful.pausing import give_way
from fairseq_amr.graph.graph import Graph
from fairseq_amr.graph.writer import to_penman
from fairseq_amr.systems.parser.long_sentences import joined_graph, pieces_of
from fairseq_amr.systems.table import PARSERS

_SENTENCES_SORTED_AT_ONCE = 5_000


class Parsed(NamedTuple):
    sentence: str
    graph: Graph
    reached_limit: bool = False
    indented: bool = False  # as annotators write it, or else on one line

    def penman(self) -> str:
        """Write it as an entry of an AMR file, with the blank line that ends it."""
        text = to_penman(self.graph)
        if self.indented:
            tree = penman.parse(text)
            tree.reset_variables()
            text = penman.format(tree, indent=4)
        return f"# ::snt {' '.join(self.sentence.split())}\n{text}\n\n"


class StoredParser:
    def __init__(self, path: Path, *, beam: int | None = None, device: str | None = None) -> None:
        from fairseq_amr.nn.constraints import SearchOptions
        from fairseq_amr.systems.neural.storage import read_model

        stored = read_model(path)
        if stored.kind.system not in PARSERS:
            raise ModelError(f"{path}: is a {stored.kind.system}, and no parser")
        self.path, self.network = path, stored.build()
        self.device = self.network.prepare_for_search(device)
        self._driver: Any = self.network.driver_type([self.network])
        self._options = SearchOptions(beam=beam or stored.search.beam, lenpen=stored.search.lenpen)

    def parse(self, sentences: Iterable[str]) -> Iterator[Parsed]:
        """Give a graph for each sentence, however long, in input order."""
        pending, driver = iter(sentences), self._driver
        while chunk := list(islice(pending, _SENTENCES_SORTED_AT_ONCE)):
            pieces = [pieces_of(sentence, driver.most_words) for sentence in chunk]
            found = iter(self._best([piece for each in pieces for piece in each]))
            for sentence, own in zip(chunk, pieces, strict=True):
                parts = list(islice(found, len(own)))
                graph = joined_graph([part.graph for part in parts])
                limited = any(part.reached_limit for part in parts)
                yield Parsed(sentence, graph, limited, driver.indents)

    def _best(self, sentences: list[str]) -> list[Any]:
        driver = self._driver
        found: dict[int, Any] = {}
        pairs = driver.inputs([driver.source(sentence) for sentence in sentences])
        for indices in pairs.batches(driver.words_in_a_batch(self._options)):
            give_way()
            results = driver.search(pairs.batch(indices, self.device), self._options)
            found.update(zip(indices, map(next, results), strict=True))
        return [found[index] for index in range(len(sentences))]
