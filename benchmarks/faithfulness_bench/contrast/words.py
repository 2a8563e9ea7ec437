"""The everyday words that fill the templates."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple, TypeVar

_T = TypeVar("_T")


class Word(NamedTuple):
    amr: str  # a concept, or with its roles the inside of a bracket
    forms: tuple[str, ...]  # the lemmas that may say it

    def node(self, variable: str, roles: str = "") -> str:
        inside = self.amr.replace("(n /", f"({variable}n /")
        return f"({variable} / {inside} {roles}".rstrip() + ")"


class Verb(NamedTuple):
    word: Word
    subject: str = ":ARG0"

    def clause(self, variable: str, subject: str, roles: str = "") -> str:
        return self.word.node(variable, f"{self.subject} {subject} {roles}")


Event = tuple[Word, Verb]


def concepts(text: str) -> list[Word]:
    """Each is a concept, with other words for it after slashes."""
    entries = (entry.split("/") for entry in text.split())
    return [Word(first, (first.split("-")[0], *others)) for first, *others in entries]


def names(kind: str, text: str) -> list[Word]:
    return [Word(f'{kind} :name (n / name :op1 "{n}")', (n.lower(),)) for n in text.split()]


def keys_of(**symbols: Word) -> dict[str, str]:
    return {form: symbol for symbol, word in symbols.items() for form in word.forms}


def couples(items: Sequence[_T], start: int = 0) -> Iterator[tuple[_T, _T]]:
    """Two different items at a time, without end, and other couples on each lap."""
    for step in count(start):
        lap, place = divmod(step, len(items))
        yield items[place], items[(place + 1 + (2 * lap + 2) % (len(items) - 1)) % len(items)]


_NOUNS = concepts("boy girl doctor/physician woman/lady king nurse child/kid soldier pilot man")
_NAMES = names("person", "Anna Tom Maria David Sara Omar Lucy Peter Emma")
# Two names, two nouns and one of each all occur as couples.
PEOPLE = [*_NOUNS[:5], *_NAMES[:5], *_NOUNS[5:], *_NAMES[5:]]
COMMON_PEOPLE = _NOUNS
PLACES = [
    *names("city", "Paris London Berlin Tokyo Madrid Boston"),
    *concepts("school station park village airport hotel"),
]
THINGS = concepts("book letter key apple ticket picture/photo bag")
OBJECTS = concepts("box chair lamp basket mirror shelf bottle")
ACTIONS = [
    *map(Verb, concepts("sing-01/song cry-02/weep leave-11/depart/departure dance-01 sleep-01")),
    Verb(concepts("arrive-01/arrival")[0], ":ARG1"),
    *map(Verb, concepts("laugh-01/laughter swim-01 smile-01 work-01 shout-01/yell")),
]


def events(start: int) -> Iterator[tuple[Event, Event]]:
    """Two people who do different things."""
    people, actions = couples(PEOPLE, start), couples(ACTIONS, start)
    return (((x, v), (y, w)) for (x, y), (v, w) in zip(people, actions, strict=True))
