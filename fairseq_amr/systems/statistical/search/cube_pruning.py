"""Cube pruning (Chiang 2007): the best sentences of a forest under a language model.

Cells are filled bottom up. An edge's candidates form a grid, with an axis for the ranked states of
each of its cells. The corners of all grids start in one queue; whatever is taken from it brings in
its neighbours, until `beam` have been taken. A beam that takes all makes the search exact.

A state's first words are scored without the context that they will get, and scored again once it
is known. States with the same first words and the same final context merge.
"""

import heapq
from collections.abc import Sequence

from fairseq_amr.faithful.pausing import give_way
from fairseq_amr.systems.statistical.lm.model import END, START
from fairseq_amr.systems.statistical.search.derivations import Backpointer, State
from fairseq_amr.systems.statistical.search.forest import Cell, Edge, bottom_up
from fairseq_amr.systems.statistical.search.scorer import Scorer
from fairseq_amr.systems.statistical.tokens import Words


class _Span(State):
    __slots__ = ("closing", "guess", "opening")

    def __init__(self, opening: Words, guess: float, closing: Words) -> None:
        super().__init__()
        self.opening = opening  # the words whose context is not all known
        self.guess = guess  # the probability that stands in for theirs
        self.closing = closing


def search_forest(root: Cell, scorer: Scorer, beam: int) -> State:
    """Every cell must have an edge."""
    chart: dict[Cell, list[_Span]] = {}
    for cell in bottom_up(root):
        give_way()
        chart[cell] = _fill(cell, chart, scorer, beam)
    goal, whole = State(), Edge([root])
    for span in chart[root]:
        probability, context = scorer.lm.extend((START,), span.opening)
        if len(span.opening) == scorer.lm.order - 1:
            context = span.closing
        probability += scorer.lm.extend(context, (END,))[0] - span.guess
        goal.backpointers.append(
            Backpointer(span.score + scorer.lm_weight * probability, whole, (span,))
        )
    goal.settle()
    return goal


def _fill(cell: Cell, chart: dict[Cell, list[_Span]], scorer: Scorer, beam: int) -> list[_Span]:
    edges = [(edge, scorer.edge(edge), [chart[tail] for tail in edge.tails]) for edge in cell.edges]
    queue: list[tuple[float, int, tuple[int, ...], Words, Words, tuple[_Span, ...]]] = []

    def offer(number: int, ranks: tuple[int, ...]) -> None:
        edge, score, axes = edges[number]
        tails = tuple(map(list.__getitem__, axes, ranks))
        gain, opening, closing = _join(edge, tails, scorer)
        heapq.heappush(queue, (-score - gain, number, ranks, opening, closing, tails))

    for number, (_, _, axes) in enumerate(edges):
        offer(number, (0,) * len(axes))
    spans: dict[tuple[Words, Words], _Span] = {}
    offered = set()
    for left in range(beam - 1, -1, -1):
        if not queue:
            break
        cost, number, ranks, opening, closing, tails = heapq.heappop(queue)
        edge, _, axes = edges[number]
        if (span := spans.get((opening, closing))) is None:
            guess = scorer.lm.extend((), opening)[0]
            span = spans[opening, closing] = _Span(opening, guess, closing)
        span.backpointers.append(Backpointer(-cost, edge, tails))
        for axis, rank in enumerate(ranks if left else ()):
            neighbour = (*ranks[:axis], rank + 1, *ranks[axis + 1 :])
            if rank + 1 < len(axes[axis]) and (number, neighbour) not in offered:
                offered.add((number, neighbour))
                offer(number, neighbour)
    for span in spans.values():
        span.settle()
    return sorted(spans.values(), key=lambda span: -span.score)


def _join(edge: Edge, tails: Sequence[_Span], scorer: Scorer) -> tuple[float, Words, Words]:
    """The tails' scores plus the language model's correction, and the two ends of the result."""
    extend, reach = scorer.lm.extend, scorer.lm.order - 1
    score = correction = 0.0
    opening: Words = ()
    context: Words = ()
    unused = iter(tails)
    for part in edge.parts:
        if isinstance(part, tuple):
            probability, context = extend(context, part)
            words = part
        else:
            tail = next(unused)
            words = tail.opening
            probability, context = extend(context, words)
            probability -= tail.guess
            score += tail.score
            if len(words) == reach:
                context = tail.closing
        correction += probability
        if len(opening) < reach:
            opening = (opening + words)[:reach]
    return score + scorer.lm_weight * correction, opening, context
