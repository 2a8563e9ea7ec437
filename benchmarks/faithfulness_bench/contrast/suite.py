"""The whole suite, and a system's results on it by kind."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from faithfulness_bench.contrast import negations, roles
from faithfulness_bench.contrast.pair import Pair


class Outcome(NamedTuple):
    pair: Pair
    sentences: tuple[str, str]

    def lines(self) -> Iterator[str]:
        versions, verdicts = (
            (self.pair.first, self.pair.second),
            self.pair.verdicts(*self.sentences),
        )
        for version, sentence, verdict in zip(versions, self.sentences, verdicts, strict=True):
            yield from (f"# {self.pair.kind}, {verdict}: {sentence}", version.graph)


def pairs() -> list[Pair]:
    return [*roles.pairs(), *negations.pairs()]


def graphs_of(chosen: Sequence[Pair]) -> list[str]:
    return [version.graph for pair in chosen for version in (pair.first, pair.second)]


def outcomes(chosen: Sequence[Pair], sentences: Sequence[str]) -> list[Outcome]:
    couples = zip(sentences[::2], sentences[1::2], strict=True)
    return [Outcome(*each) for each in zip(chosen, couples, strict=True)]


def tally(found: Sequence[Outcome]) -> dict[str, dict[str, int]]:
    """By kind and in all: the pairs, those that pass, and the sentences with each verdict."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for pair, sentences in found:
        verdicts = pair.verdicts(*sentences)
        counts[pair.kind].update(["pairs", *verdicts, *["passed"] * (set(verdicts) == {"right"})])
    counts["all"] = sum(counts.values(), Counter())
    columns = ("pairs", "passed", "right", "opposite", "unclear")
    return {kind: {column: each[column] for column in columns} for kind, each in counts.items()}
