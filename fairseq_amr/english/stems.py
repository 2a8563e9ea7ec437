"""Groups the forms of a word. lemminflect is imported late because it is slow.

>>> stem_classes(["go", "inhibit", "went", "Inhibition", "cell", "cells"])
[0, 1, 0, 1, 4, 4]
"""

import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import Any

from fairseq_amr.limits import REMEMBERED_WORDS

_WRITTEN_ENDING = re.compile("(?<=.)(ie|le|[eily])$")


def stem_classes(words: Sequence[str], key: Callable[[str], str] | None = None) -> list[int]:
    """For each word, the index of the first word with the same stem, or the same `key`."""
    first: dict[str, int] = {}
    keys = map(key, words) if key else (stem(word.lower()) for word in words)
    return [first.setdefault(each, index) for index, each in enumerate(keys)]


@lru_cache(maxsize=REMEMBERED_WORDS)
def stem(word: str) -> str:
    """The stem of a lower-case word."""
    return _stemmer().stemWord(likely_lemma(word))


def opening_of_stem(stem: str) -> str:
    """What every lemma with this stem begins with, after any apostrophe.

    The stemmer cuts a word short, and then writes only a few endings, never as the first letter.

    >>> [opening_of_stem(stem(word)) for word in ("cats", "possibility", "happy", "be")]
    ['cat', 'possib', 'happ', 'b']
    """
    return _WRITTEN_ENDING.sub("", stem.lstrip("'"))


def likely_lemma(word: str) -> str:
    known = _lemmas_by_tag(word)  # for irregular forms, which a stemmer does not know
    return (known.get("VERB") or known.get("NOUN") or known.get("ADJ") or (word,))[0]


def lemmas(word: str) -> frozenset[str]:
    """Every word that this one may be an inflection of.

    >>> sorted(lemmas("leaves"))
    ['leaf', 'leave']
    """
    known = {lemma for each in _lemmas_by_tag(word).values() for lemma in each}
    return frozenset(known or {word.removesuffix("s")})


def name_adjectives(name: str) -> set[str]:
    """Guesses at the adjective of a lower-case name.

    >>> "italian" in name_adjectives("italy"), "german" in name_adjectives("germany")
    (True, True)
    """
    short = name.rstrip("aeiouy")
    guesses = {base + end for base in (name, short) for end in ("n", "an", "ian", "ese", "ish")}
    return guesses | {short if name.endswith("ny") else name}


@lru_cache(maxsize=REMEMBERED_WORDS)
def _lemmas_by_tag(word: str) -> dict[str, tuple[str, ...]]:
    from lemminflect import getAllLemmas

    return getAllLemmas(word)


@cache
def _stemmer() -> Any:
    from snowballstemmer import stemmer

    return stemmer("english")
