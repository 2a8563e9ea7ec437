"""Derives a dependency tree of words, supertags it, unravels it, and ranks the strings.

The dependency tree is the pruned tree of concepts, each with the lexicon's words of its best tag.
"""

from functools import partial

from fairseq_amr.systems.statistical.attachments import Attachments, train_attachments
from fairseq_amr.systems.statistical.generator import Grammar, InducedGenerator, Search, Training
from fairseq_amr.systems.statistical.lexicon import Choices
from fairseq_amr.systems.statistical.ltag.chooser import Chooser, train_chooser
from fairseq_amr.systems.statistical.ltag.supertags import ANCHOR, Supertag
from fairseq_amr.systems.statistical.ltag.unraveller import Anchored, CoAnchors, unravel
from fairseq_amr.systems.statistical.search.cube_pruning import search_forest
from fairseq_amr.systems.statistical.tree import Concept

_CO_ANCHORS = 5


class Fergus(InducedGenerator):
    WEIGHTS = InducedGenerator.WEIGHTS | {"co-anchors": 0.6}

    def __init__(self, grammar: Grammar) -> None:
        super().__init__(grammar)
        self._chooser = Chooser(grammar["chooser"])
        self._attachments = Attachments(grammar["co-anchors"])

    @classmethod
    def _induce(cls, training: Training) -> Grammar:
        return {
            "chooser": train_chooser(training.layouts),
            "co-anchors": train_attachments(training.phrases()),
        }

    def _plan(self, tree: Concept, choices: dict[Concept, Choices]) -> Search:
        tags = {word: each.best[0].tag for word, each in choices.items()}
        supertags = self._chooser.supertags(tree, tags)
        trees = {
            word: Anchored(
                each, choices[word].by_tag()[each.tag], self._co_anchors(word, supertags)
            )
            for word, each in supertags.items()
        }
        return partial(search_forest, unravel(tree, trees))

    def _co_anchors(self, word: Concept, supertags: dict[Concept, Supertag]) -> list[CoAnchors]:
        if word.parent is None:
            return [CoAnchors((), (), 0.0)]
        tag, frame, _ = supertags[word.parent]
        site = supertags[word].site
        is_left = site.is_left if site else frame.index(word.role) < frame.index(ANCHOR)
        ranked = self._attachments.ranked(word, word.parent, tag)
        fitting = (
            CoAnchors(a.before, a.after, score) for a, score in ranked if a.is_left == is_left
        )
        return list(fitting)[:_CO_ANCHORS]
