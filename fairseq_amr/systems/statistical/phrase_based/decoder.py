"""Stack decoding (Koehn 2004). The sentence grows from the left, a phrase at a time.

Hypotheses that cover equally many source tokens compete in one stack. They are compared by their
score plus the *future cost*: the best that the uncovered tokens could score without context. A
phrase may start away from where the last one ended, at a cost for each token jumped, but must end
within the distortion limit of the first gap, so that the gap can always be reached again.

A stack is filled lazily, as in cube pruning: the language model sees only the likeliest extensions.
"""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import count
from typing import NamedTuple

from fairseq_amr.faithful.pausing import give_way
from fairseq_amr.systems.statistical.lm.model import END, START
from fairseq_amr.systems.statistical.search.derivations import Backpointer, State
from fairseq_amr.systems.statistical.search.forest import Cell, Edge
from fairseq_amr.systems.statistical.search.scorer import Scorer
from fairseq_amr.systems.statistical.tokens import Words

DISTORTION = "distortion"
DISTORTION_LIMIT = 6
Span = tuple[int, int]  # start and stop

_TRIED = 4  # extensions for each place in the beam
_PART = Cell()  # stands for a tail in the edges that only join


class _Option(NamedTuple):
    estimate: float  # its score, with the language model out of context
    words: Words
    state: State


class _Prefix(State):
    __slots__ = ("context", "covered", "future", "stop")

    def __init__(self, covered: int, stop: int, context: Words, future: float) -> None:
        super().__init__()
        self.covered = covered  # a bit for each source token
        self.stop, self.context, self.future = stop, context, future


# Cost, a tie-breaker, the prefix, the span, the option's rank, and the future cost after the span.
_Extension = tuple[float, int, _Prefix, Span, int, float]


def decode(phrases: Mapping[Span, Sequence[Edge]], scorer: Scorer, beam: int) -> State:
    """Each single token must have a phrase. The edges hold words alone."""
    return _Decoder(phrases, scorer).search(beam)


def future_costs(best: Mapping[Span, float], size: int) -> dict[Span, float]:
    """For every span, the best sum over phrases that tile it.

    >>> future_costs({(0, 1): -1.0, (1, 2): -2.0, (2, 3): -1.0, (0, 2): -2.5}, 3)[0, 3]
    -3.5
    """
    starts: list[list[int]] = [[] for _ in range(size + 1)]
    for start, stop in best:
        starts[stop].append(start)
    costs = {(start, start): 0.0 for start in range(size + 1)}
    for start in range(size):
        give_way()
        for stop in range(start + 1, size + 1):
            tilings = (costs[start, cut] + best[cut, stop] for cut in starts[stop] if cut >= start)
            costs[start, stop] = max(tilings)
    return costs


class _Decoder:
    def __init__(self, phrases: Mapping[Span, Sequence[Edge]], scorer: Scorer) -> None:
        self._scorer, self._size = scorer, max(stop for _, stop in phrases)
        self._options = {
            span: sorted(map(self._option, edges), key=lambda option: -option.estimate)
            for span, edges in phrases.items()
        }
        self._spans: list[list[Span]] = [[] for _ in range(self._size)]
        for span in sorted(phrases):
            self._spans[span[0]].append(span)
        best = {span: options[0].estimate for span, options in self._options.items()}
        self._future = future_costs(best, self._size)
        self._known_moves: dict[int, list[tuple[Span, float]]] = {}
        self._ticket = count()

    def search(self, beam: int) -> State:
        empty = _Prefix(0, 0, (START,), self._future[0, self._size])
        empty.backpointers.append(Backpointer(0.0, Edge([]), ()))
        stack = [empty]
        queues: list[list[_Extension]] = [[] for _ in range(self._size + 1)]
        for covered in range(self._size):
            give_way()
            for prefix in stack:
                for span, future in self._moves(prefix.covered):
                    if abs(span[0] - prefix.stop) <= DISTORTION_LIMIT:
                        extension = self._extension(prefix, span, 0, future)
                        queues[covered + span[1] - span[0]].append(extension)
            stack = self._fill(queues[covered + 1], beam)
        goal, whole = State(), Edge([_PART], kind="sentence")
        for prefix in stack:
            ending = self._scorer.lm_weight * self._scorer.lm.extend(prefix.context, (END,))[0]
            goal.backpointers.append(Backpointer(prefix.score + ending, whole, (prefix,)))
        goal.settle()
        return goal

    def _option(self, edge: Edge) -> _Option:
        words = tuple(word for part in edge.parts if isinstance(part, tuple) for word in part)
        state = State()
        state.backpointers.append(Backpointer(self._scorer.edge(edge), edge, ()))
        state.settle()
        guess = self._scorer.lm_weight * self._scorer.lm.extend((), words)[0]
        return _Option(state.score + guess, words, state)

    def _moves(self, covered: int) -> list[tuple[Span, float]]:
        if covered not in self._known_moves:
            self._known_moves[covered] = list(self._open_spans(covered))
        return self._known_moves[covered]

    def _open_spans(self, covered: int) -> Iterator[tuple[Span, float]]:
        """Those that may come next, each with the future cost of what it leaves."""
        first = (~covered & (covered + 1)).bit_length() - 1
        gaps, start = [], first
        for place in range(first, covered.bit_length()):
            if covered >> place & 1:
                gaps.append((start, place))
                start = place + 1
        gaps.append((start, self._size))
        future = self._future
        total = sum(future[gap] for gap in gaps)
        for low, high in gaps:
            for start in range(low, min(high, first + DISTORTION_LIMIT)):
                for _, stop in self._spans[start]:
                    if stop <= high and (start == first or stop <= first + DISTORTION_LIMIT):
                        rest = future[low, start] + future[stop, high] - future[low, high]
                        yield (start, stop), total + rest

    def _extension(self, prefix: _Prefix, span: Span, rank: int, future: float) -> _Extension:
        jump = self._scorer.weights[DISTORTION] * abs(span[0] - prefix.stop)
        promise = prefix.score + jump + self._options[span][rank].estimate + future
        return -promise, next(self._ticket), prefix, span, rank, future

    def _fill(self, queue: list[_Extension], beam: int) -> list[_Prefix]:
        heapq.heapify(queue)
        scorer = self._scorer
        merged: dict[tuple[int, int, Words], _Prefix] = {}
        for _ in range(_TRIED * beam):
            if not queue:
                break
            _, _, prefix, (start, stop), rank, future = heapq.heappop(queue)
            options, jump = self._options[start, stop], abs(start - prefix.stop)
            _, words, phrase = options[rank]
            probability, context = scorer.lm.extend(prefix.context, words)
            score = prefix.score + phrase.score + scorer.lm_weight * probability
            state = prefix.covered | (1 << stop) - (1 << start), stop, context
            if state not in merged:
                merged[state] = _Prefix(*state, future)
            score += scorer.weights[DISTORTION] * jump
            merged[state].backpointers.append(Backpointer(score, _joint(jump), (prefix, phrase)))
            if rank + 1 < len(options):
                heapq.heappush(queue, self._extension(prefix, (start, stop), rank + 1, future))
        queue.clear()
        for prefix in merged.values():
            prefix.settle()
        return sorted(merged.values(), key=lambda each: -each.score - each.future)[:beam]


@cache
def _joint(jump: int) -> Edge:
    return Edge([_PART, _PART], {DISTORTION: jump})
