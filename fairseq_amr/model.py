"""The interface behind which every generator stands."""

from __future__ import annotations

import inspect
import traceback
import warnings
from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict, TypeVar, overload

import penman

from fairseq_amr.corpus.entry import Entry, RawEntry
from fairseq_amr.corpus.penman_entries import single_entry
from fairseq_amr.errors import InputError, UnfaithfulError
from fairseq_amr.faithful.in_parts import lacks_stop
from fairseq_amr.faithful.pausing import give_way
from fairseq_amr.faithful.search import SentenceSearch
from fairseq_amr.faithful.system import Proposal, Request, System
from fairseq_amr.faithful.verified import Verifier
from fairseq_amr.graph.canonical import canonical
from fairseq_amr.graph.draft import Traced
from fairseq_amr.graph.hints import TENSE, with_tense
from fairseq_amr.graph.inventory import HINTS
from fairseq_amr.grounding.report import Report, joined
from fairseq_amr.limits import MAX_BEAM, MAX_PARAPHRASES, MAX_SEED
from fairseq_amr.streaming.notices import Kind, Notices
from fairseq_amr.streaming.origin import Origin
from fairseq_amr.streaming.supply import LiveSupply, Supply
from fairseq_amr.streaming.windows import Pace, Run

if TYPE_CHECKING:
    from typing_extensions import Unpack

Graphs = Iterable[str | penman.Graph]
Result = TypeVar("Result")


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


class Outcome(NamedTuple):
    """What became of one entry."""

    hypotheses: Sequence[Hypothesis] = ()  # best first
    remarks: Sequence[str] = ()  # the reader's warnings, each with its place
    error: InputError | None = None

    def doubts(self) -> list[str]:
        return self.hypotheses[0]._doubts() if self.hypotheses else []

    def complaint(self) -> str | None:
        """Say why the best sentence fails the check, if it does."""
        if not self.hypotheses:
            return None if self.error else "none of the wordings that were found is faithful"
        report = self.hypotheses[0].report
        return None if report.faithful else report._complaint()


@dataclass(frozen=True)
class Job:
    """What is asked for each graph. It is called with a window of them, here or in a worker."""

    request: Request
    tense: str | None = None

    @classmethod
    def checked(cls, request: Request, tense: str | None, paraphrases: int | None) -> Job:
        """Raises ValueError if an argument is out of range, or contradicts another."""
        _check_range("nbest", request.nbest, 1, MAX_BEAM)
        _check_range("beam", request.beam, 1, MAX_BEAM)
        _check_range("batch_size", request.batch_size, 1)
        _check_range("paraphrases", paraphrases, 1, MAX_PARAPHRASES)
        _check_range("seed", request.seed, 0, MAX_SEED)
        if tense not in (None, *HINTS[TENSE]):
            raise ValueError(f"tense must be one of {', '.join(HINTS[TENSE])}, not {tense!r}")
        if paraphrases and not request.faithful:
            raise ValueError("paraphrases need the faithful search, and not the plain one")
        if paraphrases and request.nbest > 1:
            raise ValueError("ask for paraphrases or for nbest, but not for both")
        return cls(request._replace(paraphrases=paraphrases or 0), tense)

    def __call__(self, model: Model, window: list[RawEntry]) -> Iterator[tuple[int, Outcome]]:
        plans, readable = [], []
        for index, raw in enumerate(window):
            give_way()
            try:
                entry = raw.parse()
                plans.append(model._plan(entry, self.request, self.tense))
            except InputError as error:
                yield index, Outcome(error=error)
            else:
                readable.append((index, entry.warnings))
        for place, hypotheses in model._search(plans, self.request):
            index, remarks = readable[place]
            yield index, Outcome(hypotheses, remarks)


class _Options(TypedDict, total=False):
    """The keywords that do not change the type of a result."""

    beam: int | None
    batch_size: int | None
    progress: bool
    faithful: bool
    tense: str | None
    seed: int
    keep_going: bool
    strict: bool
    workers: int | None


