"""The usual ways to write an amount of a unit, of money or of degrees, and a percentage.

>>> measures(Amount(("5",)), "kilometer-per-hour")[0], money(Amount(("2.5",)), "dollar")[0]
('5 kilometers per hour', '$2.50')
>>> measures(Amount(("2",)), "foot", UP_TO_TEN)[:2], measures(Amount(("2",)), "zorb")
(('two feet', '2 feet'), ())
"""

import re
from collections.abc import Container
from decimal import Decimal

from fairseq_amr.english.amounts import (
    UP_TO_TEN,
    Amount,
    Notation,
    Wordings,
    counts,
    distinct,
    with_article,
    written,
)
from fairseq_amr.english.inflection import inflections
from fairseq_amr.english.words import word_set


def _pairs(text: str) -> dict[str, str]:
    return {key: value for key, _, value in (pair.partition("=") for pair in text.split())}


_PREFIXES = _pairs(
    "femto=f pico=p nano=n micro=μ milli=m centi=c deci=d hecto=h kilo=k mega=M giga=G tera=T"
)
_METRIC = _pairs(
    """
    meter=m metre=m gram=g liter=l litre=l second=s volt=V watt=W ampere=A amp=A ohm=Ω hertz=Hz
    joule=J newton=N pascal=Pa tesla=T henry=H weber=Wb coulomb=C farad=F sievert=Sv gray=Gy
    becquerel=Bq kelvin=K mole=mol molar=M dalton=Da byte=B bit=b bar=bar calorie=cal lumen=lm
    electronvolt=eV siemens=S lux=lx ton=t tonne=t watt-hour=Wh ampere-hour=Ah amp-hour=Ah
    """
)
_SYMBOLS = {
    **{prefix + unit: p + u for prefix, p in _PREFIXES.items() for unit, u in _METRIC.items()},
    **_METRIC,
    **_pairs(
        """
        minute=min hour=h foot=ft yard=yd pound=lb ounce=oz hectare=ha decibel=dB kilohm=kΩ
        megohm=MΩ teaspoon=tsp tablespoon=tbsp mile-per-hour=mph mile-per-gallon=mpg
        revolution-per-minute=rpm beat-per-minute=bpm part-per-million=ppm part-per-billion=ppb
        millimeter-of-mercury=mmHg pound-per-square-inch=psi frame-per-second=fps
        """
    ),
}
_IRREGULAR = _pairs("foot=feet penny=pence krone=kroner krona=kronor century=centuries inch=inches")
_REGULAR = word_set(
    """
    day week fortnight month year decade mile acre gallon pint degree cent dollar euro franc peso
    rupee ruble rouble dinar dirham shekel lira zloty guilder florin ducat maxwell kilo light-year
    newton-meter
    """
)
_UNCHANGING = re.compile(".*(hertz|molar|siemens|lux)|gauss|horsepower|yen|yuan|won|baht|rand")
_PER_TIME = re.compile(r"\bper (second|minute|hour)$")
_COMPOUND = re.compile("((?:square|cubic|nautical|metric|fluid)-)?(.+?)(-(?:per|of)-[a-z0-9-]+)?")
_TIME = word_set("second minute hour day week fortnight month year decade century")
_LEADS = {
    "1": "",
    "0.5": "half ",
    "1/2": "half ",
    "1/4": "a quarter of ",
    "3/4": "three quarters of ",
}
_CURRENCY_SIGNS = {"dollar": "$", "euro": "€", "pound": "£"}
_DEGREES = {"celsius": "C", "fahrenheit": "F"}


def measures(amount: Amount, unit: str, spelled: Container[Decimal] = ()) -> Wordings:
    """List the wordings of an amount of a unit, which is named as AMR names it.

    `spelled` holds the numbers that are usually written out before this kind of unit.
    """
    if unit.removeprefix("degree-") in _DEGREES:
        return on_scale(amount, unit.removeprefix("degree-"))
    if len(unit) > 1 and unit not in _SYMBOLS and unit in _SYMBOLS.values():
        return written(amount, _abbreviated(unit))
    if (many := plural(unit)) is None:
        return ()
    one = _with_head(unit, _parts(unit)[1])
    forms = _spellings(one if amount.numbers[-1] == "1" else many)
    notations = [Notation(f"{{}} {name}", spelled=spelled) for name in forms]
    notations += _abbreviated(symbol_of(unit))
    notations += [Notation(f"{{}}-{name}", spelled=spelled) for name in _spellings(one)]
    found = written(amount, notations)
    lead = _LEADS.get(" ".join(amount.numbers))
    if lead is None:
        return found
    idioms = [
        f.format(lead + with_article(name)) for f in amount.frames for name in _spellings(one)
    ]
    return distinct([*idioms, *found] if unit in _TIME else [*found, *idioms])


