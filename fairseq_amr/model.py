"""The interface behind which every generator stands."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import penman

from fairseq_amr.corpus.entry import Entry
from fairseq_amr.corpus.penman_entries import single_entry
from fairseq_amr.errors import InputError
from fairseq_amr.faithful.in_parts import lacks_stop
from fairseq_amr.faithful.search import SentenceSearch
from fairseq_amr.faithful.system import Proposal, Request, System
from fairseq_amr.graph.canonical import canonical
from fairseq_amr.graph.draft import Traced
from fairseq_amr.grounding.report import Report, joined
from fairseq_amr.limits import MAX_BEAM

_MOST_NOTICES = 10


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
        report: which node each word came from, what was left unsaid, and what was added.
        unknown_roles: the graph's roles that the model never learned, and so could not read.
    """

    sentence: str
    score: float
    reached_limit: bool = False
    derivation: dict[str, Any] = field(default_factory=dict, repr=False, hash=False)
    report: Report = field(default=Report(), repr=False, compare=False)
    unknown_roles: tuple[str, ...] = field(default=(), repr=False)

    def _doubts(self) -> list[str]:
        """List what a reader should be warned of, apart from the report."""
        doubts = [
            "the sentence reached the length limit and may be unfinished"
        ] * self.reached_limit
        if self.unknown_roles:
            roles = ", ".join(self.unknown_roles)
            doubts.append(f"the model does not know {roles}, so the sentence may not say it")
        return doubts


class Model:
    """A generator. Get one from `fairseq_amr.load`."""

    def __init__(self, system: System) -> None:
        self._system = system

    def generate(
        self,
        graphs: Iterable[str | penman.Graph],
        *,
        beam: int | None = None,
        batch_size: int | None = None,
        progress: bool = False,
        faithful: bool = True,
    ) -> list[str]:
        """One sentence for each graph, in order. Warns of any that may be wrong.

        Args:
            graphs: PENMAN strings, each of one graph with or without metadata, or penman graphs.
            beam: the width of the search; by default the one stored with the model.
            batch_size: the most graphs to search at once; by default chosen by their size.
            progress: show a progress bar on standard error.
            faithful: search for a sentence that says all of the graph's content, and nothing
                else. If False, the model's own plain search.

        Raises:
            InputError: a graph is broken, or too large for the model and cannot be parted. The
                message gives its index, the line and the cause.
        """
        results = self.generate_scored(
            graphs, beam=beam, batch_size=batch_size, progress=progress, faithful=faithful
        )
        notices = Notices()
        for index, (best,) in enumerate(results):
            notices.add(f"graphs[{index}]", best)
        for message in notices.messages():
            warnings.warn(message, stacklevel=2)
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
        request = Request(nbest, beam, batch_size, faithful)
        entries = [_read(graph, f"graphs[{index}]") for index, graph in enumerate(graphs)]
        return self._generate([self._plan(entry, request) for entry in entries], request, progress)

    def _plan(self, entry: Entry, request: Request) -> list[Traced]:
        """Make the parts that a graph is said in. Raises InputError if one cannot fit the model."""
        with entry.blamed():
            graph = canonical(entry.graph) if self._system.canonical else Traced.of(entry.graph)
            return SentenceSearch(self._system, request).plan(graph)

    def _generate(
        self, plans: Sequence[list[Traced]], request: Request, progress: bool = False
    ) -> list[list[Hypothesis]]:
        said: Iterable[Any] = SentenceSearch(self._system, request)(plans)
        if progress:
            from tqdm import tqdm

            said = tqdm(said, total=len(plans), unit="graph")
        results = {index: list(map(self._joined, wordings)) for index, wordings in said}
        return [results[index] for index in range(len(plans))]

    def _joined(self, parts: list[Proposal]) -> Hypothesis:
        system = self._system
        sentences = [each.sentence + system.full_stop * lacks_stop(each.sentence) for each in parts]
        sentences[-1] = parts[-1].sentence
        score, derivation = system.combined(parts)
        roles = (system.unknown_roles(each.part.graph) for each in parts if each.part)
        reports = [each.report for each in parts]
        return Hypothesis(
            " ".join(filter(None, sentences)),
            score,
            any(each.reached_limit for each in parts),
            derivation,
            joined(zip(sentences, reports, strict=True)) if parts[1:] else reports[0],
            tuple(dict.fromkeys(role for each in roles for role in each)),
        )


class Notices:
    """The warnings about a run's sentences. Past a few of a kind, they are summed up."""

    def __init__(self) -> None:
        self._unfaithful: list[str] = []
        self._doubts: list[str] = []
        self._sentences = 0

    def add(self, place: str, best: Hypothesis, *, check: bool = True) -> None:
        self._sentences += 1
        self._doubts += (f"{place}: {doubt}" for doubt in best._doubts())
        if check and not best.report.faithful:
            self._unfaithful.append(f"{place}: {best.report._complaint()}")

    def messages(self) -> list[str]:
        messages = self._doubts[:_MOST_NOTICES] + self._unfaithful[:_MOST_NOTICES]
        if (others := len(self._doubts) - _MOST_NOTICES) > 0:
            messages.append(f"{others:,} more warnings of the length limit or of unknown roles")
        if len(self._unfaithful) > _MOST_NOTICES:
            count = f"{len(self._unfaithful):,} of {self._sentences:,} sentences"
            messages.append(f"in all, {count} may not say what their graphs do; see their reports")
        return messages


def _read(graph: str | penman.Graph, name: str) -> Entry:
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
    return entry
