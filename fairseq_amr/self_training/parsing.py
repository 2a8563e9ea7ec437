"""A stored parser, for any number of sentences. It searches exactly as `fairseq-generate` does."""

from argparse import Namespace
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from fairseq_amr.errors import ModelError
from fairseq_amr.graph.graph import Graph
from fairseq_amr.graph.writer import to_penman
from fairseq_amr.registration import register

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
        register()
        from fairseq_amr.plugin.task import AmrGraphConfig, AmrGraphTask
        from fairseq_amr.systems.neural.placement import place
        from fairseq_amr.systems.neural.storage import read_model

        stored = read_model(path)
        if stored.kind.system != "parser":
            raise ModelError(f"{path}: is a {stored.kind.system}; train one with --arch parser")
        self._networks = [stored.build()]
        self._device = place(self._networks, device)
        self._search = Namespace(beam=beam or stored.search.beam, lenpen=stored.search.lenpen)
        task = AmrGraphTask(AmrGraphConfig(), stored.dictionary)
        self._generator = task.build_generator(self._networks, self._search)
        self._driver = task.driver

    def parse(self, sentences: Iterable[str]) -> Iterator[Parsed]:
        """In input order."""
        driver, pending = self._driver, iter(sentences)
        budget = max(_WORDS_TIMES_BEAM_IN_A_BATCH // self._search.beam, 1)
        while chunk := list(islice(pending, _SENTENCES_SORTED_AT_ONCE)):
            dataset = driver.inputs([driver.source(sentence) for sentence in chunk])
            found = {}
            for indices in dataset.batch_by_size(dataset.ordered_indices(), budget):
                sample = dataset.sample(indices, self._device)
                results = driver.search(self._generator, self._networks, sample)
                for index, (best, *_) in zip(indices, results, strict=True):
                    found[index] = Parsed(chunk[index], best["graph"], best["reached_limit"])
            yield from (found[index] for index in range(len(chunk)))
