"""Derives a dependency tree of words, supertags it, unravels it, and ranks the strings.

The dependency tree is that of the concepts left after dropping, each with words of its best tag.
Unravelling applies substitution and adjunction. The supertags fix everything but the order in which
several trees adjoin at one site. Every order goes into a forest, and the language model decides.

A supertag is an elementary tree with two levels above its anchor. The phrase holds the anchor's
level and a substitution site for each argument. A tree that modifies is auxiliary: its foot stands
for a level of its mother. Function words are co-anchors, around the phrase.

>>> Supertag("VBZ", (":ARG0", ANCHOR, ":ARG1")).bracketed()
'(XP :ARG0↓ (X VBZ◇) :ARG1↓)'
>>> Supertag("NN", (ANCHOR,), Site("XP", is_left=False)).bracketed(("with", "the"))
'(XP XP* (XP with the (X NN◇)))'

The stochastic tree chooser gives each word a supertag, from the root down. Its probability depends
on the word and on the mother's supertag. Whole supertags are too many to count in a small corpus,
so the anchor's tag, the frame and the site are chosen in turn.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import combinations
from typing import NamedTuple

from fairseq_amr.systems.statistical.classifier import Case, Classifier, train_classifier
from fairseq_amr.systems.statistical.examples import Layout, Phrase
from fairseq_amr.systems.statistical.generator import Grammar, InducedGenerator, Search, Training
from fairseq_amr.systems.statistical.lexicon import Choices
from fairseq_amr.systems.statistical.ordering import Attachments, child_features, train_attachments
from fairseq_amr.systems.statistical.search.cube_pruning import search_forest
from fairseq_amr.systems.statistical.search.forest import Cell, Edge, Symbol
from fairseq_amr.systems.statistical.stored import StoredChooser
from fairseq_amr.systems.statistical.tokens import Words
from fairseq_amr.systems.statistical.tree import TOP, Concept
from fairseq_amr.systems.statistical.word_forms import phrase_class

ANCHOR = "◇"
LEVELS = INNER, OUTER = "X", "XP"

_ARGUMENT = re.compile(rf":ARG[0-9]|:domain|:(op|snt)[12N]|{TOP}")
_LEFT_BY_DEFAULT = (TOP, ":ARG0", ":domain", ":op1", ":op2", ":snt1", ":snt2")
_LEAST_CASES_OF_A_FRAME = 2
_CO_ANCHORS = 5
_MOST_PERMUTED = 4  # more adjuncts at one site keep the order of their roles


class Site(NamedTuple):
    """Where an auxiliary tree adjoins."""

    level: str
    is_left: bool

    def __str__(self) -> str:
        return f"{self.level} {'left' if self.is_left else 'right'}"


SITES = {str(site): site for level in LEVELS for site in (Site(level, True), Site(level, False))}


class Supertag(NamedTuple):
    tag: str  # of the anchor
    frame: tuple[str, ...]  # the anchor among the roles of its substitution sites
    site: Site | None = None  # None for an initial tree

    def bracketed(self, before: Words = (), after: Words = ()) -> str:
        parts = (f"(X {self.tag}{ANCHOR})" if each == ANCHOR else f"{each}↓" for each in self.frame)
        phrase = f"(XP {' '.join((*before, *parts, *after))})"
        if self.site is None:
            return phrase
        level, is_left = self.site
        return f"({level} {phrase} {level}*)" if is_left else f"({level} {level}* {phrase})"


def arguments(head: Concept) -> list[Concept]:
    """The children that substitute. The others adjoin."""
    return [child for child in head.children if _ARGUMENT.fullmatch(child.role)]


def frame_of(phrase: Phrase) -> tuple[str, ...]:
    head, sites = phrase.head, arguments(phrase.head)
    return tuple(ANCHOR if p is head else p.role for p in phrase.order if p is head or p in sites)


def site_of(adjunct: Concept, phrase: Phrase) -> Site:
    """Choose the inner level if no argument parts the adjunct from the head, unless the adjunct
    follows both the head and all its arguments.
    """
    place, centre = phrase.order.index(adjunct), phrase.order.index(phrase.head)
    is_left, sites = place < centre, set(arguments(phrase.head))
    within = phrase.order[place:centre] if is_left else phrase.order[centre:place]
    beyond = phrase.order[:place] if is_left else phrase.order[place:]
    is_inner = sites.isdisjoint(within) and (is_left or not sites.isdisjoint(beyond))
    return Site(INNER if is_inner else OUTER, is_left)


def train_chooser(layouts: Iterable[Layout]) -> StoredChooser:
    frames: dict[str, list[Case]] = defaultdict(list)
    sites: list[Case] = []
    for layout in layouts:
        trees = {head: Supertag(each.tag, frame_of(each)) for head, each in layout.items()}
        for head, tree in trees.items():
            mother = trees[head.parent] if head.parent else None
            features = _frame_features(head, tree.tag, mother)
            frames[_roles(head)].append((features, " ".join(tree.frame)))
            if head.parent and mother and head not in arguments(head.parent):
                site = site_of(head, layout[head.parent])
                sites.append((_site_features(head, head.parent, tree.tag, mother), str(site)))
    return {
        "frames": {
            roles: train_classifier(cases)
            for roles, cases in frames.items()
            if roles and len(cases) >= _LEAST_CASES_OF_A_FRAME
        },
        "sites": train_classifier(sites, list(SITES)),
    }


class Chooser:
    def __init__(self, stored: StoredChooser) -> None:
        self._frames = {roles: Classifier(each) for roles, each in stored["frames"].items()}
        self._sites = Classifier(stored["sites"])

    def supertags(self, tree: Concept, tags: Mapping[Concept, str]) -> dict[Concept, Supertag]:
        chosen: dict[Concept, Supertag] = {}
        for word in tree.top_down():
            mother, site = chosen[word.parent] if word.parent else None, None
            if word.parent and mother and word not in arguments(word.parent):
                features = _site_features(word, word.parent, tags[word], mother)
                site = SITES[self._sites.best(features)]
            chosen[word] = Supertag(tags[word], self._frame(word, tags[word], mother), site)
        return chosen

    def _frame(self, word: Concept, tag: str, mother: Supertag | None) -> tuple[str, ...]:
        if classifier := self._frames.get(_roles(word)):
            return tuple(classifier.best(_frame_features(word, tag, mother)).split())
        roles = _roles(word).split()
        left = [role for role in roles if role in _LEFT_BY_DEFAULT]
        return (*left, ANCHOR, *(role for role in roles if role not in _LEFT_BY_DEFAULT))


def _roles(word: Concept) -> str:
    return " ".join(child.role for child in arguments(word))


def _frame_features(word: Concept, tag: str, mother: Supertag | None) -> list[str]:
    features = [f"word {word.key}", f"tag {tag}", f"both {word.label} {tag}"]
    features.append(f"role {word.role} {tag}")
    if mother:
        features.append(f"mother {word.role} {mother.tag} {' '.join(mother.frame[:5])}")
    for child in arguments(word)[:4]:
        features += (f"{child.role} {child.label}", f"class {child.role} {phrase_class(child)}")
    return features


def _site_features(word: Concept, head: Concept, tag: str, mother: Supertag) -> list[str]:
    features = [
        *child_features(word, head),
        f"tags {tag} {mother.tag}",
        f"mother {mother.tag} {' '.join(mother.frame[:5])}",
    ]
    return [word.role, *(f"{word.role} {feature}" for feature in features)]


class CoAnchors(NamedTuple):
    before: Words
    after: Words
    score: float


class Anchored(NamedTuple):
    supertag: Supertag
    anchor: Cell
    co_anchors: Sequence[CoAnchors]  # alternatives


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
        trees = {}
        for word, each in supertags.items():
            anchor = choices[word].by_tag()[each.tag]
            trees[word] = Anchored(each, anchor, self._co_anchors(word, supertags))
        return partial(search_forest, unravel(tree, trees))

    def _co_anchors(self, word: Concept, supertags: dict[Concept, Supertag]) -> list[CoAnchors]:
        if word.parent is None:
            return [CoAnchors((), (), 0.0)]
        tag, frame, _ = supertags[word.parent]
        site = supertags[word].site
        is_left = site.is_left if site else frame.index(word.role) < frame.index(ANCHOR)
        ranked = self._attachments.ranked(word, word.parent, tag)
        fitting = [CoAnchors(a.before, a.after, p) for a, p in ranked if a.is_left == is_left]
        return fitting[:_CO_ANCHORS]


def unravel(tree: Concept, trees: Mapping[Concept, Anchored]) -> Cell:
    derived: dict[Concept, Cell] = {}
    for word in reversed(tree.top_down()):
        supertag, anchor, co_anchors = trees[word]
        adjuncts = [(trees[child].supertag.site, derived[child]) for child in word.children]
        head, waiting = _adjoin(anchor, adjuncts, INNER), arguments(word)
        parts = [
            head if role == ANCHOR else derived[_take(waiting, role)] for role in supertag.frame
        ]
        phrase = _adjoin(Cell([Edge(parts)]), adjuncts, OUTER)
        operation = "adjunction" if supertag.site else "substitution"
        derived[word] = cell = Cell()
        for before, after, score in co_anchors:
            symbols: list[Symbol] = [*before, phrase, *after]
            source = supertag.bracketed(before, after)
            cell.edges.append(Edge(symbols, {"co-anchors": score}, operation, source))
    return derived[tree]


def _take(waiting: list[Concept], role: str) -> Concept:
    return waiting.pop([each.role for each in waiting].index(role))


def _adjoin(foot: Cell, adjuncts: list[tuple[Site | None, Cell]], level: str) -> Cell:
    left, right = ([c for site, c in adjuncts if site == (level, side)] for side in (True, False))
    if not (left or right):
        return foot
    return Cell([Edge([*_in_any_order(left), foot, *_in_any_order(right)])])


def _in_any_order(cells: list[Cell]) -> list[Cell]:
    if not 1 < len(cells) <= _MOST_PERMUTED:
        return cells
    subsets: dict[tuple[Cell, ...], Cell] = {(cell,): cell for cell in cells}
    for size in range(2, len(cells) + 1):
        for subset in combinations(cells, size):
            subsets[subset] = Cell(
                Edge([first, subsets[subset[:place] + subset[place + 1 :]]])
                for place, first in enumerate(subset)
            )
    return [subsets[tuple(cells)]]
