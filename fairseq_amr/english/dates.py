"""The usual ways to write a date, a period and a time of day.

A date is given by its fields, under the names of AMR's roles. The usual wording is listed first.
There is none for fields that no calendar has, or that do not go together.

>>> dates({"month": "6", "day": "15", "year": "2020"})[0], dates({"month": "2", "day": "30"})
('June 15, 2020', ())
>>> dates({"weekday": "friday", "time": "16:00"})[0], dates({"quarter": "3", "year": "2024"})[0]
('4 p.m. on Friday', 'third quarter of 2024')
"""

import calendar
import re
from collections.abc import Mapping

from fairseq_amr.english.amounts import Wordings, distinct, ranks
from fairseq_amr.english.numbers import MONTHS, WEEKDAYS, in_words, ordinal_in_digits

Fields = Mapping[str, str]

_YEAR = "[1-9][0-9]{0,3}"
_CLOCK = re.compile("([01]?[0-9]|2[0-3]|24(?=:00$)):([0-5][0-9])(:[0-5][0-9])?")
_LEGAL = {
    "year": _YEAR,
    "year2": _YEAR,
    "month": "0?[1-9]|1[0-2]",
    "day": "0?[1-9]|[12][0-9]|3[01]",
    "weekday": "|".join(WEEKDAYS),
    "quarter": "[1-4]",
    "decade": "[1-9][0-9]{0,2}0",
    "century": "[1-9][0-9]?",
    "season": "spring|summer|autumn|fall|winter",
    "era": "BCE?|AD|CE",
    "dayperiod": "morning|afternoon|evening|night",
    "time": _CLOCK.pattern,
    "timezone": "[A-Z]{2,5}([+-][0-9:]{1,5})?|(Eastern|Central|Mountain|Pacific)( Time)?",
}
FIELDS = frozenset(_LEGAL)
# The hours that a part of the day can have, on a clock of 12 hours or of 24.
_HOURS = {
    "morning": range(12),
    "afternoon": (*range(1, 7), *range(12, 19)),
    "evening": (*range(4, 12), *range(16, 24)),
    "night": (*range(13), *range(18, 25)),
}
_WITH_A_YEAR = {
    "month": ("{} {}", "{} of {}"),
    **dict.fromkeys(("quarter", "season"), ("{} of {}", "{} {}")),
}
_LEAP_YEAR = 2000


def dates(fields: Fields, *, is_24_hour: bool = False) -> Wordings:
    """List the wordings of a date or a time.

    An annotator who reads "at four" may write 4:00. So a time before noon gets no "a.m." in its
    usual wording, unless `is_24_hour` says that the clock is known.
    """
    if not all(re.fullmatch(_LEGAL[name], value) for name, value in fields.items()):
        return ()
    of_time = {name: fields[name] for name in ("time", "timezone", "dayperiod") if name in fields}
    of_day = {name: value for name, value in fields.items() if name not in of_time}
    if not (of_time and of_day):
        return _times(of_time, is_24_hour) if of_time else _days(of_day)
    days, times = _days(of_day), _times(of_time, is_24_hour)
    is_one_day = "day" in of_day or set(of_day) == {"weekday"}
    if "time" in of_time:
        return _joined(("{1} on {0}", "{0} at {1}", "{1} {0}"), days, times) if is_one_day else ()
    if set(of_day) in ({"weekday"}, {"season"}, {"month"}):
        return _joined(("{} {}",), days, times)
    return _joined(("{1} of {0}",), days, times) if is_one_day else ()


def periods(start: Fields, end: Fields, frames: Wordings) -> Wordings:
    """List the wordings of the time from one date to another, each in one of `frames`.

    >>> periods({"month": "6", "day": "3"}, {"month": "6", "day": "5"}, ["{} to {}"])[0]
    'June 3 to June 5'
    """
    # "From 12:00 to 2:00" shows no clock of 24 hours, and is seldom over at 2 a.m.
    is_24_hour = end.get("time", "").startswith("12:") or any(
        re.match("(1[3-9]|2[0-4]|0?0):", each.get("time", "")) for each in (start, end)
    )
    firsts, lasts = (dates(each, is_24_hour=is_24_hour) for each in (start, end))
    found = list(_joined(frames, firsts[:8], lasts[:8]))
    differing = {name for name in {*start, *end} if start.get(name) != end.get(name)}
    if found and differing == {"day"} and {"day", "month"} <= {*start} & {*end}:
        found += _joined(frames, (str(int(start["day"])),), _starting_with_day(lasts))
        found += _joined(frames, firsts[:1], (str(int(end["day"])),)) * ("year" not in end)
    elif found and differing == {"time"} and "time" in start and "time" in end:
        alone = dates({"time": start["time"]}, is_24_hour=is_24_hour)
        found += _joined(frames, alone, lasts[:8])
    return distinct(found)


def _starting_with_day(wordings: Wordings) -> Wordings:
    return tuple(each for each in wordings if each[0].isdigit())


def _joined(frames: Wordings, firsts: Wordings, seconds: Wordings) -> Wordings:
    return distinct(frame.format(a, b) for frame in frames for a in firsts for b in seconds)


