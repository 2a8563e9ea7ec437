"""Reads the numerals of a sentence: where each stands, what it is worth, and what form it has.

A numeral is read whole, so "twenty-six" is not also 20. Words with two readings give both.

>>> for each in numerals_in(Words("Twenty-six ships, worth $2.5m, came 3rd at 5 pm.")):
...     print(each.start, each.end, float(each.value), each.form.name)
0 3 26.0 CARDINAL
7 8 2500000.0 CARDINAL
7 8 2.5 CARDINAL
10 11 3.0 ORDINAL
12 13 5.0 CARDINAL
12 14 1020.0 CLOCK
"""

import re
from collections.abc import Iterator
from enum import Enum, auto
from fractions import Fraction
from typing import NamedTuple

from fairseq_amr.english.numbers import CARDINALS, ORDINALS, parse_number
from fairseq_amr.english.sentence import Words

_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_SCALES |= {"trillion": 10**12}
_SHORT_SCALES = {"k": 10**3, "m": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9, "tn": 10**12}
_TIMES = {"once": 1, "twice": 2, "thrice": 3}
# These say a number if the graph has it, and otherwise do something else.
_LOOSE = {"both": 2, "couple": 2, "pair": 2, "double": 2, "doubled": 2, "triple": 3, "tripled": 3}
_LOOSE |= {"no": 0, "none": 0, "nothing": 0, "nil": 0, "other": 2, "fortnight": 2, "trio": 3}
_CURRENCY_SIGNS = ("$", "€", "£", "¥")
_HOURS = {"noon": 12, "midday": 12, "midnight": 0}
_DIGITS = re.compile(r"([0-9][0-9.,]*)([^\W\d]*)")
_CLOCK = re.compile(r"([0-9]{1,2})(?:[:.]([0-5][0-9])(?::[0-9]{2})?)?([ap]m)?")
_ROMAN = re.compile(r"(X{0,3})(IX|IV|V?I{0,3})")
_ROMAN_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_NOON = 12 * 60


class Form(Enum):
    CARDINAL = auto()
    ORDINAL = auto()
    PLURAL = auto()  # "the 1990s", "the sixties", "thousands"
    CLOCK = auto()  # in minutes after midnight
    LOOSE = auto()  # "both", a Roman numeral, the digits inside a code


class Numeral(NamedTuple):
    start: int  # in words
    end: int
    value: Fraction
    form: Form = Form.CARDINAL


def numerals_in(words: Words) -> list[Numeral]:
    found: list[Numeral] = []
    place = 0
    while place < len(words):
        readings = list(_in_digits(words, place)) or list(_in_words(words, place))
        found += readings
        found += _loose(words, place, is_numeral=bool(readings))
        found += _clock_times(words, place, readings)
        place = readings[0].end if readings else place + 1
    return found + list(_compounds(words, found))


def _in_digits(words: Words, start: int) -> Iterator[Numeral]:
    digits = _DIGITS.fullmatch(words[start])
    if not digits or (value := parse_number(digits[1])) is None:
        return
    suffix, end = digits[2], start + 1
    if words[start - 1] == "." and words.touches(start) and not words.follows_word(start - 1):
        value, start = value / 10 ** len(digits[1]), start - 1
    if suffix in ("st", "nd", "rd", "th") or words[end] in ("st", "nd", "rd", "th"):
        yield Numeral(start, end, value, Form.ORDINAL)
        return
    if value % 10 == 0 and (suffix == "s" or words[end] == "'s"):
        yield Numeral(start, end, value, Form.PLURAL)
    dash = start - 1 - (words[start - 1] in _CURRENCY_SIGNS)  # "-$5"
    if words[dash] in ("-", "−") and words.touches(dash + 1) and not words.follows_word(dash):
        value, start = -value, dash
    if suffix in _SHORT_SCALES:
        yield Numeral(start, end, value * _SHORT_SCALES[suffix])
    while not suffix and (scale := _scale_at(words, end)):
        value, end = value * scale[0], scale[1]
    yield Numeral(start, end, value)


def _scale_at(words: Words, place: int) -> tuple[int, int] | None:
    place += words[place] == "-"
    scale = _SCALES.get(words[place]) or (words[place] == "bn" and 10**9)
    return (scale, place + 1) if scale else None


def _in_words(words: Words, start: int) -> Iterator[Numeral]:
    first = words[start]
    if words.has(start, ("tens", "of")) and (scale := _SCALES.get(words[start + 2][:-1])):
        yield Numeral(start, start + 3, Fraction(10 * scale), Form.PLURAL)
    elif words.has(start, ("hundreds", "of")) and (scale := _SCALES.get(words[start + 2][:-1])):
        yield Numeral(start, start + 3, Fraction(100 * scale), Form.PLURAL)
    elif first in _TIMES:
        yield Numeral(start, start + 1, Fraction(_TIMES[first]))
    elif (plural := _SCALES.get(first[:-1]) or CARDINALS.get(first[:-3] + "y")) and first[
        -1
    ] == "s":
        yield Numeral(start, start + 1, Fraction(plural), Form.PLURAL)
    total = group = 0  # of "two thousand five hundred": 2000 and 500
    room, end, place = 100, start, start  # only a number below `room` may come next
    last_scale = 0  # of those in `total`
    before_and: Numeral | None = None
    while place < len(words):
        word = words[place]
        small = CARDINALS.get(word, ORDINALS.get(word))
        if small is not None and small < room and (small or end == start):
            group, room = group + small, 10 if small in range(20, 100, 10) else 0
        elif (scale := _scale_of(word, is_counted=end > start)) and (group or not total):
            if before_and and (scale == last_scale or scale == 100 <= group):
                yield before_and  # "between four hundred and six hundred"
                return
            group, room = (group or 1) * scale, 100
            if scale >= 1000:
                total, group, last_scale = total + group, 0, scale
        else:
            break
        end = place = place + 1
        if word in ORDINALS or word.endswith("th"):
            yield Numeral(start, end, Fraction(total + group), Form.ORDINAL)
            return
        while words[place] == "-" or (words[place] in ("and", ",") and room == 100):
            if words[place] == "and":
                before_and = Numeral(start, end, Fraction(total + group))
            place += 1
    if end > start:
        yield Numeral(start, end, Fraction(total + group))


