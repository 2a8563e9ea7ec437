"""A system's sentences, from plain lines, from any format of `generate`, or from fairseq's log."""

import csv
import json
import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from fairseq_amr.corpus.cells import unguarded
from fairseq_amr.corpus.files import blamed, read_lines, source_name
from fairseq_amr.corpus.json_entries import is_json
from fairseq_amr.corpus.table_rows import Layout
from fairseq_amr.corpus.table_writer import GENERATED
from fairseq_amr.errors import InputError
from fairseq_amr.evaluation.references import PENMAN, References, without_spare_lines

# Each mark is more than a sentence could start with by chance.
_RECORD = re.compile(r'\{"id": .*, "file": "|.*"nbest":\s*\[')
_GENERATED = re.compile(r"\s*#\s*::generated(?:\s+|$)(.*)")
_SCORE = r"(?:-?[0-9]+\.[0-9]+(?:e[-+][0-9]+)?|-?[0-9]e[-+][0-9]+|-?inf|nan)"
_DETOKENIZED = re.compile(rf"D-([0-9]{{1,9}})\t{_SCORE}(?:\t|\s*$)(.*)")
_SOURCE = re.compile(r"S-([0-9]{1,9})\t")
_LOGGED = re.compile(rf"H-[0-9]+\t{_SCORE}\t|[0-9: -]{{19}} \| [A-Z]+ \| fairseq")
_HEADINGS = re.compile(rf"(?<![^,;\t])({GENERATED}(?:_[0-9]+)?)([,;\t])faithful(?![a-z])")
_SPACE = re.compile(r"\s*")


def read_output(path: str | Path, references: References) -> list[str]:
    """The best sentence for each reference, in their order. The content tells the format."""
    source, wanted = source_name(path), len(references.sentences)
    lines = [line.lstrip("\ufeff") for line in read_lines(path)]  # joined files have several marks
    unit = "sentences"
    with blamed(source):
        if lines and (headings := list(_HEADINGS.finditer(lines[0]))):
            sentences = _from_table(lines, *headings[-1].groups())  # those of the last run
        elif any(map(_DETOKENIZED.match, lines)):
            sentences = _from_log(lines, wanted)
        elif any(map(_GENERATED.match, lines)):
            sentences = [found[1] for found in map(_GENERATED.match, lines) if found]
        elif records := _records(lines):
            sentences = [_sentence_of(record, line) for line, record in records]
        else:
            sentences, unit = without_spare_lines(lines, wanted), "lines"
            _check_is_text(sentences, wanted)
    references.check_length(len(sentences), source, unit)
    return sentences


def _from_log(lines: list[str], wanted: int) -> list[str]:
    """fairseq numbers the graphs from 0, and prints each one's hypotheses together, best first."""
    sentences: dict[int, str] = {}
    current = None
    for place, line in enumerate(lines, 1):
        if _SOURCE.match(line):
            current = None
        elif (found := _DETOKENIZED.match(line)) and int(found[1]) != current:
            current = int(found[1])
            if current in sentences:
                cause = f"D-{current} comes a second time, so the log holds more than one run"
                raise InputError(cause, line=place)
            sentences[current] = found[2]
    total = max(wanted, max(sentences) + 1)
    if len(sentences) < total:
        first = next(number for number in count() if number not in sentences)
        raise InputError(
            f"the log has {len(sentences)} of {total} sentences, and D-{first} is the first that "
            "it lacks; it is one shard (join them all), a run that stopped or skipped graphs, "
            "or the log of another split"
        )
    return [sentences[number] for number in range(total)]


def _from_table(lines: list[str], heading: str, delimiter: str) -> list[str]:
    """`generate --format csv`, also as a spreadsheet saves it again."""
    try:
        header, *rows = Layout(delimiter, False).rows((f"{line}\n" for line in lines), strict=True)
    except csv.Error as error:
        raise InputError(f"not valid CSV: {error}") from None
    records = (dict(zip(header, row, strict=False)) for row in rows if any(row))
    return [unguarded(record.get(heading, "")) for record in records]


def _records(lines: list[str]) -> list[tuple[int, object]]:
    """Each JSON value with its line, or none if the lines are prose."""
    text = "\n".join(lines)
    generated = any(map(_RECORD.match, lines))
    if not (generated or is_json(text[:10_000], may_be_prose=True)):
        return []
    try:
        return list(_json_values(text))
    except InputError:
        if generated:
            raise
        return []


def _json_values(text: str) -> Iterator[tuple[int, object]]:
    """They may be indented or in an array, as `jq` leaves them."""
    decoder, line, start, end = json.JSONDecoder(), 1, 0, 0
    while (following := _SPACE.match(text, end).end()) < len(text):  # type: ignore[union-attr]
        line, start = line + text.count("\n", start, following), following
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError):
            cause = "invalid JSON: the record is cut short or damaged, or the line is no record"
            raise InputError(cause, line=line) from None
        yield from ((line, each) for each in (value if isinstance(value, list) else [value]))


def _sentence_of(record: object, line: int) -> str:
    if not (isinstance(record, dict) and isinstance(record.get("sentence"), str)):
        cause = 'the record has no "sentence" string, as those of `generate --format jsonl` have'
        raise InputError(cause, line=line)
    return record["sentence"]


def _check_is_text(lines: list[str], wanted: int) -> None:
    if any(map(_LOGGED.match, lines)):
        raise InputError(
            "is a log of fairseq without the D- lines that hold its sentences; "
            "--quiet leaves them out, and --results-path writes them to another file"
        )
    # One odd sentence may look like a graph, but not one for every reference.
    if len(lines) > 1 and sum(bool(PENMAN.match(line)) for line in lines) >= wanted:
        raise InputError(
            "holds graphs without the `# ::generated` sentences of `generate --format penman`"
        )
