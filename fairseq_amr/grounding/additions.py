"""What a sentence says that its graph lacks.

A name is known by its capitals, so one in lower case counts only as an added concept.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from fairseq_amr.english.inflection import word_classes
from fairseq_amr.english.numbers import MONTHS, WEEKDAYS
from fairseq_amr.english.numerals import Form
from fairseq_amr.english.sentence import pieces, plain
from fairseq_amr.english.stems import lemmas, stem
from fairseq_amr.english.words import word_set
from fairseq_amr.graph import inventory
from fairseq_amr.grounding import wordings
from fairseq_amr.grounding.evidence import Evidence, Span
from fairseq_amr.grounding.list_order import misplaced_items
from fairseq_amr.grounding.vocabulary import FUNCTION_WORDS, is_light, is_ordinary
from fairseq_amr.grounding.word_order import exchanged_roles

_NO_NAME = re.compile(r"[AP]M?|M|Mrs?|Ms|Dr|TV|MPs?|[GMk]Hz|mAh|[mnμµ][ML]")
_SELDOM_NUMBERS = frozenset({"one", "once", "first", "second", "half", "quarter"})  # "at once"
_OPENERS = frozenset(".!?:;\"“”'‘’`([-–—…*")
_RUN = re.compile(r"[0-9]+|[^\W\d_]+")
_CALENDAR = frozenset({*MONTHS, *WEEKDAYS} - {"march", "may", "august"})
_BOUNDS = [*(p for each in wordings.BOUNDS.values() for p in each.sure), ("nearly",), ("almost",)]
_TIME_UNITS = word_set("second minute hour day week month year decade century")
_JARGON = word_set(
    "amr umr entity quantity polarity concession temporally mod li ord org rel quant"
)
_COMPARISONS = word_set(
    ":compared-to more less most prefer rather instead-of other differ except times product-of only"
    " before after over under"
).union(wordings.BOUNDS)
_OPEN_A_QUESTION = word_set("do does did is are was were has have will")
_NO_CONDITIONS = wordings.phrases("as_if if_only if_you_please even_if")
_LOOP = re.compile(r"(?<!\S)(\S+(?: \S+){0,7}?)(?: \1(?!\S)){2}")  # three times running


class Addition(NamedTuple):
    kind: str  # as for an `Item`, but never a hint; or else roles, order or loop
    text: str
    start: int  # in code points of the sentence
    end: int


def additions(evidence: Evidence, negations: Sequence[Span]) -> list[Addition]:
    found: dict[int, Addition] = {}
    seen: set[int] = set()
    for kind, spans in (
        ("negation", negations),
        ("number", _numbers(evidence)),
        ("bound", _bounds(evidence)),
        ("unit", evidence.unexplained(evidence.find(wordings.PERCENT[:3]))),
        ("name", _names(evidence)),
        ("concept", _marks_of_grammar(evidence)),
        ("concept", _concepts(evidence)),
        ("concept", _repeats(evidence)),
        ("relation", _connectives(evidence)),
        ("pronoun", _speakers(evidence)),
    ):
        for span in spans:
            if seen.isdisjoint(span.places):
                seen.update(span.places)
                found[span.start] = _addition(evidence, kind, span)
    whole = (
        ("loop", _loops(evidence)),
        ("roles", exchanged_roles(evidence)),
        ("order", misplaced_items(evidence)),
    )
    others = (_addition(evidence, kind, span) for kind, spans in whole for span in spans)
    return sorted([*found.values(), *others], key=lambda each: each.start)


def _addition(evidence: Evidence, kind: str, span: Span) -> Addition:
    text, start = evidence.words.surface(span.start, span.end), evidence.words.starts[span.start]
    return Addition(kind, text, start, start + len(text))


def _numbers(evidence: Evidence) -> Iterator[Span]:
    words, source = evidence.words, _Labels(evidence)
    for start, end, _, form in evidence.numerals:
        is_certain = form is not Form.LOOSE and (
            end - start > 1 or words[start] not in _SELDOM_NUMBERS
        )
        is_free = evidence.explained.isdisjoint(range(start, end))
        is_pair = words.has(start - 1, ("the", "two")) and "and" in evidence.index.labels
        if is_certain and is_free and not is_pair and words[start] not in source.optional:
            yield Span(start, end)


def _bounds(evidence: Evidence) -> Iterator[Span]:
    """Find an added bound, such as "at least", before a number. "Over three days" is not one."""
    words = evidence.words
    ends = {each.start: each.end for each in evidence.numerals if each.form is Form.CARDINAL}
    for span in evidence.unexplained(evidence.find(_BOUNDS)):
        end = ends.get(span.end + (words[span.end] in ("$", "£", "€")))
        is_period = end and len(span.places) == 1 and not _TIME_UNITS.isdisjoint(lemmas(words[end]))
        if end and not is_period and words[span.start] != "within":
            yield span


def _names(evidence: Evidence) -> Iterator[Span]:
    source = _Labels(evidence)
    for place, word in enumerate(evidence.words):
        is_name = place not in evidence.explained and _is_name(evidence.words.texts, place)
        if is_name and not source.spell(word):
            yield Span(place, place + 1)


def _is_name(words: Sequence[str], place: int) -> bool:
    word, lower = words[place], words[place].lower()
    if lower in _CALENDAR:
        return True
    if not word[0].isalpha() or _NO_NAME.fullmatch(word):
        return False
    if lower in FUNCTION_WORDS and not (word == "May" and place):
        return False
    if word == lower:
        return bool(re.search("[0-9]", word))  # p53
    opens = place == 0 or words[place - 1][0] in _OPENERS
    if opens and word_classes(lower) == {"noun"} and word.istitle():
        return True  # "Tom" is in the lexicon too, and a common noun would have an article
    return not ((opens or word.isupper()) and is_ordinary(lower))


def spare_words(evidence: Evidence) -> list[int]:
    """List the places of the content words that no node explains."""
    source, words = _Labels(evidence), evidence.words
    counted = {n for each in evidence.numerals for n in range(each.start, each.end)}
    return [
        place
        for place, word in enumerate(words)
        if evidence.is_spare(place) and place not in counted and not source.has_part(word)
        if not _NO_NAME.fullmatch(words.texts[place])
    ]


def _concepts(evidence: Evidence) -> list[Span]:
    """Find added content words. Correct sentences often have one, as in "in the act of".

    So a single one passes, unless it is not English or follows an "and" that the graph lacks.
    """
    places, words = spare_words(evidence), evidence.words
    if len(places) == 1 and is_ordinary(words[places[0]]):
        is_listed = "and" in (words[places[0] - 1], words[places[0] - 2])
        if not is_listed or "and" in evidence.index.labels:
            return []
    return [Span(place, place + 1) for place in places]


def _connectives(evidence: Evidence) -> Iterator[Span]:
    """Find a connective, a modal or a question that the graph does not ask for."""
    index, words = evidence.index, evidence.words
    idioms = {place for span in evidence.find(_NO_CONDITIONS) for place in span.places}
    wanted = wordings.phrases("although despite because unless" + " if" * (not index.asks))
    if not (index.asks or "that" in words or "what" in words):  # "asks that it should"
        wanted += wordings.phrases("might must should")
    if "and" in index.labels and "and" not in words and ":polarity" not in index.counts:
        wanted += (("or",),)
    if words[0] in _OPEN_A_QUESTION and not (index.asks or ":mode" in index.counts):
        wanted += (("?",),)
    return (s for s in evidence.unexplained(evidence.find(wanted)) if s.start not in idioms)


def _repeats(evidence: Evidence) -> Iterator[Span]:
    """Find a concept's word when it stands twice more than the graph mentions its nodes."""
    places = defaultdict(list)
    for place, nodes in sorted(evidence.owners.items()):
        is_concept = nodes and not any(evidence.index.concepts[node].constant for node in nodes)
        if is_concept and not is_light(evidence.words[place]) and evidence.words[place].isalpha():
            places[evidence.words[place]].append(place)
    for same in places.values():
        nodes = set().union(*(evidence.owners[place] for place in same))
        mentions = sum(max(len(evidence.index.incoming[node]), 1) for node in nodes)
        if len(same) > mentions + 1 and _times_asked(evidence, same[0]) < len(same):
            yield Span(same[-1], same[-1] + 1)


