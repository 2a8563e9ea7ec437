"""The output formats of `generate`. Each gives the text for one entry, without a final newline."""

import json
from collections.abc import Callable, Sequence
from typing import NamedTuple

from fairseq_amr.corpus.entry import Entry, RawEntry
from fairseq_amr.corpus.penman_entries import metadata_lines
from fairseq_amr.errors import InputError
from fairseq_amr.graph.writer import to_penman
from fairseq_amr.model import Hypothesis
from fairseq_amr.web.records import result_record

_GENERATED, _ERROR = "# ::generated", "# ::error"


class Broken(NamedTuple):
    raw: RawEntry
    error: InputError


def _text(entry: Entry | Broken, hypotheses: Sequence[Hypothesis]) -> str:
    return hypotheses[0].sentence if hypotheses else ""


def _jsonl(entry: Entry | Broken, hypotheses: Sequence[Hypothesis]) -> str:
    origin = entry.raw if isinstance(entry, Broken) else entry
    record = {
        "id": origin.id,
        "file": origin.source,
        "line": origin.line,
        **result_record(hypotheses),
    }
    if isinstance(entry, Broken):
        record["error"] = str(entry.error)
    return json.dumps(record, ensure_ascii=False)


def _penman(entry: Entry | Broken, hypotheses: Sequence[Hypothesis]) -> str:
    if isinstance(entry, Broken):
        result = [_GENERATED, f"{_ERROR} {entry.error.cause}"]
        lines = [*_metadata(entry.raw), *result, *(line for _, line in entry.raw.body)]
    else:
        result = [f"{_GENERATED} {hypotheses[0].sentence}"]
        lines = [*_metadata(entry), *result, entry.penman or to_penman(entry.graph)]
    return "\n".join(lines) + "\n"


def _metadata(entry: Entry | RawEntry) -> list[str]:
    """Without what an earlier run has added."""
    return [line for line in metadata_lines(entry) if not line.startswith((_GENERATED, _ERROR))]


FORMATS: dict[str, Callable[[Entry | Broken, Sequence[Hypothesis]], str]] = {
    "text": _text,
    "jsonl": _jsonl,
    "penman": _penman,
}