class Model:
    """A generator. Get one from `fairseq_amr.load`."""

    def __init__(
        self, system: System, origin: Origin | None = None, verify: Verifier | None = None
    ) -> None:
        self._system, self._origin, self._verify = system, origin, verify

    @overload
    def generate(
        self, graphs: Graphs, *, paraphrases: None = None, **options: Unpack[_Options]
    ) -> list[str]: ...

    @overload
    def generate(
        self, graphs: Graphs, *, paraphrases: int, **options: Unpack[_Options]
    ) -> list[list[str]]: ...

    def generate(
        self,
        graphs: Graphs,
        *,
        beam: int | None = None,
        batch_size: int | None = None,
        progress: bool = False,
        faithful: bool = True,
        tense: str | None = None,
        paraphrases: int | None = None,
        seed: int = 0,
        keep_going: bool = False,
        strict: bool = False,
        workers: int | None = None,
    ) -> list[str] | list[list[str]]:
        """Give one sentence for each graph, in order. Warns of any that may be wrong.

        Args:
            graphs: PENMAN strings, each of one graph with or without metadata, or penman graphs.
            beam: the width of the search; by default the one stored with the model.
            batch_size: the most graphs to search at once; by default chosen by their size.
            progress: show a progress bar on standard error.
            faithful: search for a sentence that says all of the graph's content, and nothing
                else. If False, the model's own plain search.
            tense: "past", "present" or "future", for each main clause that has no `:tense`.
            paraphrases: give each graph a list of up to so many different faithful sentences.
            seed: chooses among the paraphrases. The same seed gives the same ones.
            keep_going: give a graph that cannot be used a warning and an empty result.
            strict: a sentence that is not faithful is an error, and not just a warning.
            workers: the number of processes that search; 1 is this process alone. By default a
                long input gets one for each core, or for each GPU.

        Raises:
            InputError: a graph is broken, or too large for the model and cannot be parted. The
                message gives its index, the line and the cause.
            UnfaithfulError: under `strict`, once all graphs are done. It holds all the results.
        """
        job = Job.checked(Request(1, beam, batch_size, faithful, seed=seed), tense, paraphrases)
        review = _Review(keep_going=keep_going, strict=strict, warns=True)
        shape = _sentences if paraphrases else _sentence
        return self._all(graphs, job, review, shape, workers, progress)  # type: ignore[return-value]

    def generate_scored(
        self,
        graphs: Graphs,
        *,
        nbest: int = 1,
        beam: int | None = None,
        batch_size: int | None = None,
        progress: bool = False,
        faithful: bool = True,
        tense: str | None = None,
        paraphrases: int | None = None,
        seed: int = 0,
        keep_going: bool = False,
        strict: bool = False,
        workers: int | None = None,
    ) -> list[list[Hypothesis]]:
        """Give each graph up to `nbest` hypotheses, best first. Otherwise it is like `generate`.

        A beam narrower than `nbest` is widened to it. What a hypothesis shows is not warned of.
        """
        job = Job.checked(Request(nbest, beam, batch_size, faithful, seed=seed), tense, paraphrases)
        review = _Review(keep_going=keep_going, strict=strict, warns=False)
        return self._all(graphs, job, review, list, workers, progress)

    @overload
    def stream(
        self,
        graphs: Graphs,
        *,
        paraphrases: None = None,
        window: int | None = None,
        **options: Unpack[_Options],
    ) -> Generator[str, None, None]: ...

    @overload
    def stream(
        self,
        graphs: Graphs,
        *,
        paraphrases: int,
        window: int | None = None,
        **options: Unpack[_Options],
    ) -> Generator[list[str], None, None]: ...

    def stream(
        self,
        graphs: Graphs,
        *,
        beam: int | None = None,
        batch_size: int | None = None,
        progress: bool = False,
        faithful: bool = True,
        tense: str | None = None,
        paraphrases: int | None = None,
        seed: int = 0,
        keep_going: bool = False,
        strict: bool = False,
        workers: int | None = None,
        window: int | None = None,
    ) -> Generator[Any, None, None]:
        """Yield what `generate` returns, in order and as it is done, in constant memory.

        An iterable that is no collection is read ahead on another thread, so each graph is
        answered even if the next is long in coming. With `window`, it is read on the caller's
        thread, exactly so many graphs at a time.

        An error is raised in its graph's place. With `keep_going`, the one that `strict` raises
        waits until the end.
        """
        job = Job.checked(Request(1, beam, batch_size, faithful, seed=seed), tense, paraphrases)
        review = _Review(keep_going=keep_going, strict=strict, warns=True, at_once=not keep_going)
        shape = _sentences if paraphrases else _sentence
        return self._each(graphs, job, review, shape, workers, progress, window)

    def stream_scored(
        self,
        graphs: Graphs,
        *,
        nbest: int = 1,
        beam: int | None = None,
        batch_size: int | None = None,
        progress: bool = False,
        faithful: bool = True,
        tense: str | None = None,
        paraphrases: int | None = None,
        seed: int = 0,
        keep_going: bool = False,
        strict: bool = False,
        workers: int | None = None,
        window: int | None = None,
    ) -> Generator[list[Hypothesis], None, None]:
        """Yield what `generate_scored` returns, in the way of `stream`."""
        job = Job.checked(Request(nbest, beam, batch_size, faithful, seed=seed), tense, paraphrases)
        review = _Review(keep_going=keep_going, strict=strict, warns=False, at_once=not keep_going)
        return self._each(graphs, job, review, list, workers, progress, window)

    def _all(
        self,
        graphs: Graphs,
        job: Job,
        review: _Review,
        shape: Callable[[Sequence[Hypothesis]], Result],
        workers: int | None,
        progress: bool,
    ) -> list[Result]:
        _check_range("workers", workers, 1)
        entries = list(_entries(graphs))
        for entry in () if review.keep_going else entries:
            entry.parse()  # so that no search is wasted
        pace = Pace.of(job.request.batch_size, workers).unhurried()
        outcomes = self._outcomes(Supply(entries, len(entries)), job, pace, _warn, progress)
        results: list[Result] = []
        try:
            for each in review(outcomes, shape):
                results.append(each)
        except UnfaithfulError as error:
            error.results = results
            raise
        return results

    def _each(
        self,
        graphs: Graphs,
        job: Job,
        review: _Review,
        shape: Callable[[Sequence[Hypothesis]], Result],
        workers: int | None,
        progress: bool,
        window: int | None,
    ) -> Generator[Result, None, None]:
        _check_range("workers", workers, 1)
        _check_range("window", window, 1)
        entries, pace = _entries(graphs), Pace.of(job.request.batch_size, workers)
        total = len(graphs) if isinstance(graphs, Collection) else None
        if window:  # workers would have to read further ahead
            pace = Pace(smallest=window, largest=window, workers=workers or 1)
        is_live = total is None and not window
        supply = LiveSupply(entries, pace.largest) if is_live else Supply(entries, total)
        return review(self._outcomes(supply, job, pace, _warn, progress), shape)

    def _outcomes(
        self,
        supply: Supply[RawEntry],
        job: Job,
        pace: Pace,
        warn: Callable[[str], None],
        progress: bool,
    ) -> Generator[tuple[RawEntry, Outcome], None, None]:
        """Yield each entry with its outcome, in order. Close it to end any workers."""
        with _counter(supply.total, shown=progress) as count_one:
            yield from Run(self, self._origin, job, supply, pace, warn, count_one).results()

    def _plan(self, entry: Entry, request: Request, tense: str | None = None) -> list[Traced]:
        """Make the parts that a graph is said in. Raises InputError if one cannot fit the model."""
        with entry.blamed():
            graph = canonical(entry.graph) if self._system.canonical else Traced.of(entry.graph)
            if tense:
                graph = graph.through(with_tense(graph.graph, tense))
            return SentenceSearch(self._system, request).plan(graph)

    def _generate(
        self, plans: Sequence[list[Traced]], request: Request, progress: bool = False
    ) -> list[list[Hypothesis]]:
        """Search all of the plans together, on this thread."""
        results = {}
        with _counter(len(plans), shown=progress) as count_one:
            for index, hypotheses in self._search(plans, request):
                results[index] = hypotheses
                count_one()
        return [results[index] for index in range(len(plans))]

    def _search(
        self, plans: Sequence[list[Traced]], request: Request
    ) -> Iterator[tuple[int, list[Hypothesis]]]:
        """Yield each plan's index with its hypotheses, as soon as it is done."""
        for index, wordings in SentenceSearch(self._system, request, self._verify)(plans):
            found = map(self._joined, wordings)
            yield index, [each for each in found if each.report.faithful or not request.paraphrases]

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


