"""The usual ways to write a number, alone or in a range, with or without a unit.

Every function lists the wordings of one value, the usual one first, and lists none for a value
that it does not understand.

>>> written(Amount(("7500000000",)))[:2]
('7.5 billion', '7,500,000,000')
>>> written(Amount(("6", "9"), RANGE), [Notation("{}%", is_sign=True)])[:2]
('6% to 9%', '6 to 9%')
"""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from fairseq_amr.english.articles import starts_with_a_vowel_sound
from fairseq_amr.english.numbers import in_words, ordinal_in_digits, ordinal_in_words

Wordings = tuple[str, ...]

RANGE = ("{} to {}", "{}-{}", "{}–{}")
BETWEEN = ("between {} and {}",)
UP_TO_TEN = frozenset(map(Decimal, range(11)))
UP_TO_TWENTY = frozenset(map(Decimal, range(21)))
UP_TO_TWENTY_AND_TENS = UP_TO_TWENTY | frozenset(map(Decimal, range(30, 100, 10)))

_NUMBER = re.compile(r"(-?)(0|[1-9][0-9]{0,14})(\.[0-9]{1,12})?")
_FRACTION = re.compile("([1-9])/([2-9]|10)")
_SCALES = (("trillion", 12), ("billion", 9), ("million", 6))


class Amount(NamedTuple):
    numbers: tuple[str, ...]  # as a graph has them
    frames: Wordings = ("{}",)  # with a gap for each number: "about {}", "{} to {}"


class Notation(NamedTuple):
    """One way to write a unit beside a number."""

    pattern: str = "{}"  # "{} km", "${}"
    is_sign: bool = False  # it goes with digits only, and with both ends of a range
    spelled: Container[Decimal] = ()  # the numbers that are usually written out before it
    places: int = 0  # the fewest decimals of a number that has any: "$2.50"


def written(amount: Amount, notations: Sequence[Notation] = (Notation(),)) -> Wordings:
    """List the wordings of an amount in each notation."""
    if not all(map(_NUMBER.fullmatch, amount.numbers)):
        return ()
    return distinct(
        frame.format(*ends)
        for frame in amount.frames
        for notation in notations
        for ends in _ends(amount.numbers, notation)
        if " " in frame or frame == "{}" or ends[0][-1].isdigit() or notation.is_sign
    )


def counts(amount: Amount) -> Wordings:
    """List the wordings of a number of things.

    >>> counts(Amount(("3",))), counts(Amount(("2/3",)))
    (('three', '3'), ('two-thirds', 'two thirds', '2/3'))
    """
    if len(amount.numbers) == 1 and (parts := shares(amount.numbers[0])):
        return distinct(frame.format(share) for frame in amount.frames for share in parts)
    return written(amount, [Notation(spelled=UP_TO_TWENTY)])


def labels(number: str) -> Wordings:
    """List the wordings of a number that may be a year or a code, and so keeps its digits.

    >>> labels("48213"), labels("7")
    (('48213', '48,213'), ('7', 'seven'))
    """
    others = written(Amount((number,)))
    return distinct([number, *others]) if others else ()


def times(amount: Amount) -> Wordings:
    """List the ways to say how often.

    >>> times(Amount(("2",))), times(Amount(("3",)))
    (('twice', 'two times', '2 times'), ('three times', '3 times'))
    """
    word = {"1": "once", "2": "twice"}.get(" ".join(amount.numbers))
    noun = "time" if word == "once" else "times"
    words = [frame.format(word) for frame in amount.frames if word]
    return (*words, *written(amount, [Notation(f"{{}} {noun}", spelled=UP_TO_TWENTY)]))


def ranks(number: str) -> Wordings:
    """List the wordings of an ordinal. A negative one counts from the end.

    >>> ranks("3"), ranks("42"), ranks("-2")[0]
    (('third', '3rd'), ('42nd', 'forty-second'), 'second to last')
    """
    if not re.fullmatch("-?[1-9][0-9]{0,5}", number):
        return ()
    value = abs(int(number))
    forms = (ordinal_in_words(value), ordinal_in_digits(f"{value:,}"))
    forms = forms if value <= 20 else forms[::-1]
    if number == "-1":
        return ("last", "final")
    if number.startswith("-"):
        ends = (" to last", "-to-last", " last", "-last")
        return (*(form + end for form in forms for end in ends), *["penultimate"] * (value == 2))
    return forms


def scores(numbers: Sequence[str]) -> Wordings:
    """List the wordings of a game's or a vote's result.

    >>> scores(["3", "1"])[0], scores(["3", "1"])[-1]
    ('3-1', 'three to one')
    """
    if len(numbers) < 2 or not all(re.fullmatch("0|[1-9][0-9]{0,5}", n) for n in numbers):
        return ()
    spoken = " to ".join(in_words(int(number)) for number in numbers)
    return (*(mark.join(numbers) for mark in ("-", "–", ":", " to ")), spoken)


