"""Tables of extracted rules, for every system that has them.

A rule's source is a string that its system makes from some concepts, which are thereby numbered.
Its target is a *template*: words, each with the number of the concept that it says or none for a
filler, and slots, each with the number of the concept whose phrase goes there.

>>> " ".join([filler("the"), slot(1), said(0, ("wants",)), filler("to"), slot(2)])
'|the 1| 0|wants |to 2|'
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from fairseq_amr.limits import REMEMBERED_WORDS
from fairseq_amr.systems.statistical.lexicon import Choices
from fairseq_amr.systems.statistical.search.forest import Cell, Symbol
from fairseq_amr.systems.statistical.stored import Rules
from fairseq_amr.systems.statistical.tokens import Words

WEIGHTS = {"target given source": 0.4, "source given target": 0.1, "rarity": -0.3}

_MOST_TARGETS = 12


def filler(*words: str) -> str:
    return " ".join(f"|{word}" for word in words)


def said(number: int, words: Words) -> str:
    return " ".join(f"{number}|{word}" for word in words)


def slot(number: int) -> str:
    return f"{number}|"


class RuleCounts:
    def __init__(self) -> None:
        self._counts: dict[str, Counter[str]] = defaultdict(Counter)

    def add(self, source: str, pieces: Sequence[str]) -> None:
        self._counts[source][" ".join(filter(None, pieces))] += 1

    def stored(self) -> Rules:
        """Map each source to a line for each target: the counts of rule, source and target first.

        One string for each source loads many times faster than lists would.
        """
        wordings = {t: _wording(t) for targets in self._counts.values() for t in targets}
        totals: Counter[str] = Counter()
        for targets in self._counts.values():
            for target, count in targets.items():
                totals[wordings[target]] += count
        return {
            source: "\n".join(
                f"{count} {targets.total()} {totals[wordings[target]]} {target}"
                for target, count in targets.most_common(_MOST_TARGETS)
            )
            for source, targets in self._counts.items()
        }


def _wording(template: str) -> str:
    return " ".join(piece.partition("|")[2] for piece in template.split())


class Rule(NamedTuple):
    pieces: tuple[tuple[int, Words], ...]  # number, or -1 for fillers; words, or none for a slot
    features: dict[str, float]

    def apply(
        self, parts: Sequence[Choices | Cell | None]
    ) -> tuple[list[Symbol], dict[str, float]] | None:
        """Return the output and its features, or None if the lexicon refuses a concept's words.

        The parts are numbered as the source's concepts are: the choices for one that the rule says,
        a cell for one that fills a slot, and None for anything else.
        """
        symbols: list[Symbol] = []
        features = self.features | {"form": 0.0, "tag": 0.0, "wordless": 0.0}
        worded = {number for number, _ in self.pieces}
        concepts = (n for n, part in enumerate(parts) if isinstance(part, Choices))
        wordless = ((n, ()) for n in concepts if n not in worded)
        for number, words in (*self.pieces, *wordless):
            part = parts[number] if number >= 0 else None
            if isinstance(part, Cell):
                symbols.append(part)
            elif part is None:
                symbols += words
            elif form := part.form(words):
                symbols += form.words
                for name, value in form.features.items():
                    features[name] += value
            else:
                return None
        return symbols, features


class RuleTable:
    def __init__(self, stored: Rules) -> None:
        self._stored = stored

    def __getitem__(self, source: str) -> tuple[Rule, ...]:
        """Return the rules for a source, the most frequent first."""
        return _parse(self._stored[source]) if source in self._stored else ()


@lru_cache(maxsize=REMEMBERED_WORDS)
def _parse(lines: str) -> tuple[Rule, ...]:
    rules = []
    for line in lines.split("\n"):
        fields = line.split()
        count, of_source, of_target = map(int, fields[:3])
        features = {  # adding 1 keeps a rule that was seen once from being certain
            "target given source": math.log(count / (of_source + 1)),
            "source given target": math.log(count / (of_target + 1)),
            "rarity": 1 / count,
        }
        rules.append(Rule(tuple(_pieces(fields[3:])), features))
    return tuple(rules)


def _pieces(fields: list[str]) -> Iterator[tuple[int, Words]]:
    for owner, run in groupby((field.partition("|") for field in fields), key=itemgetter(0)):
        yield int(owner or -1), tuple(word for _, _, word in run if word)
