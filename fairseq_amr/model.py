"""The interface behind which every generator stands."""

from __future__ import annotations

from collections.abc import Callable, Collection, Generator, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypedDict, overload

import penman

from fairseq_amr.corpus.entry import RawEntry
from fairseq_amr.corpus.python_entries import Graphs, entries_of, entry_of
from fairseq_amr.errors import UnfaithfulError
from fairseq_amr.faithful.system import Request, System
from fairseq_amr.faithful.verified import Verifier
from fairseq_amr.generating.hypothesis import Hypothesis, Outcome
from fairseq_amr.generating.job import Job, check_range
from fairseq_amr.generating.review import Result, Review, warn_caller
from fairseq_amr.streaming.origin import Origin
from fairseq_amr.streaming.supply import LiveSupply, Supply
from fairseq_amr.streaming.windows import Pace, Run

if TYPE_CHECKING:
    from typing_extensions import Unpack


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
        review = Review(keep_going=keep_going, strict=strict, warns=True)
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
        review = Review(keep_going=keep_going, strict=strict, warns=False)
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
        review = Review(keep_going=keep_going, strict=strict, warns=True, at_once=not keep_going)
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
        review = Review(keep_going=keep_going, strict=strict, warns=False, at_once=not keep_going)
        return self._each(graphs, job, review, list, workers, progress, window)

    def _all(
        self,
        graphs: Graphs,
        job: Job,
        review: Review,
        shape: Callable[[Sequence[Hypothesis]], Result],
        workers: int | None,
        progress: bool,
    ) -> list[Result]:
        check_range("workers", workers, 1)
        entries = list(entries_of(graphs))
        for entry in () if review.keep_going else entries:
            entry.parse()  # so that no search is wasted
        pace = Pace.of(job.request.batch_size, workers).unhurried()
        outcomes = self._outcomes(Supply(entries, len(entries)), job, pace, warn_caller, progress)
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
        review: Review,
        shape: Callable[[Sequence[Hypothesis]], Result],
        workers: int | None,
        progress: bool,
        window: int | None,
    ) -> Generator[Result, None, None]:
        check_range("workers", workers, 1)
        check_range("window", window, 1)
        entries, pace = entries_of(graphs), Pace.of(job.request.batch_size, workers)
        total = len(graphs) if isinstance(graphs, Collection) else None
        if window:  # workers would have to read further ahead
            pace = Pace(smallest=window, largest=window, workers=workers or 1)
        is_live = total is None and not window
        supply = LiveSupply(entries, pace.largest) if is_live else Supply(entries, total)
        return review(self._outcomes(supply, job, pace, warn_caller, progress), shape)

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


def validate(graph: str | penman.Graph) -> list[str]:
    """Check a graph without loading a model, and list the warnings about how it is written.

    >>> validate("(s / sleep-01 :ARG0 (c / cat))")
    []

    Raises:
        InputError: the graph is broken or over a limit. It has the `line` and the `cause`.
    """
    return list(entry_of(graph, "graph").parse().warnings)


def _sentence(hypotheses: Sequence[Hypothesis]) -> str:
    return hypotheses[0].sentence if hypotheses else ""


def _sentences(hypotheses: Sequence[Hypothesis]) -> list[str]:
    return [each.sentence for each in hypotheses]


@contextmanager
def _counter(total: int | None, *, shown: bool) -> Iterator[Callable[[], object]]:
    """Give a function that moves a progress bar on by one graph."""
    if not shown:
        yield lambda: None
        return
    from tqdm import tqdm

    with tqdm(total=total, unit="graph", smoothing=0) as bar:  # graphs finish in bursts
        yield bar.update
