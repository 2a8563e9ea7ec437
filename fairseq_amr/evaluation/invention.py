"""The names and numbers of a sentence that its graph lacks.

A name is known by its capitals, so one in lower case passes, and so does one that opens a sentence
and is also an ordinary word, such as "Mark".

>>> from fairseq_amr.graph.line import decode_line
>>> graph = decode_line("( visit-01 :ARG0 ( i ) :ARG1 ( city :name ( name :op1 Rome ) ) )".split())
>>> [(item.kind, item.text) for item in invented(graph, "Then I visited Rome and Oslo in 1999.")]
[('name', 'Oslo'), ('number', '1999')]
"""

import re
from fractions import Fraction

from fairseq_amr.alignment import rules
from fairseq_amr.alignment.concepts import concepts_of
from fairseq_amr.evaluation.content import Item
from fairseq_amr.evaluation.vocabulary import is_adjective_of, is_ordinary
from fairseq_amr.graph.graph import Graph
from fairseq_amr.text.numbers import numbers_in
from fairseq_amr.text.words import surface_words

_MOST_REPEATS = 4
_NO_NAME = re.compile(r"I|OK|Ok|[AP]M|Mrs?|Ms|Dr|O|TV")
_SELDOM_NUMBERS = frozenset({"one", "once", "first", "second", "half"})  # "the red one", "at once"
_OPENERS = frozenset(".!?:;\"“”'‘’`([-–—…*")
_CLOCK = re.compile(r"([0-9]{1,2}):[0-9]{2}(:[0-9]{2})?")


def invented(graph: Graph, sentence: str) -> list[Item]:
    """One item for each such word, in the sentence's order."""
    words = surface_words(sentence)
    suspects = {place: kind for place in range(len(words)) if (kind := _kind(words, place))}
    if not suspects:
        return []
    labels = {rules.plain(node.label) for node in graph.nodes}  # with those of `:wiki`
    parts = {part for label in labels for part in rules.pieces(label)}
    suspects = {p: kind for p, kind in suspects.items() if rules.plain(words[p]) not in parts}
    if not suspects:
        return []
    explained = _explained(graph, words)
    values = set().union(*map(_values, labels))

    def is_in_graph(word: str, kind: str) -> bool:
        if kind == "number":
            return word in explained or numbers_in(word) <= values
        return word in explained or is_adjective_of(word, parts)

    return [
        Item(kind, words[place])
        for place, kind in suspects.items()
        if not is_in_graph(rules.plain(words[place]), kind)
    ]


def _kind(words: list[str], place: int) -> str | None:
    word = words[place]
    lower = word.lower()
    if not word[0].isalnum() or lower in _SELDOM_NUMBERS or _NO_NAME.fullmatch(word):
        return None
    if word[0].isdigit() or (lower.isalpha() and rules.is_number(lower)):
        return "number"
    if word == lower:
        return "name" if re.search("[0-9]", word) else None  # p53
    opens = place == 0 or words[place - 1][0] in _OPENERS
    return None if (opens or word.isupper()) and is_ordinary(lower) else "name"


def _explained(graph: Graph, words: list[str]) -> set[str]:
    """The words that a rule is sure of. Each may stand any number of times."""
    return {
        rules.plain(word)
        for match in rules.matches(concepts_of(graph), words, most_repeats=_MOST_REPEATS)
        if match.is_sure
        for word in words[match.start : match.end]
    }


def _values(label: str) -> set[Fraction]:
    """The numbers in a label, with the hour of 17:00 on a twelve-hour clock."""
    if clock := _CLOCK.fullmatch(label):
        return numbers_in(label) | {Fraction(int(clock[1]) % 12 or 12)}
    return numbers_in(re.sub(r"^\.", "0.", re.sub(r"(?<=[a-z])-[0-9]{2}$", "", label)))
