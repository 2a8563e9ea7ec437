"""How bad a sentence is, by the matcher's findings. Faithful search ranks by it.

>>> from fairseq_amr.graph.line import decode_line
>>> judge = Judge(decode_line("( eat :polarity - :ARG1 ( fig :quant 2 ) )".split()))
>>> judge("Don't eat two figs.").total, judge("Eat three.")
(0, Faults(grave=3, slight=1, doubts=0, total=4))
"""

from collections.abc import Callable
from typing import NamedTuple

from fairseq_amr.english.articles import with_fitting_articles
from fairseq_amr.faithful.mending import mended
from fairseq_amr.graph.graph import Graph
from fairseq_amr.grounding.content import Item
from fairseq_amr.grounding.matcher import Grounding, matcher_of
from fairseq_amr.grounding.rules import LIKELY

_SLIGHT = ("concept", "pronoun", "hint", "order")
_WEIGHT_OF_A_HINT, _PRICE_OF_MENDING = 2, 0.5  # in missing concepts


class Faults(NamedTuple):
    grave: int  # loops, and facts that are missing or added: names, numbers, negations, relations
    slight: float  # concepts, pronouns and hints that are missing or added, and lists out of order
    doubts: int  # what the report lets pass: a spare word, or a relation that is barely said
    total: int  # all that the report lists


class Judge:
    def __init__(self, graph: Graph, insistence: Callable[[str], float] = lambda _: 1) -> None:
        """`insistence` weighs a missing concept, from 0 for one that a corpus seldom says to 1."""
        self._matcher, self._insistence = matcher_of(graph), insistence
        self._has_an_a = any(node.label in ("a", "an") for node in graph.nodes)  # as in "let a be"

    def __call__(self, sentence: str) -> Faults:
        return self._faults(self._matcher.match(sentence))

    def mend(self, sentence: str) -> tuple[str, Faults]:
        """Judge a sentence, after rules have mended any tense or number that breaks a hint.

        Mending has a price, so that a sentence which the model got right by itself can win.
        Choosing between "a" and "an" is free.
        """
        found = self._matcher.match(sentence if self._has_an_a else with_fitting_articles(sentence))
        better = mended(self._matcher, found)
        faults = self._faults(better)
        price = 0 if better is found else _PRICE_OF_MENDING
        return better.evidence.words.sentence, faults._replace(slight=faults.slight + price)

    def _weight(self, item: Item) -> float:
        return _WEIGHT_OF_A_HINT if item.kind == "hint" else self._insistence(item.text)

    def _faults(self, found: Grounding) -> Faults:
        unsaid, added = found.unsaid(), found.added
        kinds = [each.kind for each in unsaid] + [each.kind for each in added]
        slight = sum(self._weight(item) for item in unsaid if item.kind in _SLIGHT)
        strengths = (value for item, value in found.strengths.items() if item.kind == "relation")
        return Faults(
            grave=sum(kind not in _SLIGHT for kind in kinds),
            slight=slight + sum(each.kind in _SLIGHT for each in added),
            doubts=sum(0 < each <= LIKELY for each in strengths) + len(found.spare_words()),
            total=len(kinds),
        )
