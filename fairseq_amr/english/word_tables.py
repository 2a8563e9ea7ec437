"""Facts about words that no spelling rule gives. `tables/README.md` has their sources and terms.

>>> "death" in related_words("die"), sorted(demonyms("netherlands"))
(True, ['dutch'])
"""

from functools import cache
from pathlib import Path

_FOLDER = Path(__file__).with_name("tables")


def related_words(lemma: str) -> frozenset[str]:
    """Return the nouns, verbs and adjectives that PropBank files under a lemma."""
    return table("related_words.tsv").get(lemma, frozenset())


def demonyms(country: str) -> frozenset[str]:
    """Return the adjectives of a country, given its name. Both are in lower case."""
    return table("demonyms.tsv").get(country, frozenset())


def arguments_of(roleset: str) -> list[str] | None:
    """Return the numbered roles of a roleset such as `give-up-07`, or None if PropBank lacks it."""
    numbers = table("rolesets.tsv").get(roleset)
    return None if numbers is None else [f":ARG{n}" for n in sorted(numbers, key=int)]


def argument_names(roleset: str) -> dict[int, str]:
    """Say in a few words what each numbered role of a roleset is, as far as PropBank tells."""
    named = (each.partition(" ") for each in table("role_names.tsv").get(roleset, ()))
    return {int(number): name for number, _, name in named}


@cache
def all_demonyms() -> frozenset[str]:
    return frozenset().union(*table("demonyms.tsv").values())


@cache
def table(name: str) -> dict[str, frozenset[str]]:
    """Return a whole file of `tables/`, in lower case."""
    lines = (_FOLDER / name).read_text(encoding="utf-8").lower().splitlines()
    return {key: frozenset(values) for key, *values in (line.split("\t") for line in lines)}
