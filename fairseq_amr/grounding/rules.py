"""Which words look as if they say which node, after the rules of JAMR (Flanigan et al. 2014).

Rules only offer matches, every one that they see. The matcher keeps the sure ones, and the aligner
learns to choose among them all.

>>> from fairseq_amr.grounding.concepts import concepts_of
>>> from fairseq_amr.graph.line import decode_line
>>> concepts = concepts_of(decode_line("( mouse :quant 21 )".split()))
>>> [(m.node, m.start, m.end) for m in matches(concepts, ["twenty", "one", "mice"]) if m.is_sure]
[(0, 2, 3), (1, 0, 2)]
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from fairseq_amr.english.negation import NEGATOR, negated_base
from fairseq_amr.english.numbers import IMPLICIT_ONE, MONTHS, numbers_in, parse_number
from fairseq_amr.english.sentence import pieces, plain
from fairseq_amr.english.stems import lemmas, name_adjectives, stem
from fairseq_amr.grounding import cues
from fairseq_amr.grounding.concepts import Concept, Kind
from fairseq_amr.limits import REMEMBERED_WORDS

SAME, DERIVED, LIKELY, PART = 1.0, 0.8, 0.5, 0.3  # the strengths of a match

_CLITIC = re.compile(r"(?<=\w)(n't|'(s|m|d|ll|re|ve))$")
_DERIVATION = re.compile(r"(.{3,}?)(ers?|ors?|ists?|ly|ness|ment|ful|y)")
_LONGEST_SPAN = 8
_PREFIX = 4

# Words and concepts each give keys, and match where they share one.
_Key = tuple[str, object]


class Match(NamedTuple):
    node: int
    start: int
    end: int
    strength: float

    @property
    def is_sure(self) -> bool:
        return self.strength > LIKELY


def matches(
    concepts: Sequence[Concept], words: Sequence[str], *, most_repeats: int | None = None
) -> list[Match]:
    """`most_repeats` keeps the result linear in size: of a word that stands more often than that,
    the earlier nodes are offered only the earlier places, and the later nodes the later ones.
    """
    words = [plain(word) for word in words]
    offers: dict[_Key, list[tuple[int, int, float]]] = defaultdict(list)
    for index, word in enumerate(words):
        for key, strength in _word_keys(word):
            offers[key].append((index, index + 1, strength))
    openings = {"".join(pieces(plain(concept.text)))[:3] for concept in concepts}
    for key, start, end in _span_keys(words, openings):
        offers[key].append((start, end, SAME))
    best: dict[tuple[int, int, int], float] = {}
    keys = [_concept_keys(plain(each.text), each.kind, each.role) for each in concepts]
    crowded = {key for key in offers if len(offers[key]) > most_repeats} if most_repeats else ()
    askers = Counter(key for each in keys for key, _ in each if key in crowded) if crowded else {}
    asked: Counter[_Key] = Counter()
    for node, concept in enumerate(concepts):
        for key, most in keys[node]:
            places = offers.get(key, [])
            if most_repeats and key in crowded:
                first = asked[key] * (len(places) - most_repeats) // max(askers[key] - 1, 1)
                places = places[first : first + most_repeats]
                asked[key] += 1
            for start, end, offered in places:
                strength = min(most, offered)
                if key[0] == "prefix":
                    strength = min(strength, _likeness(plain(concept.text), words[start]))
                best[node, start, end] = max(strength, best.get((node, start, end), 0))
    return [Match(*place, strength) for place, strength in sorted(best.items())]


@lru_cache(maxsize=REMEMBERED_WORDS)
def _word_keys(word: str) -> list[tuple[_Key, float]]:
    keys: list[tuple[_Key, float]] = [(("word", word), SAME)]
    parts = pieces(word)
    if not parts:
        return keys
    host = _CLITIC.sub("", word)
    keys += [(("word", host), SAME), (("form", "".join(pieces(host))), SAME)]
    keys += [(("form", lemma), SAME) for lemma in lemmas(host)]
    keys += [(("stem", stem("".join(pieces(host)))), DERIVED), (("prefix", host[:_PREFIX]), SAME)]
    if derived := _DERIVATION.fullmatch(host):
        base = derived[1]  # of writer, runner and happily
        bases = (base, base + "e", re.sub(r"(.)\1$", r"\1", base), re.sub("i$", "y", base))
        keys += [(("base", each), DERIVED) for each in bases]
    if positive := negated_base(host):
        keys += [(("stem", stem(positive)), DERIVED), (("negated", ""), PART)]
        keys.append((("prefix", positive[:_PREFIX]), SAME))
    if NEGATOR.search(word) or word == "'t":
        keys.append((("negator", ""), SAME))
    if len(parts) > 1:
        keys += [(("stem", stem(part)), LIKELY) for part in parts]
    if glued := re.fullmatch(r"([a-z]{2,})[0-9]+|p([a-z]{3,}[0-9]*)", host):  # ERK1, pAKT
        keys.append((("inside", glued[1] or glued[2]), DERIVED))
    is_whole = re.fullmatch(r"[a-z-]+|[-+]?[0-9.,]+(st|nd|rd|th|s)?", word) is not None
    values = sorted(numbers_in(re.sub(r"^\.", "0.", word)))
    keys += [(("number", value), DERIVED if word[0].isdigit() else LIKELY) for value in values]
    if values and is_whole:
        keys.append((("number", values[-1]), SAME))
    return keys


def _span_keys(words: Sequence[str], openings: set[str]) -> Iterator[tuple[_Key, int, int]]:
    """Several words that spell one label, such as `RT - PCR`, or one number."""
    letters = ["".join(pieces(word)) for word in words]
    numeric = [is_number(word) for word in words]
    for start in range(len(words)):
        if not letters[start]:
            continue
        joined, counting = letters[start], numeric[start]
        for last in range(start + 1, min(start + _LONGEST_SPAN, len(words))):
            joined += letters[last]
            counting = counting and (numeric[last] or words[last] in ("and", "-", ","))
            counting = counting and not words[last][0].isdigit()  # digits start a new number
            if not counting and len(joined) > 2 and joined[:3] not in openings:
                break
            if counting and numeric[last]:
                said = " ".join(word for word in words[start : last + 1] if word != ",")
                without_last = numbers_in(said.rpartition(" ")[0])
                value = max(numbers_in(said))
                if value not in without_last | numbers_in(said.partition(" ")[2]):
                    yield ("number", value), start, last + 1
            if letters[last]:
                yield ("form", joined), start, last + 1
                if len(letters[last]) > 3:  # up - regulation, cell lines
                    opening = joined.removesuffix(letters[last])
                    yield ("compound", opening + stem(letters[last])), start, last + 1


@lru_cache(maxsize=REMEMBERED_WORDS)
def is_number(word: str) -> bool:
    return (word.isalpha() or parse_number(word) is not None) and bool(numbers_in(word))


@lru_cache(maxsize=REMEMBERED_WORDS)
def _concept_keys(text: str, kind: Kind, role: str) -> list[tuple[_Key, float]]:
    if kind is Kind.SILENT:
        return [(("word", "%"), SAME), (("word", "percent"), SAME)] * (text == "percentage-entity")
    if text == "-" and kind is not Kind.NAME:
        return [(("negator", ""), SAME), (("negated", ""), PART)]
    parts = pieces(text)
    joined = "".join(parts)
    most = DERIVED - 0.1 if kind is Kind.TYPE else SAME  # a name comes before its type
    keys: list[tuple[_Key, float]] = [(("word", text), most)]
    if (value := parse_number(text.lstrip("+-"))) is not None:
        keys.append((("number", value), SAME))
        if role == ":month" and value in range(1, 13):
            month = MONTHS[int(value) - 1]
            keys += [(("form", name), SAME) for name in (month, month[:3], month[:4])]
        if value == 1 and role == ":quant":
            keys += [(("word", word), LIKELY) for word in IMPLICIT_ONE]
        if (text, role) == ("-1", ":value"):
            keys += [(("word", word), SAME) for word in ("last", "final")]
        return keys
    if not parts:
        return keys
    keys.append((("form", joined), most))
    if kind is Kind.NAME:
        keys += [(("word", word), DERIVED) for word in name_adjectives(text)]
        return [*keys, (("inside", joined), DERIVED), (("prefix", text[:_PREFIX]), LIKELY)]
    keys += [(("word", word), min(most, 0.9)) for word in cues.SURE.get(text, ())]
    keys += [(("word", word), LIKELY) for word in cues.LIKELY.get(text, ())]
    if kind is Kind.CLOSED:
        return [key for key in keys if key[0][0] == "word"]
    keys += [(("stem", stem(joined)), most), (("base", joined), most)]
    for cut in range(2, len(joined) - 3):
        keys.append((("compound", joined[:cut] + stem(joined[cut:])), most))
    if len(parts) > 1:  # the first part of give-up carries it, but not that of have-degree
        head = parts[1] if parts[0] in ("have", "be", "at", "in", "on") else parts[0]
        keys += [(("stem", stem(p)), min(most, DERIVED if p == head else PART)) for p in parts]
    elif len(text) >= _PREFIX:
        keys.append((("prefix", text[:_PREFIX]), most))
    return keys


def _likeness(text: str, word: str) -> float:
    """JAMR takes any four letters in common. That is sure only if they are most of both words."""
    word = word if word[:_PREFIX] == text[:_PREFIX] else negated_base(word) or word
    needed = max(5, min(len(text), len(word)) - 2)
    is_most = len(text) >= needed and word.startswith(text[:needed])
    return DERIVED - 0.1 if is_most else LIKELY