def validate(graph: str | penman.Graph) -> list[str]:
    """Check a graph without loading a model, and list the warnings about how it is written.

    >>> validate("(s / sleep-01 :ARG0 (c / cat))")
    []

    Raises:
        InputError: the graph is broken or over a limit. It has the `line` and the `cause`.
    """
    return list(_entry(graph, "graph").parse().warnings)


@dataclass(frozen=True, kw_only=True)
class _Review:
    """Turns outcomes into a caller's results, warnings and errors."""

    keep_going: bool
    strict: bool
    warns: bool  # of what the hypotheses show
    at_once: bool = False  # whether `strict` raises at the first failure, or at the end

    def __call__(
        self,
        outcomes: Generator[tuple[RawEntry, Outcome], None, None],
        shape: Callable[[Sequence[Hypothesis]], Result],
    ) -> Generator[Result, None, None]:
        notices, failed, first, total = Notices(_warn), [], "", 0
        with closing(outcomes):
            for total, (entry, outcome) in enumerate(outcomes, 1):
                if outcome.error:
                    if not self.keep_going:
                        raise outcome.error
                    notices.add(Kind.BROKEN, str(outcome.error))
                notices.add(Kind.REMARK, *outcome.remarks)
                if self.warns:
                    notices.add(Kind.DOUBT, *(f"{entry.source}: {d}" for d in outcome.doubts()))
                if complaint := outcome.complaint():
                    message = f"{entry.source}: {complaint}"
                    if self.strict:
                        failed.append(total - 1)
                        first = first or message
                        if self.at_once:
                            break
                    elif self.warns:
                        notices.add(Kind.UNFAITHFUL, message)
                yield shape(outcome.hypotheses)
        notices.sum_up(total)
        if failed:
            count = f"; in all, {len(failed):,} of {total:,} sentences are not faithful"
            raise UnfaithfulError(first + count * (len(failed) > 1), failed)


