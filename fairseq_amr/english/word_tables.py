"""Facts about words that no spelling rule gives. `tables/README.md` has their sources and terms.

>>> "death" in related_words("die"), sorted(demonyms("netherlands"))
(True, ['dutch'])
"""

from functools import cache
from pathlib import Path

_FOLDER = Path(__file__).with_name("tables")


def related_words(lemma: str) -> frozenset[str]:
    """Return the nouns, verbs and adjectives that PropBank files under a lemma."""
    return _table("related_words.tsv").get(lemma, frozenset())


def demonyms(country: str) -> frozenset[str]:
    """Return the adjectives of a country, given its name. Both are in lower case."""
    return _table("demonyms.tsv").get(country, frozenset())


def arguments_of(roleset: str) -> list[str] | None:
    """Return the numbered roles of a roleset such as `give-up-07`, or None if PropBank lacks it."""
    numbers = _table("rolesets.tsv").get(roleset)
    return None if numbers is None else [f":ARG{n}" for n in sorted(numbers, key=int)]


@cache
def all_demonyms() -> frozenset[str]:
    return frozenset().union(*_table("demonyms.tsv").values())


@cache
def _table(name: str) -> dict[str, frozenset[str]]:
    lines = (_FOLDER / name).read_text(encoding="utf-8").lower().splitlines()
    return {key: frozenset(values) for key, *values in (line.split("\t") for line in lines)}