def multiples(number: str) -> Wordings:
    """List the wordings of an unknown multiple of a round number.

    >>> multiples("10000"), multiples("7")
    (('tens of thousands',), ())
    """
    names = {"10": "tens", "12": "dozens", "100": "hundreds"}
    for scale, zeros in (*_SCALES, ("thousand", 3)):
        for lead, prefix in ((1, ""), (10, "tens of "), (100, "hundreds of ")):
            names[str(lead * 10**zeros)] = f"{prefix}{scale}s"
    return (names[number],) if number in names else ()


def with_article(noun: str) -> str:
    """Put "a" or "an" before the name of a unit."""
    return f"{'an' if starts_with_a_vowel_sound(noun) else 'a'} {noun}"


def distinct(wordings: Iterable[str]) -> Wordings:
    return tuple(dict.fromkeys(wordings))


def _ends(numbers: Sequence[str], notation: Notation) -> Iterator[list[str]]:
    """Write all numbers in one style at a time, with the unit on the last or on each."""
    spellings = [_spellings(number, notation) for number in numbers]
    for style in _styles(numbers, notation):
        if all(style in each for each in spellings):
            *others, last = (each[style] for each in spellings)
            shared = [*others, _marked(last, notation)]
            repeated = [*(_marked(other, notation) for other in others), shared[-1]]
            yield from (repeated, shared) if notation.is_sign else (shared, repeated)


def _marked(number: str, notation: Notation) -> str:
    sign = "-" * number.startswith("-")  # "-$5"
    return sign + notation.pattern.format(number.removeprefix("-"))


def _styles(numbers: Sequence[str], notation: Notation) -> list[str]:
    in_digits = ["scaled", "grouped", "digits"]
    if notation.is_sign:
        is_glued = notation.pattern.startswith("{}") and not notation.pattern.startswith("{} ")
        return in_digits[1:] if is_glued else in_digits  # no "5 millionkm"
    if abs(Decimal(numbers[0])) < 1000 and Decimal(numbers[-1]) >= 10**6:
        in_digits = ["grouped", "scaled", "digits"]  # "2 to 3 million" starts at 2,000,000
    if all(Decimal(number) in notation.spelled for number in numbers):
        return ["words", *in_digits, "a", "halves", "minus"]
    return [*in_digits, "words", "a", "halves", "minus"]


def _spellings(number: str, notation: Notation) -> dict[str, str]:
    """Write a number in each style that suits it."""
    sign, whole, decimals = (part or "" for part in _NUMBER.findall(number)[0])
    value = int(whole)
    padded = decimals and decimals.ljust(1 + notation.places, "0")
    found = {"grouped": f"{sign}{value:,}{padded}", "digits": number}
    lead, scale = _in_millions(value) if not decimals else (whole, "")
    found["scaled"] = f"{sign}{lead} {scale}" if scale else found["grouped"]
    if sign:
        found["minus"] = f"minus {whole}{decimals}"
    elif decimals == ".5" and 0 < value < 100:
        found["halves"] = f"{in_words(value)} and a half"
    elif not decimals and lead.isdigit() and (int(lead) < 1000 or _is_round(int(lead))):
        found["words"] = f"{in_words(int(lead))} {scale}".strip()
        if found["words"].startswith("one "):
            found["a"] = "a" + found["words"].removeprefix("one")
        elif value == 12:
            found["a"] = "a dozen"
    return found


def _is_round(value: int) -> bool:
    return value < 10**6 and value % 100 == 0


def _in_millions(value: int) -> tuple[str, str]:
    """Split 7500000000 into "7.5" and "billion", where two decimals lose nothing."""
    for scale, zeros in _SCALES:
        if value >= 10**zeros:
            is_exact = value % 10 ** (zeros - 2) == 0
            return (str(Decimal(value) / 10**zeros), scale) if is_exact else (str(value), "")
    return str(value), ""


def shares(number: str) -> Wordings:
    """List the wordings of a simple fraction such as 2/3."""
    fraction = _FRACTION.fullmatch(number)
    if not fraction or int(fraction[1]) >= int(fraction[2]):
        return ()
    count, parts = int(fraction[1]), int(fraction[2])
    part = {2: "half", 4: "quarter"}.get(parts) or ordinal_in_words(parts)
    forms = [f"{in_words(count)}{mark}{part}{'s' * (count > 1)}" for mark in "- "]
    if count == 1:
        forms.insert(0, part if parts == 2 else with_article(part))
    return (*forms, number)