def _sentence(hypotheses: Sequence[Hypothesis]) -> str:
    return hypotheses[0].sentence if hypotheses else ""


def _sentences(hypotheses: Sequence[Hypothesis]) -> list[str]:
    return [each.sentence for each in hypotheses]


def _entries(graphs: Graphs) -> Iterator[RawEntry]:
    if isinstance(graphs, str | penman.Graph):
        raise TypeError("graphs must be a list of graphs; put a single one in brackets")
    return (_entry(graph, f"graphs[{index}]") for index, graph in enumerate(graphs))


def _entry(graph: str | penman.Graph, name: str) -> RawEntry:
    """A broken graph raises its error only once it is parsed."""
    if not isinstance(graph, str | penman.Graph):
        raise TypeError(f"{name} must be a str or a penman.Graph, not {type(graph).__name__}")
    try:
        if isinstance(graph, penman.Graph):
            graph = penman.format(penman.Tree(penman.configure(graph).node), indent=None)
        return single_entry(graph, name)
    except (penman.PenmanError, RecursionError) as error:
        fault = InputError(f"penman cannot write this graph: {error}", name)
    except InputError as error:
        fault = error
    return RawEntry(source=name, fault=fault)


def _check_range(name: str, value: int | None, least: int, most: int | None = None) -> None:
    if value is not None and (value < least or (most is not None and value > most)):
        bounds = f"at least {least}" if most is None else f"from {least} to {most}"
        raise ValueError(f"{name} must be {bounds}, not {value}")


def _warn(message: str) -> None:
    """Blame the line that called this package, however many generators lie between."""
    frames = traceback.walk_stack(inspect.currentframe())
    packages = (frame.f_globals.get("__name__", "").partition(".")[0] for frame, _ in frames)
    level = next((n for n, name in enumerate(packages, 1) if name != __package__), 1)
    warnings.warn(message, stacklevel=level)


@contextmanager
def _counter(total: int | None, *, shown: bool) -> Iterator[Callable[[], object]]:
    """Give a function that moves a progress bar on by one graph."""
    if not shown:
        yield lambda: None
        return
    from tqdm import tqdm

    with tqdm(total=total, unit="graph", smoothing=0) as bar:  # graphs finish in bursts
        yield bar.update