def _speakers(evidence: Evidence) -> Iterator[Span]:
    """Find "I", "we" and "you" with no node. In direct speech they stand for other nodes."""
    labels = evidence.index.labels
    if "say" in labels or any(mark in evidence.words for mark in "\"“'"):
        return iter(())
    words = "i me my" + " we our" * ("i" not in labels) + " you your" * ("imperative" not in labels)
    return evidence.unexplained(evidence.find(wordings.phrases(words)))


def _marks_of_grammar(evidence: Evidence) -> Iterator[Span]:
    """Find a "please" or a "than" with nothing to ask for it, and AMR's terms said as words."""
    graph = evidence.index.graph
    values = [(role, graph.nodes[target].label) for _, role, target in graph.edges]
    terms = {label for role, label in values if role in inventory.FEATURE_ROLES - {":wiki"}}
    for label in filter(inventory.is_structure, evidence.index.labels):
        terms |= _JARGON.intersection(label.split("-"))
    if (":polite", "+") not in values and "be-polite" not in evidence.index.labels:
        terms.add("please")
    if _COMPARISONS.isdisjoint(evidence.index.counts):
        terms.add("than")
    return evidence.unexplained(evidence.find((term,) for term in terms))


def _loops(evidence: Evidence) -> Iterator[Span]:
    """Find runs of repeated words, unless the graph has a node for each, as for "ha ha ha"."""
    for mark, group in groupby(enumerate(evidence.words), key=lambda each: each[1]):
        run = [place for place, _ in group]
        if len(run) > 3 and not (mark[:1].isalnum() or run[0] in evidence.explained):
            yield Span(run[0], run[-1] + 1)
    places = [place for place, word in enumerate(evidence.words) if word[:1].isalnum()]
    text = " ".join(evidence.words[place] for place in places)
    for found in _LOOP.finditer(text):
        first = text.count(" ", 0, found.start())
        run = places[first : first + found[0].count(" ") + 1]
        if not any(_times_asked(evidence, place) > 2 for place in run):
            yield Span(run[0], run[-1] + 1)


