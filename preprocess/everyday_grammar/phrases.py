"""A piece of a graph with its words, and the random draws that make one."""

import random
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from fairseq_amr.english.inflection import inflections
from fairseq_amr.english.numbers import number_word

_T = TypeVar("_T")


class Phrase(NamedTuple):
    graph: str  # in PENMAN
    text: str
    variable: str = ""
    plural: bool = False

    def having(self, *edges: str, text: str = "") -> "Phrase":
        return self._replace(graph=f"{self.graph[:-1]} {' '.join(edges)})", text=text or self.text)

    def mention(self) -> "Phrase":
        """For a re-entrancy."""
        return self._replace(graph=self.variable)


class Draw:
    """One graph's worth of variables."""

    def __init__(self, chance: random.Random) -> None:
        self.chance = chance
        self._initials: Counter[str] = Counter()
        self._used: set[str] = set()

    def node(self, concept: str, *edges: str, text: str = "") -> Phrase:
        self._initials[concept[0]] += 1
        count = self._initials[concept[0]]
        variable = concept[0] + (str(count) if count > 1 else "")
        return Phrase(f"({variable} / {' '.join([concept, *edges])})", text, variable)

    def leaf(self, concept: str, *edges: str) -> str:
        return self.node(concept, *edges).graph

    def pick(self, words: str) -> str:
        """One that this graph lacks so far, if there is any."""
        choices = words.split()
        word = self.chance.choice([each for each in choices if each not in self._used] or choices)
        self._used.add(word)
        return word.replace("+", " ")

    def maybe(self, probability: float) -> bool:
        return self.chance.random() < probability

    def one_of(self, weights: dict[Callable[["Draw"], _T], float]) -> _T:
        (rule,) = self.chance.choices(list(weights), list(weights.values()))
        return rule(self)


def lemma(concept: str) -> str:
    return concept.partition("-")[0]


def form(word: str, tag: str) -> str:
    """By its Penn Treebank tag."""
    guess = "verb" if tag.startswith("V") else "noun"
    return inflections(word, guess).get(tag) or word + {"NNS": "s", "VBZ": "s"}.get(tag, "ed")


def counted(number: int, noun: str) -> str:
    amount = number_word(number) if number <= 10 else str(number)
    return f"{amount} {form(noun, 'NNS') if number > 1 else noun}"


def indefinite(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"
