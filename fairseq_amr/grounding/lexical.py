"""Where a sentence says each concept and each name.

A concept is said by a form of its label, a synonym or a compound. A name is said whole, in order
and with its capital, or else by its adjective.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from fairseq_amr.english import units
from fairseq_amr.english.inflection import inflections, word_classes
from fairseq_amr.english.negation import negated_base
from fairseq_amr.english.sentence import Words, pieces, plain
from fairseq_amr.english.stems import lemmas, stem
from fairseq_amr.english.word_tables import related_words
from fairseq_amr.grounding import rules, wordings
from fairseq_amr.grounding.concepts import Concept, Kind
from fairseq_amr.grounding.content import Item
from fairseq_amr.grounding.evidence import Evidence, Span
from fairseq_amr.grounding.negations import is_negative_form
from fairseq_amr.grounding.rules import DERIVED, SAME, Match
from fairseq_amr.grounding.synonyms import wording_of
from fairseq_amr.grounding.vocabulary import adjectives_of, is_ordinary
from fairseq_amr.limits import REMEMBERED_WORDS

_MOST_REPEATS = 12  # of one word, that a node may choose among
_MOST_GUESSES = 20_000  # unmatched concepts times unexplained words
_BRITISH = {"our": "or", "tre": "ter", "bre": "ber", "is(?=[eia])": "iz", "ence$": "ense"}
_BRITISH |= {"ae": "e", "ould": "old", "yre": "ire"}
_ARTICLES = frozenset({"a", "an", "the", "my", "your", "our", "their"})
_SUFFIX = re.compile(
    r"(i?al|i?an|ary|en|ern|ful|i?ous|ic|ish|istic|ive|less|ment|ship|[ai]ble)(ly|s)?"
)
_ENDING = re.compile(r"e?s|[0-9]+|")  # a plural, or a number that is glued on
_SMALL_WORDS = ("of", "and", "the", "for")


def record_concepts(evidence: Evidence) -> None:
    """Record the words of every concept that is not a bound or a relation."""
    concepts, words = evidence.index.concepts, list(evidence.words)
    for match in rules.matches(concepts, words, most_repeats=_MOST_REPEATS):
        concept = concepts[match.node]
        holds = _is_lexical(concept) and _holds(match, concept, words[match.start])
        if holds and not (_is_misplaced(evidence, match) or _is_half_a_unit(evidence, match)):
            evidence.record([match.node], [Span(*match[1:])])
    for node, concept in enumerate(concepts):
        if _is_lexical(concept):
            evidence.record([node], list(_by_other_words(evidence, concept))[:_MOST_REPEATS])


def record_guesses(evidence: Evidence, nodes: list[int]) -> None:
    """Look among the words that nothing explains for these concepts, which have no word yet."""
    words = evidence.words
    spare = [n for n, word in enumerate(words) if len(word) > 3 and not evidence.owners.get(n)]
    shared = [n for n, word in enumerate(words) if len(word) > 6 and evidence.owners.get(n)]
    if len(nodes) * len(words) > _MOST_GUESSES:
        return
    labels = frozenset(evidence.index.labels)
    for node in nodes:
        label = evidence.index.label(node)
        places = [
            place for place in spare if words[place] != label and _is_variant(words[place], label)
        ]
        places += (n for n in spare + shared if _is_compound(words[n], label, labels))
        evidence.record([node], [Span(place, place + 1, DERIVED) for place in places])


def _is_lexical(concept: Concept) -> bool:
    has_rules = concept.text in wordings.BOUNDS or concept.text in wordings.RELATIONS
    return not (concept.constant or concept.kind is Kind.SILENT or has_rules)


def _holds(match: Match, concept: Concept, word: str) -> bool:
    """The rules also offer words that only start alike, or only look as if they had a prefix."""
    text = concept.text
    base = negated_base(word) if match.end - match.start == 1 else None
    if base and base[:3] == text[:3] != word[:3]:
        return match.is_sure and (text in lemmas(word) or is_negative_form(word, text))
    return match.is_sure


def _is_misplaced(evidence: Evidence, match: Match) -> bool:
    """Tell whether a label is only copied: "my subscribe", "enough old", "two days after now"."""
    index, words, (node, start, end, _) = evidence.index, evidence.words, match
    label = index.label(node)
    if label in ("after", "before"):
        return words[end] == "now" and index.child(node, ":quant") is not None
    if label == "enough" and (quality := index.child(index.concepts[node].parent, ":ARG2")):
        return words[end] == index.label(quality) and "adjective" in word_classes(words[end])
    is_bare_verb = words[start] == label and word_classes(label) == {"verb"}
    return is_bare_verb and words[start - 1] in _ARTICLES


def _is_half_a_unit(evidence: Evidence, match: Match) -> bool:
    """Tell whether a word stands for a unit whose other words are missing: "miles" for mph."""
    label, _, role, _, _ = evidence.index.concepts[match.node]
    if role != ":unit" or "-" not in label or match.end - match.start > 1:
        return False
    near = (evidence.words[match.start + step] for step in range(-2, 2 * label.count("-") + 3))
    said = {stem(_american(form)) for word in near for form in (word, *lemmas(word))}
    parts = (part for part in label.split("-") if part.isalpha() and part not in ("per", "of"))
    is_glued = evidence.words[match.start].startswith(label.replace("-", ""))
    return not (is_glued or said.issuperset(stem(_american(part)) for part in parts))


def _units(evidence: Evidence, unit: str) -> Iterator[Span]:
    """Find a unit in any spelling, or its symbol after a number. "mW" is not "MW"."""
    words = evidence.words
    yield from evidence.find(_unit_names(unit))
    if symbol := units.symbol_of(unit):
        for span in evidence.find([tuple(Words(symbol))]):
            text = unicodedata.normalize("NFKC", words.surface(span.start, span.end))
            is_exact = text.replace("L", "l").endswith(symbol) or words.sentence.islower()
            if is_exact and any(n.start <= span.start <= n.end + 1 for n in evidence.numerals):
                yield span


@lru_cache(maxsize=REMEMBERED_WORDS)
def _unit_names(unit: str) -> list[wordings.Phrase]:
    return [tuple(Words(name)) for name in units.names(unit) if name.strip()]


def _by_other_words(evidence: Evidence, concept: Concept) -> Iterator[Span]:
    yield from evidence.find_wording(wording_of(concept.text))
    if concept.role == ":unit":
        yield from _units(evidence, concept.text)
    if tag := {"more": "JJR", "most": "JJS"}.get(concept.text):
        for place, word in enumerate(evidence.words):
            if _is_degree(word, tag):
                yield Span(place, place + 1, DERIVED)


@lru_cache(maxsize=REMEMBERED_WORDS)
def _is_degree(word: str, tag: str) -> bool:
    endings = ("er", "worse") if tag == "JJR" else ("est", "worst")
    is_inflected = any(each != word and tag in inflections(each) for each in lemmas(word))
    return word.endswith(endings) and (is_inflected or not is_ordinary(word))


@lru_cache(maxsize=REMEMBERED_WORDS)
def _is_variant(word: str, label: str) -> bool:
    """Tell whether a word is a label in British spelling, with an affix, or with a slip in it.

    >>> [_is_variant(*each) for each in [("colours", "color"), ("wooden", "wood")]]
    [True, True]
    >>> [_is_variant(*each) for each in [("station", "state"), ("market", "mark")]]
    [False, False]
    """
    if stem(_american(word)) == stem(_american(label)):
        return True
    if label.startswith(("en", "em")) and stem(word) == stem(label[2:]):  # "in danger"
        return True
    for base in {label, label[:-1] if label.endswith(("e", "y")) else label + label[-1]}:
        for form in {word, negated_base(word) or word}:
            if len(base) > 2 and form.startswith(base) and _SUFFIX.fullmatch(form[len(base) :]):
                return form == word or is_negative_form(word, label)
    is_misspelled = len(label) > 4 and not (is_ordinary(label) and is_ordinary(word))
    return is_misspelled and any(_is_one_slip(form, label) for form in {word, *lemmas(word)})


def _american(word: str) -> str:
    for british, american in _BRITISH.items():
        word = re.sub(f"(?<=.){british}", american, word)
    return word


def _is_one_slip(first: str, second: str) -> bool:
    """Tell whether one word is the other with a letter left out, or two letters exchanged."""
    short, long = sorted((first, second), key=len)
    if len(short) == len(long):
        return any(
            long[:n] + long[n + 1] + long[n] + long[n + 2 :] == short for n in range(len(long) - 1)
        )
    return any(long[:n] + long[n + 1 :] == short for n in range(len(long)))


def _is_compound(word: str, label: str, labels: frozenset[str]) -> bool:
    """Tell whether a word is made of this concept and another, as "lamplighter" is."""

    def says(part: str, concept: str) -> bool:
        agent = re.sub("(er|or)s?$", "", part)
        return stem(concept) in (stem(part), stem(agent)) or part in related_words(concept)

    if label[:3] not in word and not any(each in word for each in related_words(label)):
        return False
    for cut in range(3, len(word) - 2):
        for own, other in ((word[:cut], word[cut:]), (word[cut:], word[:cut])):
            if says(own, label) and any(says(other, each) for each in labels - {label}):
                return True
    return False


class Names:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence, self._words = evidence, evidence.words
        self._is_uncased = evidence.words.sentence.islower()
        self._letters = [_letters(word) for word in self._words]
        self._starts = defaultdict(list)
        for place, letters in enumerate(self._letters):
            self._starts[letters[:3]].append(place)
        self.found: dict[str, list[Span]] = {}

    def spans(self, item: Item) -> list[Span]:
        if item.text not in self.found:
            self.found[item.text] = list(self._spans(item.text))
        return self.found[item.text]

    def _spans(self, name: str) -> Iterator[Span]:
        parts = pieces(plain(name))
        if not parts:  # punctuation or an emoji
            marks = tuple(Words(name))
            yield from self._evidence.find([marks] if marks else [])
            return
        needs_capital = (
            len(parts) == 1 and len(name) > 1 and not name.islower() and is_ordinary(parts[0])
        )
        for span in self._spelled(_letters(plain(name)), SAME):
            if not (needs_capital and self._is_lower(span)):
                yield span
        for adjective in adjectives_of(" ".join(parts)):
            spans = self._spelled(_letters(adjective), DERIVED)
            yield from (s for s in spans if not (self._is_lower(s) and is_ordinary(adjective)))
        initials = "".join(part[0] for part in parts if part not in _SMALL_WORDS)
        if len(initials) > 1:
            spans = self._spelled(initials, DERIVED)
            yield from (s for s in spans if self._words.surface(s.start, s.end).isupper())

    def _is_lower(self, span: Span) -> bool:
        return self._words.texts[span.start].islower() and not self._is_uncased

    def _spelled(self, letters: str, strength: float) -> Iterator[Span]:
        """Yield each run of words with these letters, however it is spaced and hyphenated."""
        openings = dict.fromkeys((letters[:1], letters[:2], letters[:3]))
        starts = [start for opening in openings for start in self._starts.get(opening, ())]
        for start in starts:
            said, end = "", start
            while end < len(self._letters) and len(said) < len(letters):
                said, end = said + self._letters[end], end + 1
                if not letters.startswith(said[: len(letters)]):
                    break
            ending = said[len(letters) :]
            may_end = not ending or (letters[-1].isalpha() and len(letters) > 1)
            if said.startswith(letters) and _ENDING.fullmatch(ending) and may_end:
                yield Span(start, end, strength)


def _letters(text: str) -> str:
    return "".join(pieces(text.replace("&", "and")))
