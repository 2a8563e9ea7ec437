"""The names and numbers of a sentence that its graph lacks.

A name is known by its capitals, so one in lower case passes, and so does one that opens a sentence
and is also a verb or an adjective, such as "Mark".

>>> from fairseq_amr.graph.line import decode_line
>>> graph = decode_line("( visit-01 :ARG0 ( i ) :ARG1 ( city :name ( name :op1 Rome ) ) )".split())
>>> [(item.kind, item.text) for item in invented(graph, "Then I visited Rome and Oslo in 1999.")]
[('name', 'Oslo'), ('number', '1999')]
"""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property

from fairseq_amr.alignment import rules
from fairseq_amr.alignment.concepts import concepts_of
from fairseq_amr.evaluation.content import Item
from fairseq_amr.evaluation.vocabulary import FUNCTION_WORDS, is_adjective_of, is_ordinary
from fairseq_amr.graph.graph import Graph
from fairseq_amr.graph.normalize import without_sense
from fairseq_amr.text.inflection import word_classes
from fairseq_amr.text.numbers import numbers_in
from fairseq_amr.text.words import surface_words

_NO_NAME = re.compile(r"[AP]M|Mrs?|Ms|Dr|TV|[mnμµ][ML]")
_SELDOM_NUMBERS = frozenset({"one", "once", "first", "second", "half"})  # "the red one", "at once"
_OPENERS = frozenset(".!?:;\"“”'‘’`([-–—…*")
_CLOCK = re.compile(r"([0-9]{1,2}):[0-9]{2}(:[0-9]{2})?")
_RUN = re.compile(r"[0-9]+|[^\W\d_]+")
_LONGEST_NUMBER = 30  # in words and hyphens


def invented(graph: Graph, sentence: str) -> list[Item]:
    """One item for each such word, in the sentence's order."""
    words = surface_words(sentence)
    source = _Source(graph, words)
    return [
        Item(kind, word)
        for place, word in enumerate(words)
        if (kind := _kind(words, place)) and not source.accounts_for(place, kind)
    ]


def _kind(words: Sequence[str], place: int) -> str | None:
    word = words[place]
    lower = word.lower()
    if not word[0].isalnum() or _NO_NAME.fullmatch(word):
        return None
    if lower in _SELDOM_NUMBERS or (lower in FUNCTION_WORDS and word != "May"):
        return None
    if word[0].isdigit() or rules.is_number(lower):
        return "number"
    if word == lower:
        return "name" if re.search("[0-9]", word) else None  # p53
    opens = place == 0 or words[place - 1][0] in _OPENERS
    if opens and word_classes(lower) == {"noun"} and word.istitle():
        return "name"  # "Tom" is in the lexicon too, and a common noun would have an article
    return None if (opens or word.isupper()) and is_ordinary(lower) else "name"


class _Source:
    """What a graph offers to a sentence. Most sentences need little of it, so it is found late."""

    def __init__(self, graph: Graph, words: Sequence[str]) -> None:
        self._graph = graph
        self._words = words

    def accounts_for(self, place: int, kind: str) -> bool:
        word = rules.plain(self._words[place])
        if word in self._parts:
            return True
        if kind == "number":
            found = numbers_in(word) <= self._values or self._whole_number(place) in self._values
        else:
            found = self._is_made_of_labels(word) or is_adjective_of(word, self._parts)
        return found or word in self._matched

    @cached_property
    def _labels(self) -> list[str]:
        return [rules.plain(without_sense(node)) for node in self._graph.nodes]  # `:wiki` too

    @cached_property
    def _parts(self) -> set[str]:
        return {part for label in self._labels for part in rules.pieces(label)}

    @cached_property
    def _runs(self) -> set[str]:
        return {run for label in self._labels for run in _RUN.findall(label)}

    @cached_property
    def _initials(self) -> str:
        parts = (part for label in self._labels for part in rules.pieces(label))
        return "".join(part[0] for part in parts if part not in ("of", "and", "the"))

    @cached_property
    def _values(self) -> set[Fraction]:
        values = set()
        for label in self._labels:
            values |= numbers_in(re.sub(r"^\.", "0.", label))
            if clock := _CLOCK.fullmatch(label):
                values.add(Fraction(int(clock[1]) % 12 or 12))
        return values

    @cached_property
    def _matched(self) -> set[str]:
        """The words that a rule of the aligner is sure of, at any of their places."""
        found = rules.matches(concepts_of(self._graph), self._words, most_repeats=4)
        return {rules.plain(w) for m in found if m.is_sure for w in self._words[m.start : m.end]}

    def _is_made_of_labels(self, word: str) -> bool:
        """As are "BBC", "S729" for serine 729, and "BRAFV600E" for BRAF and V600E."""

        def is_known(run: str) -> bool:
            return run in self._runs or (len(run) == 1 and not run.isdigit())

        def is_glued(run: str) -> bool:
            cuts = range(1, min(len(run), 12))
            return any(is_known(run[:cut]) and is_known(run[cut:]) for cut in cuts)

        # Only a code is glued together: "Marks" and "Anna" are not made of "mark" and "ann".
        is_code = not word.isalpha()
        return all(
            is_known(run)
            or (run.isalpha() and (run in self._initials or (is_code and is_glued(run))))
            for run in _RUN.findall(word)
        )

    def _whole_number(self, place: int) -> Fraction | None:
        """The value of "1 million" or "five - hundred - and - one", from any of its words."""

        def continues(word: int) -> bool:
            text = self._words[word].lower() if 0 < word < len(self._words) else ""
            return text in ("-", "and") or (text.isalpha() and rules.is_number(text))

        start, end = place, place + 1
        while continues(start) and place - start < _LONGEST_NUMBER:
            start -= 1
        while continues(end) and end - place < _LONGEST_NUMBER:
            end += 1
        text = " ".join(self._words[start:end])
        is_compound = re.search("hundred|thousand|illion|dozen", text, re.IGNORECASE)
        return max(numbers_in(text), default=None) if is_compound else None
