"""The output formats of `generate`. Each gives the text for one entry, without a final newline."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import NamedTuple

from fairseq_amr.corpus.entry import Entry, RawEntry
from fairseq_amr.corpus.penman_entries import metadata_fields
from fairseq_amr.errors import InputError
from fairseq_amr.graph.writer import to_penman
from fairseq_amr.system import Hypothesis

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
        "sentence": _text(entry, hypotheses),
        "score": hypotheses[0].score if hypotheses else None,
        "nbest": [asdict(hypothesis) for hypothesis in hypotheses],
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
    """The entry's comments, and the id and sentences that JSON or UMR keeps elsewhere."""
    lines = [line for line in entry.comments if not line.startswith((_GENERATED, _ERROR))]
    keys = {key for line in lines for key, _ in metadata_fields(line)}
    added = [("id", entry.id)] if entry.id and "id" not in keys else []
    if not keys & {"snt", "tok"}:
        added += [("snt", sentence) for sentence in entry.sentences]
    return lines + [f"# ::{key} {' '.join(value.split())}" for key, value in added]


FORMATS: dict[str, Callable[[Entry | Broken, Sequence[Hypothesis]], str]] = {
    "text": _text,
    "jsonl": _jsonl,
    "penman": _penman,
}
