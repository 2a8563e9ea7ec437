"""Different wordings of one graph, each of which passes the check.

Rules rearrange the best sentence. If that gives too few, the system proposes alternatives. Most of
those are no paraphrases: they fail the check, are broken or far less likely, change a tense or a
preposition, or differ only in a comma. The rest are chosen one at a time, each for being likely
and for being unlike those before it, as in maximal marginal relevance.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice, product
from random import Random

from fairseq_amr.english.likeness import Outline, distance, is_tidy, keeps_to, outline
from fairseq_amr.faithful.faults import Judge
from fairseq_amr.faithful.pausing import give_way
from fairseq_amr.faithful.rearranging import rearrangements
from fairseq_amr.faithful.system import Proposal, Request, System
from fairseq_amr.graph.graph import Graph
from fairseq_amr.graph.line import encode_line
from fairseq_amr.grounding.hints import shown_hints
from fairseq_amr.grounding.matcher import Matcher

# In margins of score: the worth of a wholly new wording, and the most that chance adds to any.
_VARIETY, _LUCK = 2.0, 1.0


def paraphrases(system: System, graph: Graph, best: Proposal, request: Request) -> list[Proposal]:
    """List the best sentence of a graph, which has been judged, and then its paraphrases."""
    wanted = request.paraphrases - _passes(best)
    if wanted < 1:
        return [best]
    chance = Random(" ".join([str(request.seed), *encode_line(graph)]))
    pool = _Pool(system, graph, best)
    if _passes(best):
        pool.add_rearrangements(best)
    if len(pool.found) < wanted:
        for each in pool.add_alternatives(system.alternatives(graph, best, request, chance)):
            pool.add_rearrangements(each)
    return [best, *pool.most_varied(wanted, chance)]


def combinations(parts: Sequence[list[Proposal]], count: int) -> list[list[Proposal]]:
    """Put the `paraphrases` of a graph's parts together, changing all parts at once if possible.

    The first has the best sentence of each part. It does not count if it fails the check.
    """
    pools = [[each for each in part if _passes(each)] for part in parts]
    first = [part[0] for part in parts]
    if not all(pools):
        return [first]
    sizes = list(map(len, pools))
    in_step = (tuple(turn % size for size in sizes) for turn in range(max(sizes)))
    choices = chain(in_step, islice(product(*map(range, sizes)), count))
    found = [
        [pool[place] for pool, place in zip(pools, places, strict=True)]
        for places in list(dict.fromkeys(choices))[:count]
    ]
    return found if all(map(_passes, first)) else [first, *found]


def _passes(proposal: Proposal) -> bool:
    return proposal.faults is not None and not (proposal.faults.total or proposal.faults.grave)


class _Pool:
    """The paraphrases of one sentence that have been found so far, each under its outline."""

    def __init__(self, system: System, graph: Graph, best: Proposal) -> None:
        self._system, self._graph, self._best = system, graph, best
        self._judge = Judge(graph, system.insistence)
        self._taken = [outline(best.sentence)] * _passes(best)
        self.found: dict[Outline, Proposal] = {}

    def add_rearrangements(self, proposal: Proposal) -> None:
        for sentence in rearrangements(self._graph, proposal.sentence):
            self._add(self._system.respelled(proposal, self._graph, sentence))

    def add_alternatives(self, proposals: Iterable[Proposal]) -> Iterator[Proposal]:
        """Yield those that are kept. If the best sentence fails, the first is the one to match."""
        top = self._best if _passes(self._best) else None
        for each in sorted(proposals, key=lambda each: -each.score):
            if top and not self._is_close(each, top):
                continue
            if not is_tidy(each.sentence, like=(top or self._best).sentence):
                continue
            is_alike = self._is_new(each.sentence) and self._keeps_tense_and_number(each.sentence)
            if is_alike and (kept := self._add(each)):
                top = top or kept
                yield kept

    def most_varied(self, wanted: int, chance: Random) -> list[Proposal]:
        taken = list(self._taken)
        worth = {
            key: _LUCK * chance.random() - self._system.shortfall(each, self._best)
            for key, each in self.found.items()
        }

        def merit(key: Outline) -> float:
            return worth[key] + _VARIETY * min((distance(key, each) for each in taken), default=0)

        for _ in range(min(wanted, len(worth))):
            taken.append(max(worth, key=merit))
            del worth[taken[-1]]
        return [self.found[key] for key in taken[len(self._taken) :]]

    def _is_close(self, proposal: Proposal, top: Proposal) -> bool:
        is_likely = self._system.shortfall(proposal, top) <= 1
        return is_likely and keeps_to(proposal.sentence, like=top.sentence)

    def _is_new(self, sentence: str) -> bool:
        key = outline(sentence)
        return key not in self.found and key not in self._taken

    def _add(self, proposal: Proposal) -> Proposal | None:
        if not self._is_new(proposal.sentence):
            return None
        give_way()
        judged = self._system.judged(proposal, self._graph, self._judge)
        assert judged.faults is not None and self._best.faults is not None
        is_exact = _passes(judged) and judged.faults.doubts <= self._best.faults.doubts
        if not (is_exact and self._is_new(judged.sentence)):
            return None
        self.found[outline(judged.sentence)] = judged
        return judged

    def _keeps_tense_and_number(self, sentence: str) -> bool:
        usual = self._usual_forms
        return all(usual.get(key, value) == value for key, value in self._forms(sentence).items())

    @cached_property
    def _matcher(self) -> Matcher:
        return Matcher(self._graph)

    @cached_property
    def _usual_forms(self) -> dict[tuple[int, str], str]:
        return self._forms(self._best.sentence)

    def _forms(self, sentence: str) -> dict[tuple[int, str], str]:
        give_way()
        hints = shown_hints(self._matcher.match(sentence))
        return {(hint.node, hint.role): hint.value for hint, _ in hints}