def _times_asked(evidence: Evidence, place: int) -> int:
    """Count the nodes of a word, and the `:frequency` of anything in the graph."""
    counts = (c.text for c in evidence.index.concepts if c.role == ":frequency")
    return len(evidence.owners.get(place, ())) + sum(int(c[:3]) for c in counts if c.isdecimal())


class _Labels:
    """The parts of a graph's labels, computed lazily because most sentences need none of them."""

    def __init__(self, evidence: Evidence) -> None:
        self._concepts = evidence.index.concepts

    @cached_property
    def optional(self) -> set[str]:
        """Return the words of list numbers, `:wiki` links and concepts such as `one`."""
        free = (c for c in self._concepts if not c.constant or c.role in (":li", ":wiki"))
        return {part for c in free for part in (c.text, *pieces(plain(c.text)))}

    @cached_property
    def _parts(self) -> list[str]:
        return [part for concept in self._concepts for part in pieces(plain(concept.text))]

    @cached_property
    def _runs(self) -> set[str]:
        return {run for part in self._parts for run in _RUN.findall(part)}

    @cached_property
    def _stems(self) -> set[str]:
        return set(map(stem, self._parts))

    def has_part(self, word: str) -> bool:
        """Tell whether a word is a form of any part of a label, as "ups" is of `grown-up`."""
        return stem(word) in self._stems or word.removesuffix("s") in self._stems

    def spell(self, word: str) -> bool:
        """Tell whether a word is made of labels, as "BRAFV600E" is of BRAF and V600E."""

        def is_known(run: str) -> bool:
            return run in self._runs or (len(run) == 1 and not run.isdigit())

        def is_glued(run: str) -> bool:
            cuts = range(1, min(len(run), 12))
            return any(is_known(run[:cut]) and is_known(run[cut:]) for cut in cuts)

        # Only a code is glued together: "Marks" and "Anna" are not made of "mark" and "ann".
        is_code = not word.isalpha()
        return all(is_known(run) or (is_code and is_glued(run)) for run in _RUN.findall(word))
