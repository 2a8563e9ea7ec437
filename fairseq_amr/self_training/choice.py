"""Chooses the silver pairs to learn from."""

import json
import tempfile
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import IO

from fairseq_amr.corpus.chunks import in_order
from fairseq_amr.corpus.entry import RawEntry
from fairseq_amr.corpus.fields import USUAL_FIELDS, Fields
from fairseq_amr.corpus.files import write_text
from fairseq_amr.corpus.reader import raw_entries
from fairseq_amr.errors import InputError
from fairseq_amr.graph.canonical import canonical
from fairseq_amr.graph.graph import Graph
from fairseq_amr.grounding.agreement import agree
from fairseq_amr.grounding.report import report_on
from fairseq_amr.self_training.sentences import HeldOut
from fairseq_amr.systems.parser.parsing import Parsed

_LENGTH_CLASSES = (10, 20, 30)  # the most words of each but the last
_MOST_COPIES = 2

# Each sentence of an entry, with its PENMAN entry if the pair passes. A broken entry gives None.
_Judged = list[tuple[str, str]] | None


def _passes_check_of_words(graph: Graph, sentence: str) -> bool:
    plain, origins = canonical(graph)
    return report_on(plain, sentence, origins).faithful


FILTERS: dict[str, Callable[[Graph, str], bool]] = {
    "strict": agree,
    "verified": _passes_check_of_words,
    "all": lambda graph, sentence: True,
}


def choose_pairs(
    paths: Sequence[str | Path],
    held_out: HeldOut,
    out: Path,
    fields: Fields = USUAL_FIELDS,
    *,
    keep: str,
    workers: int = 1,
    report: Callable[[str], None],
) -> None:
    """Write the pairs that the filter `keep` passes.

    Long sentences fail more often. With "verified", some of those that pass are written twice, so
    that each length has its share of the text again.
    """
    counts: Counter[str] = Counter()
    seen: Counter[int] = Counter()
    kept: Counter[int] = Counter()
    with tempfile.TemporaryFile("w+", encoding="utf-8", dir=out.parent) as spool:
        for pairs in in_order(raw_entries(paths, fields), partial(_judged, keep), workers):
            counts["broken" if pairs is None else "without a sentence"] += not pairs
            for sentence, entry in pairs or ():
                if sentence in held_out:
                    counts["held out"] += 1
                    continue
                seen[length := bisect_left(_LENGTH_CLASSES, len(sentence.split()))] += 1
                counts["kept" if entry else "differing in content"] += 1
                if entry:
                    kept[length] += 1
                    spool.write(json.dumps([length, entry]) + "\n")
        summary = ", ".join(f"{count:,} {what}" for what, count in (+counts).most_common())
        if not kept:
            raise InputError(f"no silver pair is left: {summary}")
        rates = {each: kept[each] / seen[each] if keep == "verified" else 1 for each in kept}
        with write_text(out) as stream:
            stream.writelines(_made_up_for(rates, spool))
    report(f"silver pairs: {summary}")


def _judged(keep: str, chunk: list[RawEntry]) -> list[_Judged]:
    results: list[_Judged] = []
    for raw in chunk:
        try:
            entry = raw.parse()
            passed = {each for each in entry.sentences if FILTERS[keep](entry.graph, each)}
        except InputError:
            results.append(None)
        else:
            results.append(
                [
                    (each, Parsed(each, entry.graph).penman() if each in passed else "")
                    for each in entry.sentences
                ]
            )
    return results


def _made_up_for(rates: dict[int, float], spool: IO[str]) -> Iterator[str]:
    """Repeat entries, evenly spaced, to make up for the lower rate at which their length passes."""
    due = dict.fromkeys(rates, 0.5)
    spool.seek(0)
    for length, entry in map(json.loads, spool):
        due[length] += min(max(rates.values()) / rates[length], _MOST_COPIES)
        copies, due[length] = divmod(due[length], 1)
        yield entry * int(copies)
