"""Which sentences a faithful search asks for again."""

import pytest

from fairseq_amr.faithful.system import Attempt, Costs, Proposal, Retries, System
from fairseq_amr.model import Model

SMALL = ["red", "old", "tall"]
LARGE = [*SMALL, *(f"{a}{b}ish" for a in ("gl", "sp", "tr", "kw", "fl") for b in "aeiou")]
FRUGAL = Retries(slight_ignored=1.5, most_faults=3)


class Stubborn(System):
    costs, attempts, canonical = Costs(10.0, 6.0, 2.0), (Attempt(), Attempt(widening=2)), True

    def __init__(self, sentence, retries):
        self.sentence, self.retries, self.asked = sentence, retries, 0

    def propose(self, graphs, request, attempt):
        self.asked += 1
        yield 0, [Proposal(sentence=self.sentence)]

    def combined(self, parts):
        return parts[0].score, {}


@pytest.mark.parametrize(
    ("words", "unsaid", "verb", "usual", "frugal"),
    [
        (SMALL, 0, "do not sleep", 1, 1),
        (SMALL, 1, "do not sleep", 2, 1),
        (SMALL, 2, "do not sleep", 2, 2),
        (SMALL, 3, "sleep", 2, 2),
        (LARGE, 3, "do not sleep", 1, 1),
        (LARGE, 2, "sleep", 2, 2),
        (LARGE, 3, "sleep", 2, 1),
    ],
)
def test_the_number_of_attempts(words, unsaid, verb, usual, frugal):
    modifiers = " ".join(f":mod (m{n} / {word})" for n, word in enumerate(words))
    graph = f"(s / sleep-01 :polarity - :ARG0 (c / cat {modifiers}))"
    for retries, attempts in ((Retries(), usual), (FRUGAL, frugal)):
        system = Stubborn(f"The {' '.join(words[unsaid:])} cats {verb}.", retries)
        Model(system).generate_scored([graph])
        assert system.asked == attempts
