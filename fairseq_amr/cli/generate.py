"""Write one sentence for each graph, in input order."""

import argparse
import gc
import os
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import IO

from fairseq_amr import __version__
from fairseq_amr.api import load
from fairseq_amr.cli._answer import Answer
from fairseq_amr.cli._common import (
    BAD_INPUT,
    DEVICE_HELP,
    FILES_HELP,
    VERIFY_HELP,
    UsageError,
    add_field_arguments,
    check_output,
    check_standard_input,
    fields_of,
    open_output,
    report,
    whole_number,
)
from fairseq_amr.cli._journal import Journal, resumable
from fairseq_amr.cli._output import FORMATS, line_of, writer
from fairseq_amr.corpus.entry import RawEntry
from fairseq_amr.corpus.files import STANDARD_INPUT
from fairseq_amr.corpus.reader import files_of, raw_entries
from fairseq_amr.errors import InputError
from fairseq_amr.faithful.system import Request
from fairseq_amr.generating.job import Job
from fairseq_amr.graph.hints import TENSE
from fairseq_amr.graph.inventory import HINTS
from fairseq_amr.limits import MAX_BEAM, MAX_PARAPHRASES, MAX_SEED
from fairseq_amr.model import Model
from fairseq_amr.streaming.notices import Kind, Notices
from fairseq_amr.streaming.supply import LiveSupply, Supply
from fairseq_amr.streaming.windows import Pace


def add_arguments(parser: argparse.ArgumentParser) -> None:
    width, wordings = whole_number(1, MAX_BEAM), whole_number(1, MAX_PARAPHRASES)
    add = parser.add_argument
    add("files", nargs="*", default=[STANDARD_INPUT], metavar="FILE", help=FILES_HELP)
    add_field_arguments(parser)
    add("--model", metavar="M", help="a model folder, a checkpoint, best, or default (the default)")
    add("--tense", choices=HINTS[TENSE], help="for each main clause that has no :tense")
    add("--paraphrases", type=wordings, metavar="N", help="up to N different faithful wordings")
    add("--seed", type=whole_number(0, MAX_SEED), metavar="S", help="of --paraphrases (default: 0)")
    add("--beam", type=width, metavar="N", help="default: the one stored with the model")
    add("--nbest", type=width, default=1, metavar="N", help="hypotheses a graph, in jsonl")
    add("--format", choices=FORMATS, default="text")
    add("-o", "--out", default="-", metavar="FILE", help="appears when whole; runs can resume")
    add("--keep-going", action="store_true", help="give a broken graph an empty line, then exit 1")
    add("--plain", action="store_true", help="the model's own search, in place of the faithful one")
    add("--verify", action=argparse.BooleanOptionalAction, help=VERIFY_HELP)
    add("--strict", action="store_true", help="exit 1 if a sentence is not faithful")
    add("--device", help=DEVICE_HELP)
    add("--batch-size", type=whole_number(1), metavar="N", help="the most graphs to search at once")
    about = "processes that search (default: for a long input, one for each core or GPU)"
    add("--workers", type=whole_number(1), metavar="N", help=about)


def run(args: argparse.Namespace) -> int:
    job = _job(args)
    check_output(args)
    total = _check_input(args)  # before the slow start of a model
    model = load(args.model, device=args.device, verify=args.verify)
    gc.freeze()  # or each full collection, and the exit, would walk all of torch
    with ExitStack() as stack:
        out, journal = stack.enter_context(_output(args, model, job))
        write = stack.enter_context(
            writer(
                out,
                args.format,
                paraphrases=bool(args.paraphrases),
                one_file=len(args.files) == 1 and not Path(args.files[0]).is_dir(),
                for_excel=args.out != "-",
            )
        )
        progress = sys.stderr.isatty() and not out.isatty()
        say = _above_the_bar if progress else report
        messages = _Messages(say, keep_going=args.keep_going, strict=args.strict)

        def deliver(entry: RawEntry, answer: Answer) -> None:
            messages.add(entry, answer)
            if entry.holds_a_place or not answer.error:
                write(entry, answer)

        entries = raw_entries(args.files, fields_of(args))
        if journal:
            entries = _after_replay(entries, journal, deliver)
            if journal.count:
                report(f"{args.out}: going on after the {journal.count:,} graphs that were kept")
        pace = Pace.of(args.batch_size, args.workers)
        if total is None:
            supply: Supply[RawEntry] = LiveSupply(entries, pace.largest)
        else:
            supply = Supply(entries, total - messages.count)
        outcomes = model._outcomes(supply, job, pace, messages.warn, progress)
        for entry, outcome in stack.enter_context(closing(outcomes)):
            answer = Answer.of(outcome, detailed=args.format == "jsonl")
            deliver(entry, answer)
            if journal:
                journal.keep(entry, answer)
    return messages.sum_up()


