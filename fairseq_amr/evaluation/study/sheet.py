"""Writes a rating sheet as CSV whose text a spreadsheet leaves alone."""

import csv
import re
from typing import TextIO

from fairseq_amr.english.numbers import MONTHS
from fairseq_amr.evaluation.references import References
from fairseq_amr.evaluation.study.columns import GRAPH, ID, MARKED, NOTES, REFERENCE, SENTENCE
from fairseq_amr.evaluation.study.key import Key
from fairseq_amr.graph.writer import to_penman

_LONGEST_CELL = 32_000  # Excel spills what is over 32,767 into the next row
_SIGN = "[-=+@＝＋－＠]"
_FORMULA = re.compile(rf"""[\s"]*{_SIGN}|['#]|(true|false)$""", re.IGNORECASE)
# A spreadsheet that expects semicolons or tabs starts new cells within ours.
_INNER_FORMULA = re.compile(rf'(?<=[;\t\r\n])(?="*{_SIGN})')
_MONTH = "|".join([*MONTHS, "sept", *(month[:3] for month in MONTHS)])
_IN_A_VALUE = re.compile(rf"{_MONTH}|[ap]m|[et]|[\W\d]", re.IGNORECASE)  # a number, date or time


def write_sheet(key: Key, references: References, stream: TextIO) -> None:
    entries = references.require_entries()
    stream.write("\ufeff")  # Excel needs it to see UTF-8
    writer = csv.writer(stream, quoting=csv.QUOTE_ALL)
    writer.writerow([ID, GRAPH, REFERENCE, SENTENCE, *MARKED, NOTES])
    for row in key.rows:
        entry, sentences = entries[row.number - 1], references.sentences[row.number - 1]
        texts = (entry.penman or to_penman(entry.graph), "\n".join(sentences), row.sentence)
        writer.writerow([row.id, *map(as_text, texts), *[""] * len(MARKED), ""])


def as_text(text: str) -> str:
    """With an apostrophe before what a spreadsheet would run or convert.

    >>> print(*map(as_text, ["=1+1", "March 3", "007", "Move 3 feet."]), sep=" | ")
    '=1+1 | 'March 3 | '007 | Move 3 feet.
    """
    text = _INNER_FORMULA.sub("'", text.strip())
    if len(text) > _LONGEST_CELL:
        text = text[:_LONGEST_CELL] + " [cut]"
    is_value = re.search(r"\d", text) and not _IN_A_VALUE.sub("", text)
    return f"'{text}" if is_value or _FORMULA.match(text) else text
