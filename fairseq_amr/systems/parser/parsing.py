"""A stored parser, for any number of sentences. It searches exactly as `fairseq-generate` does."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from fairseq_amr.errors import ModelError
from fairseq_amr.graph.graph import Graph
from fairseq_amr.graph.writer import to_penman

_SENTENCES_SORTED_AT_ONCE = 5_000
_WORDS_TIMES_BEAM_IN_A_BATCH = 8_000


class Parsed(NamedTuple):
    sentence: str
    graph: Graph
    reached_limit: bool = False

    def penman(self) -> str:
        """An entry of an AMR file, with the blank line that ends it."""
        return f"# ::snt {' '.join(self.sentence.split())}\n{to_penman(self.graph)}\n\n"


class StoredParser:
    def __init__(self, path: Path, *, beam: int | None = None, device: str | None = None) -> None:
        from fairseq_amr.nn.constraints import SearchOptions
        from fairseq_amr.systems.neural.storage import read_model

        stored = read_model(path)
        if stored.kind.system != "parser":
            raise ModelError(f"{path}: is a {stored.kind.system}; train one with --arch parser")
        network = stored.build()
        self._device, self._driver = (
            network.prepare_for_search(device),
            network.driver_type([network]),
        )
        self._options = SearchOptions(beam=beam or stored.search.beam, lenpen=stored.search.lenpen)

    def parse(self, sentences: Iterable[str]) -> Iterator[Parsed]:
        """In input order."""
        driver, pending = self._driver, iter(sentences)
        while chunk := list(islice(pending, _SENTENCES_SORTED_AT_ONCE)):
            pairs = driver.inputs([driver.source(sentence) for sentence in chunk])
            found = {}
            for indices in pairs.batches(_WORDS_TIMES_BEAM_IN_A_BATCH // self._options.beam):
                results: Any = driver.search(pairs.batch(indices, self._device), self._options)
                for index, best in zip(indices, map(next, results), strict=True):
                    found[index] = Parsed(chunk[index], best.graph, best.reached_limit)
            yield from (found[index] for index in range(len(chunk)))