def _job(args: argparse.Namespace) -> Job:
    check_standard_input(args.files)
    if args.paraphrases and (args.plain or args.nbest > 1):
        raise UsageError("--paraphrases has its own search, and excludes --plain and --nbest")
    if args.seed is not None and not args.paraphrases:
        raise UsageError("--seed needs --paraphrases; nothing else is random")
    if args.nbest > 1 and args.format != "jsonl":
        raise UsageError("--nbest needs --format jsonl; the others hold one sentence a graph")
    request = Request(args.nbest, args.beam, args.batch_size, not args.plain, seed=args.seed or 0)
    return Job.checked(request, args.tense, args.paraphrases)


def _check_input(args: argparse.Namespace) -> int | None:
    """Check all that can be read twice. Count the entries, unless some come from a pipe."""
    files, count = [name for name in args.files if not _is_pipe(name)], 0
    start = os.lseek(sys.stdin.fileno(), 0, os.SEEK_CUR) if STANDARD_INPUT in files else None
    for entry in raw_entries(files, fields_of(args)):
        count += 1
        if not args.keep_going:
            entry.parse()
    if start is not None:
        os.lseek(sys.stdin.fileno(), start, os.SEEK_SET)
    return count if files == args.files else None


def _is_pipe(name: str) -> bool:
    """Tell whether an input can be read only once."""
    if name == STANDARD_INPUT:
        return not stat.S_ISREG(os.fstat(sys.stdin.fileno()).st_mode)
    return any(_is_special(Path(file)) for file in files_of(name))


def _is_special(path: Path) -> bool:
    return path.exists() and not path.is_file()


@contextmanager
def _output(
    args: argparse.Namespace, model: Model, job: Job
) -> Iterator[tuple[IO[str], Journal | None]]:
    if args.out == "-" or _is_special(Path(args.out)):
        with open_output(args.out) as out:
            yield out, None
        return
    assert model._origin is not None
    # A batch changes no sentence.
    search = job.request._replace(batch_size=None), job.tense, bool(model._verify)
    settings = __version__, model._origin.checksum, search, args.format, args.files, fields_of(args)
    with resumable(Path(args.out), settings) as (out, journal):
        try:
            yield out, journal
        except BaseException:
            with suppress(OSError):  # the terminal may have closed
                if journal.count and sys.stderr.isatty():
                    report(f"{journal.count:,} graphs are kept; the same command resumes")
            raise


def _after_replay(
    entries: Iterator[RawEntry], journal: Journal, deliver: Callable[[RawEntry, Answer], None]
) -> Iterator[RawEntry]:
    """Deliver the answers that an earlier run has kept, and give the entries that are left."""
    for entry in entries:
        if (answer := journal.recall(entry)) is None:
            return chain([entry], entries)
        deliver(entry, answer)
    return entries


def _above_the_bar(message: str) -> None:
    from tqdm import tqdm

    tqdm.write(message, sys.stderr)


class _Messages:
    """Tells the errors and warnings of a run, and knows its exit status."""

    def __init__(self, say: Callable[[str], None], *, keep_going: bool, strict: bool) -> None:
        self._say, self._keep_going, self._strict = say, keep_going, strict
        self._notices = Notices(self.warn)
        self._status = self.count = 0

    def warn(self, message: str) -> None:
        self._say(f"warning: {message}")

    def add(self, entry: RawEntry, answer: Answer) -> None:
        """Raises InputError for a broken graph, unless the run is to keep going."""
        self.count += 1
        if answer.error:
            if not self._keep_going:
                raise InputError(answer.error)
            self._fail(answer.error)
        for remark in answer.remarks:
            self.warn(remark)
        place = f"{entry.source}:{line_of(entry, answer)}"
        self._notices.add(Kind.DOUBT, *(f"{place}: {doubt}" for doubt in answer.doubts))
        if answer.complaint and self._strict:
            self._fail(f"{place}: {answer.complaint}")
        elif answer.complaint:
            self._notices.add(Kind.UNFAITHFUL, f"{place}: {answer.complaint}")

    def sum_up(self) -> int:
        self._notices.sum_up(self.count)
        return self._status

    def _fail(self, message: str) -> None:
        self._say(f"error: {message}")
        self._status = BAD_INPUT