def things(number: str, noun: str) -> Wordings:
    """List the wordings of a whole number of things.

    >>> things("3", "mouse"), things("2", "zorb")
    (('three mice', '3 mice'), ())
    """
    many = "people" if noun == "person" else inflections(noun).get("NNS")
    if not (many and number.isdecimal()):
        return ()
    return tuple(f"{each} {noun if number == '1' else many}" for each in counts(Amount((number,))))


def money(amount: Amount, currency: str) -> Wordings:
    """List the wordings of a sum of money."""
    sign = _CURRENCY_SIGNS.get(currency)
    signed = written(amount, [Notation(f"{sign}{{}}", is_sign=True, places=2)]) if sign else ()
    named = (each for each in measures(amount, currency, UP_TO_TEN) if not each.endswith("lb"))
    return distinct([*signed, *named])


def percentages(amount: Amount) -> Wordings:
    """List the wordings of a percentage."""
    signs = [Notation("{}%", is_sign=True), Notation("{} %", is_sign=True)]
    return written(amount, [Notation("{} percent"), signs[0], Notation("{} per cent"), signs[1]])


def on_scale(amount: Amount, scale: str) -> Wordings:
    """List the wordings of a temperature, an acidity or an earthquake's magnitude.

    >>> on_scale(Amount(("-4",)), "celsius")[0], on_scale(Amount(("7.4",)), "ph")[0]
    ('-4 degrees Celsius', 'pH 7.4')
    """
    if scale not in _DEGREES:
        patterns = {
            "kelvin": ("{} kelvin", "{} kelvins", "{} K"),
            "ph": ("pH {}", "pH of {}"),
            "richter": ("{} on the Richter scale",),
        }.get(scale, ())
        return written(amount, [Notation(pattern, is_sign=True) for pattern in patterns])
    degrees = "degree" if amount.numbers[-1] in ("1", "-1") else "degrees"
    signs = [Notation(f"{{}}{gap}°{_DEGREES[scale]}", is_sign=True) for gap in ("", " ")]
    return written(amount, [Notation(f"{{}} {degrees} {scale.capitalize()}"), *signs])


def plural(unit: str) -> str | None:
    """Return the plural of a unit, or None for a word that is not known.

    >>> plural("square-foot"), plural("millimeter-of-mercury"), plural("kilohertz")
    ('square feet', 'millimeters of mercury', 'kilohertz')
    """
    head = _parts(unit)[1]
    if head in _IRREGULAR or _UNCHANGING.fullmatch(head):
        many = _IRREGULAR.get(head, head)
    elif head in _SYMBOLS or head in _REGULAR:
        many = re.sub("(?<=r)y$", "ie", head) + "s"
    elif not (many := inflections(head).get("NNS", "")):
        return None
    return _with_head(unit, many)


def names(unit: str) -> Wordings:
    """List the ways to spell a unit out.

    >>> names("meter-per-second")[:4]
    ('meter per second', 'metre per second', 'meter a second', 'metre a second')
    """
    one = _with_head(unit, _parts(unit)[1])
    return distinct([*_spellings(one), *_spellings(plural(unit) or one)])


def symbol_of(unit: str) -> str:
    """Return the abbreviation of a unit, or "" if it has none."""
    above, per, below = unit.partition("-per-")
    if per and unit not in _SYMBOLS and above in _SYMBOLS and below in _SYMBOLS:
        return f"{_SYMBOLS[above]}/{_SYMBOLS[below]}"
    return _SYMBOLS.get(unit, "")


def _abbreviated(symbol: str) -> list[Notation]:
    forms = distinct([symbol, symbol.replace("μ", "µ")]) if symbol else ()
    return [Notation(f"{{}}{gap}{form}", is_sign=True) for form in forms for gap in (" ", "")]


def _parts(unit: str) -> tuple[str, ...]:
    """Split a unit around the word that takes the plural."""
    found = _COMPOUND.fullmatch(unit)
    return found.groups("") if found else ("", unit, "")


def _with_head(unit: str, head: str) -> str:
    before, _, after = _parts(unit)
    return before.replace("-", " ") + head + after.replace("-", " ")


def _spellings(name: str) -> Wordings:
    """Add the British spelling, and "an hour" for "per hour"."""
    forms = [name, re.sub(r"(met|lit)er(?=s?\b)", r"\1re", name)]
    return distinct([*forms, *(re.sub(_PER_TIME, _once_a, form) for form in forms)])


def _once_a(rate: re.Match[str]) -> str:
    return with_article(rate[1])
