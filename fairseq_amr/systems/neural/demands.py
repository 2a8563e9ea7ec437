"""What a graph asks of a sentence, in a dictionary's ids."""

import re
import sys
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from fairseq_amr.english.derivation import is_opposite
from fairseq_amr.english.escape import JOINER, escape
from fairseq_amr.english.negation import negated_base
from fairseq_amr.english.stems import likely_lemma, opening_of_stem
from fairseq_amr.graph.graph import Graph
from fairseq_amr.graph.inventory import FEATURE_ROLES, is_structure
from fairseq_amr.grounding.content import Item
from fairseq_amr.grounding.matcher import matcher_of
from fairseq_amr.grounding.realizations import realizations
from fairseq_amr.limits import REMEMBERED_WORDS
from fairseq_amr.tokens.dictionary import GraphDictionary
from fairseq_amr.tokens.forms import due_marks, misfit_marks
from fairseq_amr.tokens.word_classes import NEGATION, class_of

ANY_WORD = -1
_LAST_LETTER = chr(sys.maxunicode)
_STEERED = ("concept", "name", "number", "negation", "bound", "unit")
_NAME_OR_NUMBER = re.compile(r"(?!I$|I'|1$).*[A-Z0-9].*")


class WordClasses:
    """A dictionary's words by class."""

    def __init__(self, dictionary: GraphDictionary) -> None:
        self.dictionary = dictionary
        self._by_lemma: list[tuple[str, int]] = []
        self.opposites: dict[str, list[int]] = defaultdict(list)  # "unhappy", under "happy"
        self.facts: list[int] = []  # names, numbers and negations
        self.number_words: list[int] = []
        for index in range(dictionary.nspecial, dictionary.num_words):
            if (word := dictionary.symbols[index]).startswith("<") or word == NEGATION:
                continue  # a hyphen negates nothing
            name = class_of(word, likely_lemma)
            self._by_lemma.append((name.lstrip("'"), index))
            if (base := negated_base(word)) and is_opposite(word):
                self.opposites[class_of(base)].append(index)
            if is_number := word.isalpha() and name.isdigit() and name != "1":
                self.number_words.append(index)
            # A first piece may open any word, but a model that inflects copies its names whole.
            is_whole = dictionary.pieces is None or dictionary.settings.inflect
            is_name = is_whole and _NAME_OR_NUMBER.fullmatch(word)
            if name == NEGATION or is_name or is_number:
                self.facts.append(index)
        self._by_lemma.sort()
        self.members = lru_cache(maxsize=REMEMBERED_WORDS)(self._members)

    def _members(self, name: str) -> list[int]:
        """Stemming every word would delay the first sentence, so only the likely ones are."""
        opening = opening_of_stem(name)
        start, end = (bisect_left(self._by_lemma, (opening + each,)) for each in ("", _LAST_LETTER))
        ids = sorted(index for _, index in self._by_lemma[start:end])
        return [index for index in ids if class_of(self.dictionary.symbols[index]) == name]

    def ids_of(self, words: Iterable[str]) -> list[int]:
        known = (self.dictionary.indices.get(word) for word in words)
        return [index for index in known if index and index < self.dictionary.num_words]


word_classes = lru_cache(maxsize=4)(WordClasses)  # sorting a dictionary takes a moment


class Demand(NamedTuple):
    """Of one class of words."""

    ids: list[int]
    owed: int = 0
    mentions: int = 0  # how often the graph has it, with re-entrancies
    essential: bool = False
    insistence: float = 0.0  # if it is not essential


class Demands(NamedTuple):
    classes: list[Demand]
    sequels: list[tuple[int, int, int]]  # as in a name, the third id follows the first two
    misfits: list[tuple[int, int]]  # the second id does not follow the first


def demands_of(graph: Graph, copy_ids: list[int], vocabulary: WordClasses) -> Demands:
    matcher = matcher_of(graph)
    content = [
        (item, tuple(matcher.origins[node] for node in item.nodes))
        for item in matcher.items
        if item.kind in _STEERED
    ]
    names = [nodes for item, nodes in content if item.kind == "name"]
    classes = [class_of(escape(node.label)) for node in graph.nodes]
    capitalised = {n for nodes in names for n in nodes if not _is_lower(graph.nodes[n].label)}
    for node in capitalised:  # "will" does not say Will
        classes[node] = f"name {graph.nodes[node].label}"
    for item, nodes in content:
        if item.kind == "negation":  # UMR's has another label
            classes[nodes[0]] = NEGATION

    owners = {index: name for name in classes for index in vocabulary.members(name)}
    owed: dict[str, list[float | None]] = defaultdict(list)  # insistence, or None if essential
    opposed = {class_of(item.text) for item, _ in content if item.kind == "negation"}
    for item, nodes in content:
        for node in nodes:
            name, label = classes[node], escape(graph.nodes[node].label)
            if item.kind == "concept" and name in opposed and vocabulary.opposites.get(name):
                owners |= dict.fromkeys(vocabulary.opposites[name], NEGATION)
            elif item.kind == "concept" or item.text == "1":  # "a" says it too
                owed[name].append(vocabulary.dictionary.insistence(label))
            else:
                owed[name].append(None)
                for index in vocabulary.ids_of(_other_words(item)):
                    owners.setdefault(index, name)
    for index, name, (label, _) in zip(copy_ids, classes, graph.nodes, strict=False):
        if label != NEGATION:
            owners[index] = name
    if any(item.kind == "number" and len(item.text) > 1 for item, _ in content):
        owners = dict.fromkeys(vocabulary.number_words, "") | owners  # the six of "twenty-six"

    ids = defaultdict(list)
    for index, name in owners.items():
        ids[name].append(index)
    mentions = Counter(classes[edge.target] for edge in graph.edges) + Counter(classes[:1])
    found = [
        Demand(
            ids[name],
            len(owed[name]),
            mentions[name],
            None in owed[name],
            max(filter(None, owed[name]), default=0.0),
        )
        for name in ids
    ]
    sequels = list(_sequels(names, capitalised, copy_ids))
    misfits = []
    features = {edge.target for edge in graph.edges if edge.role in FEATURE_ROLES}
    spoken = {index for node, index in enumerate(copy_ids) if node not in features}
    for index, (label, constant) in zip(copy_ids, graph.nodes, strict=False):
        if index not in spoken or (not constant and is_structure(label)):
            misfits.append((ANY_WORD, index))
        elif not constant and vocabulary.dictionary.settings.inflect:
            misfits += ((index, mark) for mark in vocabulary.ids_of(misfit_marks(label)))
            sequels += ((ANY_WORD, index, mark) for mark in vocabulary.ids_of(due_marks(label)))
    return Demands(found, sequels, misfits)


def _is_lower(label: str) -> bool:
    return label == label.lower()


def _other_words(item: Item) -> Iterator[str]:
    if item.kind != "negation":  # its class has them all
        for word in realizations(item):
            yield from (word, JOINER + word) * (word != item.text)


def _sequels(
    names: list[tuple[int, ...]], capitalised: set[int], ids: list[int]
) -> Iterator[tuple[int, int, int]]:
    """None follows a word that also ends a name, as "Bora" does."""
    ends = {ids[nodes[-1]] for nodes in names}
    for nodes in names:
        for place, (node, sequel) in enumerate(pairwise(nodes)):
            if ids[node] not in ends and (place or node in capitalised):
                before = ANY_WORD if node in capitalised else ids[nodes[place - 1]]
                yield before, ids[node], ids[sequel]
