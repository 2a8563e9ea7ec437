"""The interface behind which every generator stands."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import penman

from fairseq_amr.corpus.penman_entries import single_entry
from fairseq_amr.errors import InputError
from fairseq_amr.evaluation.report import Report, report_on
from fairseq_amr.graph.graph import Graph

MAX_BEAM = 1000


@dataclass(frozen=True)
class Hypothesis:
    """One sentence for a graph.

    Attributes:
        sentence: the finished text, on one line.
        score: what the search ranked it by; higher is better. For a neural model, the natural log
            of its probability, divided by its length to the power of the length penalty.
            A faithful search takes off what it charges for each fault.
        reached_limit: the search stopped it at the length limit, so it may be unfinished.
        derivation: how the system came to it, in values that JSON can hold. `cache_transition`
            gives `actions` and `phrases`, a statistical system `derivation` and `features`; the
            others leave it empty.
        report: which node each word came from, and what was left unsaid.
    """

    sentence: str
    score: float
    reached_limit: bool = False
    derivation: dict[str, Any] = field(default_factory=dict, repr=False, hash=False)
    report: Report = field(default=Report(), repr=False, compare=False)


class Request(NamedTuple):
    nbest: int
    beam: int | None
    batch_size: int | None
    faithful: bool


class Model(ABC):
    """A generator. Get one from `fairseq_amr.load`; the class is not meant to be subclassed."""

    def generate(
        self,
        graphs: Iterable[str | penman.Graph],
        *,
        beam: int | None = None,
        batch_size: int | None = None,
        progress: bool = False,
        faithful: bool = True,
    ) -> list[str]:
        """One sentence for each graph, in order. Warns of any that reached the length limit.

        Args:
            graphs: PENMAN strings, each of one graph with or without metadata, or penman graphs.
            beam: the width of the search; by default the one stored with the model.
            batch_size: the most graphs to search at once; by default chosen by their size.
            progress: show a progress bar on standard error.
            faithful: search for a sentence that has all of the graph's names, numbers and
                negations, and no others. If False, the model's own plain search.

        Raises:
            InputError: a graph is broken. The message gives its index, the line and the cause.
        """
        results = self.generate_scored(
            graphs, beam=beam, batch_size=batch_size, progress=progress, faithful=faithful
        )
        for index, (best,) in enumerate(results):
            if best.reached_limit:
                warnings.warn(
                    f"graphs[{index}]: the sentence reached the length limit", stacklevel=2
                )
        return [best.sentence for (best,) in results]

    def generate_scored(
        self,
        graphs: Iterable[str | penman.Graph],
        *,
        nbest: int = 1,
        beam: int | None = None,
        batch_size: int | None = None,
        progress: bool = False,
        faithful: bool = True,
    ) -> list[list[Hypothesis]]:
        """For each graph, up to `nbest` hypotheses, best first. Otherwise as `generate`.

        A beam narrower than `nbest` is widened to it.
        """
        if isinstance(graphs, str | penman.Graph):
            raise TypeError("graphs must be a list of graphs; put a single one in brackets")
        for name, value in (("nbest", nbest), ("beam", beam)):
            if value is not None and not 1 <= value <= MAX_BEAM:
                raise ValueError(f"{name} must be from 1 to {MAX_BEAM}, not {value}")
        if batch_size is not None and batch_size < 1:
            raise ValueError(f"batch_size must be at least 1, not {batch_size}")
        parsed = [_read(graph, f"graphs[{index}]") for index, graph in enumerate(graphs)]
        return self._generate(parsed, Request(nbest, beam, batch_size, faithful), progress)

    def _generate(
        self, graphs: Sequence[Graph], request: Request, progress: bool = False
    ) -> list[list[Hypothesis]]:
        from tqdm import tqdm

        if not graphs:
            return []
        found = self._search(graphs, request)
        results = dict(tqdm(found, total=len(graphs), unit="graph", disable=not progress))
        return [
            [replace(h, report=report_on(graph, h.sentence)) for h in results[index]]
            for index, graph in enumerate(graphs)
        ]

    @abstractmethod
    def _search(
        self, graphs: Sequence[Graph], request: Request
    ) -> Iterator[tuple[int, list[Hypothesis]]]:
        """Each graph's index with its hypotheses, in any order."""


def _read(graph: str | penman.Graph, name: str) -> Graph:
    if isinstance(graph, penman.Graph):
        try:
            graph = penman.format(penman.Tree(penman.configure(graph).node), indent=None)
        except (penman.PenmanError, RecursionError) as error:
            raise InputError(f"penman cannot write this graph: {error}", name) from None
    if not isinstance(graph, str):
        raise TypeError(f"{name} must be a str or a penman.Graph, not {type(graph).__name__}")
    entry = single_entry(graph, name).parse()
    for warning in entry.warnings:
        warnings.warn(warning, stacklevel=3)
    return entry.graph
