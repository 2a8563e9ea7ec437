"""Turns corpora into the line-parallel files that `fairseq-preprocess` reads.

Entries stream through a pool of processes a chunk at a time, so memory does not grow with the
corpus. The output folder changes only once every entry has been read.
"""

import signal
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import ExitStack
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from fairseq_amr.corpus.entry import RawEntry
from fairseq_amr.corpus.files import write_text
from fairseq_amr.corpus.reader import raw_entries
from fairseq_amr.corpus.settings import SETTINGS_FILE, Settings
from fairseq_amr.errors import InputError, locate

GRAPH, TEXT = "graph", "text"  # fairseq's source and target "languages"
_CHUNK = 500


class _Prepared(NamedTuple):
    graph: str
    sentences: list[str]
    warnings: Sequence[str]


def prepare(
    splits: Mapping[str, Sequence[str | Path]],
    out: Path,
    settings: Settings,
    *,
    workers: int = 1,
    skip_broken: bool = False,
    report: Callable[[str], None],
) -> dict[str, int]:
    """Write `<split>.graph` and `<split>.text`, and return the number of lines of each split.

    In the split "train" a graph gives a pair for each of its sentences; elsewhere one line a graph
    keeps outputs aligned with the corpus. For the same reason `skip_broken` affects only "train".
    """
    others = sorted(path for path in out.glob(f"*.{GRAPH}") if path.stem not in splits)
    if others and (out / SETTINGS_FILE).exists() and Settings.read(out) != settings:
        cause = "was prepared with other settings; prepare it again too, or use another folder"
        raise InputError(cause, str(others[0]))
    counts = dict.fromkeys(splits, 0)
    with ExitStack() as outputs:
        outputs.enter_context(write_text(out / SETTINGS_FILE)).write(settings.to_json())
        for split, paths in splits.items():
            graphs = outputs.enter_context(write_text(out / f"{split}.{GRAPH}"))
            texts = outputs.enter_context(write_text(out / f"{split}.{TEXT}"))
            for result in _in_order(
                raw_entries(paths), partial(_prepare, settings, split), workers
            ):
                if isinstance(result, InputError):
                    if not (skip_broken and split == "train"):
                        raise result
                    report(f"{result}; left out")
                    continue
                for warning in result.warnings:
                    report(warning)
                for sentence in result.sentences:
                    graphs.write(result.graph + "\n")
                    texts.write(sentence + "\n")
                    counts[split] += 1
            if not counts[split]:
                raise InputError(f"no usable graphs in {', '.join(map(str, paths))}")
    return counts


def _prepare(settings: Settings, split: str, chunk: list[RawEntry]) -> list[_Prepared | InputError]:
    results: list[_Prepared | InputError] = []
    for raw in chunk:
        try:
            entry = raw.parse()
            if not entry.sentences and split != "test":
                cause = f"the graph has no ::snt sentence, which --{split} needs"
                raise InputError(cause, entry.source, entry.line)
        except InputError as error:
            results.append(error)
            continue
        warnings = list(entry.warnings)
        sentences = entry.sentences if split == "train" else entry.sentences[:1]
        if "" in sentences:
            warnings.append(locate("the sentence is empty", entry.source, entry.line))
        lines = [" ".join(settings.sentence_tokens(each, entry.graph)) for each in sentences]
        graph = " ".join(settings.graph_tokens(entry.graph))
        results.append(_Prepared(graph, lines or [""], warnings))
    return results


def _in_order(
    entries: Iterator[RawEntry],
    work: Callable[[list[RawEntry]], list[_Prepared | InputError]],
    workers: int,
) -> Iterator[_Prepared | InputError]:
    """Like `Pool.imap`, but never reading far ahead of the results."""
    chunks = iter(lambda: list(islice(entries, _CHUNK)), [])
    first = list(islice(chunks, 2))
    if workers == 1 or len(first) < 2:
        yield from chain.from_iterable(map(work, chain(first, chunks)))
        return
    ignore_interrupts = partial(signal.signal, signal.SIGINT, signal.SIG_IGN)  # the parent answers
    with ProcessPoolExecutor(workers, initializer=ignore_interrupts) as pool:
        running: deque[Future[list[_Prepared | InputError]]] = deque()
        for chunk in chain(first, chunks):
            running.append(pool.submit(work, chunk))
            if len(running) > 2 * workers:
                yield from running.popleft().result()
        for future in running:
            yield from future.result()