def _scale_of(word: str, *, is_counted: bool) -> int | None:
    """Read "million", "millionth", and after a number also "millions"."""
    return _SCALES.get(word.removesuffix("th").removesuffix("s" * is_counted))


def _loose(words: Words, place: int, *, is_numeral: bool) -> Iterator[Numeral]:
    word = words[place]
    values = [_LOOSE[word]] if word in _LOOSE else []
    if roman := _ROMAN.fullmatch(word.upper()):
        values.append(10 * len(roman[1]) + _ROMAN_UNITS.index(roman[2]))
    elif not (is_numeral or word.isalpha()):
        values += map(int, re.findall("[0-9]{1,30}", word))
    return (Numeral(place, place + 1, Fraction(value), Form.LOOSE) for value in values)


def _clock_times(words: Words, start: int, readings: list[Numeral]) -> Iterator[Numeral]:
    """Without "am" or "pm", an hour is read both ways."""
    end, half = start + 1, ""
    if words[start] in _HOURS:
        yield Numeral(start, end, Fraction(60 * _HOURS[words[start]]), Form.CLOCK)
        return
    if clock := _CLOCK.fullmatch(words[start]):
        minutes, half = Fraction(60 * int(clock[1]) + int(clock[2] or 0)), clock[3]
    elif readings and readings[0].form is Form.CARDINAL:
        minutes, end = 60 * readings[0].value, readings[0].end
    else:
        return
    if not 0 <= minutes <= 2 * _NOON:
        return
    for ending in (("am",), ("pm",), ("a", ".", "m"), ("p", ".", "m")):
        if words.has(end, ending):
            half, end = ending[0], end + len(ending)
    for time in _either_half(minutes):
        if not half or (time >= _NOON) == (half[0] == "p"):
            yield Numeral(start, end, time, Form.CLOCK)


def _either_half(minutes: Fraction) -> list[Fraction]:
    return [minutes % _NOON, minutes % _NOON + _NOON] if 0 < minutes < 13 * 60 else [minutes]


def _compounds(words: Words, simple: list[Numeral]) -> Iterator[Numeral]:
    """Read fractions, "half past five", "nineteen eighty" and "five below zero"."""
    counts = {n.start: n for n in reversed(simple) if n.form is Form.CARDINAL}
    ending_at = {numeral.end: numeral for numeral in counts.values()}
    fractions = list(_fractions(words, ending_at, counts))
    yield from fractions
    for start, end, value, _ in fractions:
        if words[end] == "a" and (scale := _scale_at(words, end + 1)):  # half a million
            yield Numeral(start, scale[1], value * scale[0])
        link = start - 1 - (words[start - 1] == "a")
        if whole := ending_at.get(link if words[link] == "and" else start):
            scale = _scale_at(words, end) or (1, end)
            yield Numeral(whole.start, scale[1], (whole.value + value) * scale[0])
        elif words[link] == "and" and words[link - 2] in ("a", "an"):  # an hour and a half
            yield Numeral(start, end, 1 + value)
    hours = [n for n in simple if n.form is Form.CLOCK]
    offsets = {n.end: n._replace(value=60 * n.value) for n in fractions} | ending_at
    for hour in hours:
        link = hour.start - 1
        offset = offsets.get(link - (words[link - 1] == "minutes"))
        if offset and words[link] in ("past", "to"):
            time = hour.value + (offset.value if words[link] == "past" else -offset.value)
            yield Numeral(offset.start, hour.end, time % (2 * _NOON), Form.CLOCK)
        if (minutes := counts.get(hour.end + (words[hour.end] == "-"))) and minutes.value < 60:
            yield hour._replace(end=minutes.end, value=hour.value + minutes.value)
    for start, end, value, _ in counts.values():
        if words[end] == "below" or words[start - 1] in ("minus", "negative"):
            yield Numeral(start, end + 2 * words.has(end, ("below", "zero")), -value)
        if words[end].isalpha() and (rest := counts.get(end)) and 10 <= rest.value < 100:
            yield Numeral(start, rest.end, 100 * value + rest.value)


def _fractions(
    words: Words, ending_at: dict[int, Numeral], starting_at: dict[int, Numeral]
) -> Iterator[Numeral]:
    for place, word in enumerate(words):
        link = 2 if words.has(place, ("out", "of")) else word in ("/", "in")
        above, below = ending_at.get(place), starting_at.get(place + link)
        if link and above and below and below.value:
            yield Numeral(above.start, below.end, above.value / below.value)
        singular = word.removesuffix("s")
        parts = {"half": 2, "quarter": 4, "hundredth": 100}.get(singular, ORDINALS.get(singular, 0))
        if parts > 2 or word == "half":
            if count := ending_at.get(place - (words[place - 1] == "-")):
                yield Numeral(count.start, place + 1, count.value / parts)
            if word == singular:
                yield Numeral(place, place + 1, Fraction(1, parts))
