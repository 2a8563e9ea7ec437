"""The numbers that an English sentence states, in digits or in words.

The words are listed here because inflect takes nearly as long to import as torch does.

>>> sorted(map(float, numbers_in("Twenty-six of 1,500 ships, worth 2.5 million, came third.")))
[2.5, 3.0, 6.0, 20.0, 26.0, 1500.0, 2500000.0]
"""

import re
from fractions import Fraction

MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
IMPLICIT_ONE = frozenset({"a", "an", "single", "another", "each", "every", "per"})

_CARDINALS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety"
)
_ORDINALS = (
    "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth "
    "thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth "
    "thirtieth fortieth fiftieth sixtieth seventieth eightieth ninetieth"
)
CARDINALS, ORDINALS = (
    dict(zip(words.split(), [*range(20), *range(20, 100, 10)], strict=True))
    for words in (_CARDINALS, _ORDINALS)
)
_SMALL = {word: Fraction(value) for word, value in (CARDINALS | ORDINALS).items()}
_SMALL |= {"once": Fraction(1), "twice": Fraction(2), "half": Fraction(1, 2)}
_ZERO = Fraction(0)
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_DIGITS = r"[0-9]{1,30}(?:,[0-9]{3}){0,9}(?:\.[0-9]{1,30})?"
_TOKEN = re.compile(rf"{_DIGITS}|[a-z]+|[^\s-]")


def parse_number(text: str) -> Fraction | None:
    """The value of an unsigned number in digits."""
    return Fraction(text.replace(",", "")) if re.fullmatch(_DIGITS, text) else None


def number_word(value: int, *, ordinal: bool = False) -> str:
    """The word for a number from 0 to 20.

    >>> number_word(12), number_word(3, ordinal=True)
    ('twelve', 'third')
    """
    return (_ORDINALS if ordinal else _CARDINALS).split()[value]


def in_words(value: int) -> str:
    """Write out a number from 0 to 999,999.

    >>> in_words(42), in_words(2500), in_words(105)
    ('forty-two', 'two thousand five hundred', 'one hundred and five')
    """
    for scale in ("thousand", "hundred"):
        if value >= _SCALES[scale]:
            count, rest = divmod(value, _SCALES[scale])
            tail = f"{' and' * (rest < 100)} {in_words(rest)}" if rest else ""
            return f"{in_words(count)} {scale}{tail}"
    if value <= 20:
        return number_word(value)
    return leading_word(value) + (f"-{number_word(value % 10)}" if value % 10 else "")


def ordinal_in_words(value: int) -> str:
    """Write out a rank from 0 to 999,999.

    >>> ordinal_in_words(12), ordinal_in_words(21), ordinal_in_words(100)
    ('twelfth', 'twenty-first', 'one hundredth')
    """
    ranks = dict(zip(CARDINALS, ORDINALS, strict=True))
    return re.sub("[a-z]+$", lambda last: ranks.get(last[0], f"{last[0]}th"), in_words(value))


def ordinal_in_digits(value: int | str) -> str:
    """
    >>> [ordinal_in_digits(value) for value in (1, 12, 23)]
    ['1st', '12th', '23rd']
    """
    digits = str(value)
    endings = {} if digits[-2:-1] == "1" else {"1": "st", "2": "nd", "3": "rd"}
    return digits + endings.get(digits[-1], "th")


def leading_word(value: int) -> str:
    """The first word of a number that is written out.

    >>> leading_word(26), leading_word(5000), leading_word(150)
    ('twenty', 'five', 'one')
    """
    while value >= 100:
        value //= 1000 if value >= 1000 else 100
    return _CARDINALS.split()[value if value < 20 else 18 + value // 10]


def numbers_in(sentence: str) -> set[Fraction]:
    """Every number, and every compound that adjacent number words make."""
    found = set()
    total = part = _ZERO  # of "two thousand five hundred": 2000 and 500
    for token in _TOKEN.findall(sentence.lower()):
        if (value := parse_number(token) if token[0].isdigit() else _SMALL.get(token)) is not None:
            if token not in _SMALL or part % (10 if value < 10 else 100):
                total = part = _ZERO  # "two three" is two numbers
            part += value
            found.add(value)
        elif token in _SCALES:
            part = (part or Fraction(1)) * _SCALES[token]
            if _SCALES[token] >= 1000:
                total, part = total + part, _ZERO
        else:
            if token != "and":
                total = part = _ZERO
            continue
        found.add(total + part)
    return found
