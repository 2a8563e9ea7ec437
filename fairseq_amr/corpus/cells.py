"""Cells that stay text in a spreadsheet: an apostrophe guards what it would run or convert."""

import re

from fairseq_amr.english.numbers import MONTHS

_SIGN = "[-=+@＝＋－＠]"
_FORMULA = re.compile(rf'[\s"]*{_SIGN}')
# A spreadsheet that expects semicolons or tabs starts new cells within ours.
_INNER_FORMULA = re.compile(rf'(?<=[;\t\r\n])(?="*{_SIGN})')
_INNER_GUARD = re.compile(rf"""(?<=[;\t\r\n])'(?="*{_SIGN})""")
_SIGNED_NUMBER = re.compile(r"[-+]([0-9]+[.,]?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?%?")
_MONTH = "|".join([*MONTHS, "sept", *(month[:3] for month in MONTHS)])
_IN_A_VALUE = re.compile(rf"{_MONTH}|[ap]m|[et]|[\W\d]", re.IGNORECASE)  # a number, date or time


def without_formulas(cell: str) -> str:
    """Guard only what would be run, so that ids and numbers still match the user's other data.

    >>> print(*map(without_formulas, ["=1+1", "-5", "007"]))
    '=1+1 -5 007
    """
    cell = _INNER_FORMULA.sub("'", cell)
    return f"'{cell}" if _FORMULA.match(cell) and not _SIGNED_NUMBER.fullmatch(cell) else cell


def as_text(text: str, also: tuple[str, ...] = ()) -> str:
    """Also guard what would become a number, a date or a truth value, or starts with `also`.

    >>> print(*map(as_text, ["=1+1", "March 3", "007", "Move 3 feet."]), sep=" | ")
    '=1+1 | 'March 3 | '007 | Move 3 feet.
    """
    text = _INNER_FORMULA.sub("'", text)
    return f"'{text}" if _is_converted(text) or text.startswith(also) else text


def unguarded(cell: str) -> str:
    """Take out the apostrophes that `as_text` puts in.

    >>> unguarded("'March 3"), unguarded("'Tis true.")
    ('March 3', "'Tis true.")
    """
    is_guarded = cell.startswith("'") and _is_converted(cell[1:])
    return _INNER_GUARD.sub("", cell[is_guarded:])


def _is_converted(text: str) -> bool:
    is_value = re.search(r"\d", text) and not _IN_A_VALUE.sub("", text)
    return bool(is_value or _FORMULA.match(text)) or text.lower() in ("true", "false")
