"""The share of each system's sentences with each kind of error, as in the paper's Table 8.

The marks in a filled-in sheet are checked against its key.
Every row of the key has to be there once, and rated. That makes it safe to pass over whatever else
people add: titles, remarks, empty rows and totals.
"""

import math
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist

from fairseq_amr.corpus.files import blamed, source_name
from fairseq_amr.errors import InputError
from fairseq_amr.evaluation.study.key import Key
from fairseq_amr.evaluation.study.sheet import (
    ERRORS,
    ID,
    MARKED,
    NO_ERROR,
    SENTENCE,
    Record,
    read_records,
)
from fairseq_amr.evaluation.tables import table

_ID = re.compile(r"[a-z]{5}-[0-9]+")
_TICK, _CROSS = re.compile("[✓✔☑✅]\ufe0f?"), re.compile("[x×✗✘☒❌]\ufe0f?")
_YES = re.compile(rf"{_TICK.pattern}|{_CROSS.pattern}|1([.,]0+)?|y|yes|true")
_NO = re.compile(r"[-–—☐]|0([.,]0+)?|n|no|false")


@dataclass(frozen=True)
class Tally:
    graphs: int
    counts: dict[str, dict[str, int]]  # by system and heading

    @classmethod
    def of(cls, ratings: Mapping[str, set[str]], key: Key) -> "Tally":
        counts = {name: dict.fromkeys(MARKED, 0) for name in key.systems}
        for row in key.rows:
            for name in row.systems:
                for heading in ratings[row.id]:
                    counts[name][heading] += 1
        return cls(key.graphs, counts)

    def to_json(self) -> dict[str, object]:
        systems = {
            name: {kind.replace(" ", "_"): self._record(count) for kind, count in counts.items()}
            for name, counts in self.counts.items()
        }
        return {"graphs": self.graphs, "systems": systems}

    def __str__(self) -> str:
        rows = [["system", *MARKED]]
        rows += ([name, *map(self._cell, each.values())] for name, each in self.counts.items())
        return f"{table(rows)}\n\nshares of {self.graphs} sentences a system; [ ] 95% interval"

    def _record(self, count: int) -> dict[str, object]:
        interval = [round(end, 4) for end in wilson_interval(count, self.graphs)]
        return {"count": count, "share": round(count / self.graphs, 4), "interval": interval}

    def _cell(self, count: int) -> str:
        low, high = wilson_interval(count, self.graphs)
        return f"{count / self.graphs:.0%} [{100 * low:.0f}, {100 * high:.0f}]"


def wilson_interval(count: int, total: int) -> tuple[float, float]:
    """Wilson's 95% interval for a share. Unlike the bootstrap, it has a width at 0 of 50."""
    z = NormalDist().inv_cdf(0.975)
    centre = (count + z**2 / 2) / (total + z**2)
    half = z * math.sqrt(count * (total - count) / total + z**2 / 4) / (total + z**2)
    return max(0.0, centre - half), min(1.0, centre + half)


def read_ratings(path: str, key: Key) -> dict[str, set[str]]:
    """For each row's id, the errors that are marked, or else `NO_ERROR`."""
    records = read_records(path)
    with blamed(source_name(path)):
        by_id = _identified(records, key)
        _check_sentences(by_id, key)
        _check_symbols(list(by_id.values()))
        ratings = {name: _rating(record) for name, record in by_id.items()}
        if unrated := [str(by_id[name].row) for name, marks in ratings.items() if not marks]:
            raise InputError(
                f"{len(unrated)} of {len(ratings)} sentences are not rated (row {_some(unrated)}); "
                f"put x under each error, or under {NO_ERROR!r}. Colours are not saved in CSV"
            )
    return ratings


def _identified(records: Sequence[Record], key: Key) -> dict[str, Record]:
    ids = {row.id for row in key.rows}
    found: dict[str, Record] = {}
    for record in records:
        name = _plain(record.cells[ID])
        if name in found:
            raise InputError(f"rows {found[name].row} and {record.row} both have the id {name}")
        if name in ids:
            found[name] = record
        elif _ID.fullmatch(name):
            raise InputError(
                f"row {record.row}: the id {name} is not in the key, whose ids run from "
                f"{key.rows[0].id} to {key.rows[-1].id}; give the key that was made with this sheet"
            )
    if lost := [row.id for row in key.rows if row.id not in found]:
        raise InputError(
            f"{len(lost)} of the key's {len(ids)} ids are not in the sheet ({_some(lost)}); "
            "a row was deleted, or its id was changed"
        )
    return found


def _check_sentences(records: dict[str, Record], key: Key) -> None:
    """Refuse a row with another row's sentence, a sign of shifted columns. Edits are allowed."""
    owners = {_letters(row.sentence): row.id for row in key.rows}
    for row in key.rows:
        record = records[row.id]
        letters = _letters(record.cells[SENTENCE])
        if letters and letters != _letters(row.sentence) and letters in owners:
            raise InputError(
                f"row {record.row} has the id {row.id} but the sentence of {owners[letters]}; "
                "some columns were sorted or moved without the others"
            )


def _check_symbols(records: Sequence[Record]) -> None:
    """Refuse a mix of ticks and crosses, since the rater probably means good by one of them."""
    ticks, crosses = (
        [r.row for r in records if any(symbol.fullmatch(_plain(r.cells[e])) for e in ERRORS)]
        for symbol in (_TICK, _CROSS)
    )
    if ticks and crosses:
        raise InputError(
            f"the errors have both ticks (row {ticks[0]}) and crosses (row {crosses[0]}), and "
            "either may mean that an error is there; keep only the marks that do"
        )


def _rating(record: Record) -> set[str]:
    """Return the marked headings, or none if the row is not rated."""
    marks = {heading: _mark(record, heading) for heading in MARKED}
    marked = {heading for heading, mark in marks.items() if mark}
    if NO_ERROR in marked and len(marked) > 1:
        error = next(heading for heading in ERRORS if heading in marked)
        raise InputError(f"row {record.row}: both {error!r} and {NO_ERROR!r} are marked")
    # "No" in all four error columns counts as error-free. "No" in all five is untouched tick boxes.
    if marks[NO_ERROR] is None and all(marks[heading] is False for heading in ERRORS):
        return {NO_ERROR}
    return marked


def _mark(record: Record, heading: str) -> bool | None:
    text = _plain(record.cells[heading])
    if not text:
        return None
    if _YES.fullmatch(text) or _NO.fullmatch(text):
        return bool(_YES.fullmatch(text))
    raise InputError(
        f"row {record.row}: {record.cells[heading][:40]!r} under {heading!r} is not a mark; "
        "write x or 1 for yes, and nothing or 0 for no"
    )


def _plain(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).removeprefix("'").casefold()


def _letters(sentence: str) -> str:
    """What survives any encoding, and a spreadsheet's way with quotes and spaces."""
    return re.sub("[^A-Za-z0-9]", "", sentence)


def _some(items: Sequence[str]) -> str:
    return ", ".join(items[:8]) + ", ..." * (len(items) > 8)
