"""The output formats of `generate`."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO

from fairseq_amr.cli._answer import Answer
from fairseq_amr.corpus.entry import RawEntry
from fairseq_amr.corpus.penman_entries import metadata_lines
from fairseq_amr.corpus.table_writer import GENERATED, table_writer, with_columns
from fairseq_amr.graph.writer import to_penman

FORMATS = ("text", "jsonl", "csv", "penman")

_GENERATED, _ERROR = "# ::generated", "# ::error"
_HEADINGS = (GENERATED, "faithful", "problems", "score", "error")


@contextmanager
def writer(
    out: IO[str], name: str, *, paraphrases: bool, one_file: bool, for_excel: bool
) -> Iterator[Callable[[RawEntry, Answer], None]]:
    """Give a function that writes an entry in the format of this name, and flushes it."""
    with table_writer(out, _HEADINGS, one_file=one_file, for_excel=for_excel) as write_row:

        def write(entry: RawEntry, answer: Answer) -> None:
            if name == "csv":
                for row in _rows(answer):
                    write_row(entry, row)
            else:
                out.writelines(f"{line}\n" for line in _LINES[name](entry, answer, paraphrases))
            out.flush()

        yield write


def line_of(entry: RawEntry, answer: Answer) -> int:
    """Give the line on which the graph starts, or for a broken one the entry."""
    return entry.line if answer.error or not entry.body else entry.body[0][0]


def _text(entry: RawEntry, answer: Answer, paraphrases: bool) -> list[str]:
    return [*answer.sentences, ""] if paraphrases else answer.sentences or [""]


def _jsonl(entry: RawEntry, answer: Answer, paraphrases: bool) -> list[str]:
    record = {"id": entry.id, "file": entry.source, "line": line_of(entry, answer), **answer.record}
    if paraphrases:
        record["paraphrases"] = answer.sentences
    if answer.error:
        record["error"] = answer.error
    return [json.dumps(with_columns(record, entry.columns), ensure_ascii=False)]


def _penman(entry: RawEntry, answer: Answer, paraphrases: bool) -> list[str]:
    # Without what an earlier run has added.
    lines = [line for line in metadata_lines(entry) if not line.startswith((_GENERATED, _ERROR))]
    lines += [f"{_GENERATED} {sentence}" for sentence in answer.sentences] or [_GENERATED]
    if answer.error:
        return [*lines, f"{_ERROR} {answer.cause}", *(line for _, line in entry.body), ""]
    parsed = entry.parse()
    return [*lines, parsed.penman or to_penman(parsed.graph), ""]


def _rows(answer: Answer) -> list[dict[str, object]]:
    """Give one for each sentence, and one for a graph that has none."""
    problems = "; ".join(filter(None, [answer.complaint, *answer.doubts]))
    verdict = {"faithful": not (answer.complaint or answer.error), "problems": problems}
    wordings = zip(answer.sentences, answer.scores, strict=True)
    rows = [{GENERATED: sentence, "score": score, **verdict} for sentence, score in wordings]
    return rows or [{"error": answer.error, **verdict}]


_LINES = {"text": _text, "jsonl": _jsonl, "penman": _penman}
