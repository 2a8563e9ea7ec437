"""What a search leaves behind, and the k best derivations in it.

Hypotheses that no later step can tell apart merge into one `Item`, which keeps each as a `Way`. A
derivation picks a way at every item that it passes. It is thus the best one with some detours, and
k-best lists come from adding one detour at a time, each later than the last (Lawler 1972).
"""

import heapq
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, islice
from typing import Any, NamedTuple

from fairseq_amr.systems.statistical.lm.model import NgramModel
from fairseq_amr.systems.statistical.search.forest import Cell, Edge
from fairseq_amr.systems.statistical.search.scorer import LENGTH, LM
from fairseq_amr.systems.statistical.tokens import Words, printed


class Way(NamedTuple):
    score: float
    edge: Edge
    tails: tuple["Item", ...]  # one for each cell of the edge


class Item:
    __slots__ = ("score", "ways")

    def __init__(self) -> None:
        self.score = 0.0
        self.ways: list[Way] = []

    def settle(self) -> None:
        """To be called once all ways are in."""
        self.ways.sort(key=lambda way: -way.score)
        self.score = self.ways[0].score


@dataclass(frozen=True)
class Derivation:
    score: float
    words: Words
    edges: list[Edge]  # each before those that fill its cells

    def features(self, lm: NgramModel) -> dict[str, float]:
        features = defaultdict(float, {LM: lm.sentence(self.words), LENGTH: len(self.words)})
        for edge in self.edges:
            for name, value in edge.features.items():
                features[name] += value
        return dict(features)

    def steps(self, first: int = 0) -> list[dict[str, Any]]:
        """The rules, bottom up. In an output, a number stands for the result of an earlier step.

        Steps are numbered from `first`. An edge of no kind is folded into the one above it.
        """
        steps: list[dict[str, Any]] = []
        open_edges: list[tuple[Edge, Iterator[Words | Cell], list[str | int]]] = []
        for edge in self.edges:
            open_edges.append((edge, iter(edge.parts), []))
            while open_edges:
                edge, parts, output = open_edges[-1]
                if isinstance(part := next(parts, None), Cell):
                    break
                if part is not None:
                    output += printed(part)
                    continue
                open_edges.pop()
                if edge.kind:
                    steps.append({"rule": edge.kind, "input": edge.source, "output": output})
                if open_edges:
                    open_edges[-1][2].extend([first + len(steps) - 1] if edge.kind else output)
        return steps


def best_derivations(goal: Item, wanted: int, patience: int) -> list[Derivation]:
    """The best derivation of each of the best sentences, among the `patience` best derivations."""
    found: dict[tuple[str, ...], Derivation] = {}
    for derivation in islice(_derivations(goal), patience):
        found.setdefault(tuple(printed(derivation.words)), derivation)
        if len(found) == wanted:
            break
    return list(found.values())


def _derivations(goal: Item) -> Iterator[Derivation]:
    ticket = count()
    # Cost, a tie-breaker, earlier detours, and the step and rank of the last.
    queue: list[tuple[float, int, dict[int, int], int, int]] = [
        (-goal.score, next(ticket), {}, 0, 0)
    ]
    while queue:
        cost, _, earlier, last, rank = heapq.heappop(queue)
        detours = earlier | {last: rank}
        items, edges, words = _follow(goal, detours)
        yield Derivation(-cost, words, edges)
        for step in range(last, len(items)):
            ways, taken = items[step].ways, rank if step == last else 0
            if taken + 1 < len(ways):
                loss = ways[taken].score - ways[taken + 1].score
                heapq.heappush(queue, (cost + loss, next(ticket), detours, step, taken + 1))


def _follow(goal: Item, detours: dict[int, int]) -> tuple[list[Item], list[Edge], Words]:
    items: list[Item] = []
    edges: list[Edge] = []
    words: list[str] = []
    pending: list[Item | Words] = [goal]
    while pending:
        part = pending.pop()
        if isinstance(part, tuple):
            words += part
            continue
        _, edge, tails = part.ways[detours.get(len(items), 0)]
        items.append(part)
        edges.append(edge)
        unused = len(tails)
        for each in reversed(edge.parts):
            if isinstance(each, Cell):
                unused -= 1
            pending.append(tails[unused] if isinstance(each, Cell) else each)
    return items, edges, tuple(words)