def _days(fields: Fields) -> Wordings:
    rest = dict(fields)
    if weekday := rest.pop("weekday", "").capitalize():
        if not rest:
            return (weekday,)
        frames = ("{}, {}", "{} {}") if "month" in rest else ("{} the {}",)
        return _joined(frames, (weekday,), _days(rest)) if "day" in rest else ()
    if era := rest.pop("era", ""):
        frames = ("{1} {0}", "{} {}") if era == "AD" and set(rest) == {"year"} else ("{} {}",)
        return _joined(frames, _days(rest), (era,)) if {"year", "century"} & set(rest) else ()
    years = _years(rest.pop("year", ""), rest.pop("year2", ""))
    if "year2" in fields and not years:
        return ()
    if not rest:
        return years
    if set(rest) == {"month", "day"}:
        return _days_of_month(int(rest["month"]), int(rest["day"]), years)
    if len(rest) > 1:
        return ()
    ((name, value),) = rest.items()
    within = _periods(name, value)
    if not years:
        return within
    return _joined(_WITH_A_YEAR.get(name, ()), within, years)


def _years(year: str, later: str) -> Wordings:
    if not (year and later):
        return (year,) if year else ()
    ends = (later[2:], later) if len(later) == 4 and year[:2] == later[:2] else (later,)
    return _joined(("{}-{}", "{}–{}", "{}/{}"), (year,), ends)


def _periods(name: str, value: str) -> Wordings:
    """List the wordings of one field that stands alone."""
    if name == "season":
        return (value,)
    number = int(value)
    if name == "month":
        return (MONTHS[number - 1].capitalize(),)
    if name == "decade":
        spoken = [in_words(number % 100)[:-1] + "ies"] if number % 100 >= 20 else []
        return distinct([f"{number}s", f"{number}'s", f"{number % 100:02}s", *spoken])
    in_digits = distinct([ordinal_in_digits(number), *ranks(str(number))])
    if name == "day":
        return in_digits
    if name == "century":
        return _joined(("{} {}", "{}-{}"), in_digits, (name,))
    return (*_joined(("{} {}", "{}-{}"), ranks(value), (name,)), f"Q{number}")


def _days_of_month(month: int, day: int, years: Wordings) -> Wordings:
    year = int(years[0]) if years and years[0].isdigit() else _LEAP_YEAR
    if day > calendar.monthrange(year, month)[1]:
        return ()
    name, ordinals = MONTHS[month - 1].capitalize(), _periods("day", str(day))
    short = (f"{name[:3]}. {day}", f"{name[:3]} {day}") if len(name) > 4 else ()
    month_first = (f"{name} {day}", *(f"{name} {each}" for each in ordinals), *short)
    day_first = (f"{day} {name}", *_joined(("{} of {}", "{} {}"), ordinals, (name,)))
    if years:
        month_first = _joined(("{}, {}", "{} {}"), month_first, years)
        day_first = _joined(("{} {}", "{}, {}"), day_first, years)
    return (month_first[0], day_first[0], *month_first[1:], *day_first[1:])


def _times(fields: Fields, is_24_hour: bool) -> Wordings:
    period, zone = fields.get("dayperiod", ""), fields.get("timezone", "")
    clock = _CLOCK.fullmatch(fields.get("time", ""))
    if clock is None:
        return (period,) if not zone else ()
    hour, minute, seconds = int(clock[1]), int(clock[2]), clock[3] or ""
    digital = distinct(f"{hour:{width}}:{minute:02}{seconds}" for width in ("", "02"))
    if period:
        link = "at" if period == "night" else "in the"
        faces = digital if seconds else (*_on_the_face(hour, minute), *digital)
        faces = (in_words(hour % 12 or 12), *faces) if not (minute or seconds) else faces
        found = _joined((f"{{}} {link} {{}}",), faces, (period,)) * (hour in _HOURS[period])
    elif seconds:
        found = digital
    elif zone.isupper():
        found = (*digital[::-1], *_in_half_days(hour, minute))
    else:
        is_sure = is_24_hour or hour >= 12 or (hour, minute) == (0, 0)
        halves = _in_half_days(hour, minute)
        found = (*halves, *digital) if is_sure or zone else (*digital, *halves)
        found += _on_the_face(hour, minute)
    return _joined(("{} {}",), found, (zone,)) if zone else distinct(found)


def _in_half_days(hour: int, minute: int) -> Wordings:
    half = "p" if 12 <= hour < 24 else "a"
    face = f"{hour % 12 or 12}:{minute:02}"
    faces = (face.removesuffix(":00"), face)
    names = {"p": ("noon", "midday"), "a": ("midnight",)}[half] * (face == "12:00")
    return (*names, *_joined(("{} {}.m.", "{} {}m", "{}{}m"), faces, (half,)))


def _on_the_face(hour: int, minute: int) -> Wordings:
    """List the wordings that leave the half of the day unsaid."""
    number = hour % 12 or 12
    word = in_words(number)
    if minute == 0:
        return (f"{word} o'clock", f"{number} o'clock", f"{number}:00", word, str(number))
    spoken = {
        15: f"quarter past {word}",
        30: f"half past {word}",
        45: f"quarter to {in_words(number % 12 + 1)}",
    }
    return (f"{number}:{minute:02}", *([spoken[minute]] if minute in spoken else []))
