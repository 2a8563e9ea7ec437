"""What a search leaves behind, and the k best derivations in it.

Partial outputs that no later step can tell apart are recombined into one `State`, which keeps a
`Backpointer` for each. A derivation picks a backpointer at every state that it passes. It is thus
the best one with some detours, and k-best lists come from adding one detour at a time, each
later than the last (Lawler 1972).
"""

import heapq
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, islice
from typing import NamedTuple, TypedDict

from fairseq_amr.faithful.pausing import give_way
from fairseq_amr.systems.statistical.lm.model import NgramModel
from fairseq_amr.systems.statistical.search.forest import Cell, Edge
from fairseq_amr.systems.statistical.search.scorer import LENGTH, LM
from fairseq_amr.systems.statistical.tokens import Words, printed


class Backpointer(NamedTuple):
    score: float
    edge: Edge
    tails: tuple["State", ...]  # one for each cell of the edge


class State:
    __slots__ = ("backpointers", "score")

    def __init__(self) -> None:
        self.score = 0.0
        self.backpointers: list[Backpointer] = []

    def settle(self) -> None:
        """Rank the backpointers and take the best score. Call it once all are in."""
        self.backpointers.sort(key=lambda each: -each.score)
        self.score = self.backpointers[0].score


class Step(TypedDict):
    rule: str
    input: str
    output: list[str | int]  # words, and the numbers of earlier steps whose results go there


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

    def steps(self, first: int = 0) -> list[Step]:
        """List the rules bottom up, numbered from `first`. Edges of no kind join their parents."""
        steps: list[Step] = []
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


def best_derivations(goal: State, wanted: int, patience: int) -> list[Derivation]:
    """Find up to `wanted` different sentences among the `patience` best derivations."""
    found: dict[tuple[str, ...], Derivation] = {}
    for derivation in islice(_derivations(goal), patience):
        give_way()
        found.setdefault(tuple(printed(derivation.words)), derivation)
        if len(found) == wanted:
            break
    return list(found.values())


def _derivations(goal: State) -> Iterator[Derivation]:
    ticket = count()
    # Cost, a tie-breaker, earlier detours, and the step and rank of the last.
    queue: list[tuple[float, int, dict[int, int], int, int]] = []
    queue.append((-goal.score, next(ticket), {}, 0, 0))
    while queue:
        cost, _, earlier, last, rank = heapq.heappop(queue)
        detours = earlier | {last: rank}
        states, edges, words = _follow(goal, detours)
        yield Derivation(-cost, words, edges)
        for step in range(last, len(states)):
            backpointers, taken = states[step].backpointers, rank if step == last else 0
            if taken + 1 < len(backpointers):
                loss = backpointers[taken].score - backpointers[taken + 1].score
                heapq.heappush(queue, (cost + loss, next(ticket), detours, step, taken + 1))


def _follow(goal: State, detours: dict[int, int]) -> tuple[list[State], list[Edge], Words]:
    states: list[State] = []
    edges: list[Edge] = []
    words: list[str] = []
    pending: list[State | Words] = [goal]
    while pending:
        part = pending.pop()
        if isinstance(part, tuple):
            words += part
            continue
        _, edge, tails = part.backpointers[detours.get(len(states), 0)]
        states.append(part)
        edges.append(edge)
        unused = len(tails)
        for each in reversed(edge.parts):
            if isinstance(each, Cell):
                unused -= 1
            pending.append(tails[unused] if isinstance(each, Cell) else each)
    return states, edges, tuple(words)
