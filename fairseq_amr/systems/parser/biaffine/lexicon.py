"""The labels that a word may stand for, and what the network is told of a label.

Rules offer stems, and PropBank and the dictionary give each stem its senses. The network sees the
rule, the sense and the roleset's arguments, so it can choose a label that it has never met.

>>> from fairseq_amr.systems.parser.biaffine.words import tokens_of
>>> from fairseq_amr.tokens.dictionary import GraphDictionary
>>> text = "Two hundred swimmers gave it up"
>>> offers = Lexicon(GraphDictionary()).offers(text, tokens_of(text))
>>> {"200", "swim-01", "give-up-07"} <= {node.label for each in offers for node in each}
True
"""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import takewhile

from fairseq_amr.english.escape import escape, unescape
from fairseq_amr.english.numbers import ORDINALS, numbers_in
from fairseq_amr.english.stems import stem
from fairseq_amr.english.word_tables import arguments_of, related_words, table
from fairseq_amr.graph.graph import Node
from fairseq_amr.graph.normalize import without_sense
from fairseq_amr.grounding.rules import is_number
from fairseq_amr.limits import MAX_LABEL_CHARACTERS, REMEMBERED_WORDS
from fairseq_amr.systems.parser.biaffine.words import Token
from fairseq_amr.systems.parser.word_cues import read_word
from fairseq_amr.tokens.dictionary import UNK, GraphDictionary

TRAIT_BUCKETS = 4096
Features = tuple[int, ...]  # rows of the label embedding: hashed traits, then dictionary words
Offers = dict[Node, Features]

_MOST_UNSEEN_SENSES = 3  # "go" has thirty
_MOST_KIN = 6
_PHRASE, _NUMERAL, _RUN = 4, 8, 60  # the most words in each
_SPELLINGS = (("ou(?=[rl])", "o"), ("re$", "er"), ("(?<=[iy])s(?=e$)", "z"), ("[ao]e", "e"))
_CLOCK = re.compile(r"([0-9]{1,2})(?:[:.]([0-9]{2}))? ?(?:([ap])\.? ?m\b)?", re.IGNORECASE)
_SHORT_SCALE = re.compile(r"([0-9.,]+)(k|m|bn)", re.IGNORECASE)
_SHORT_SCALES = {"k": "thousand", "m": "million", "bn": "billion"}
_DENOMINATORS = {"half": 2, "quarter": 4} | {w: n for w, n in ORDINALS.items() if n > 2}


class Lexicon:
    def __init__(self, dictionary: GraphDictionary) -> None:
        self.dictionary = dictionary
        known = [unescape(each) for each in dictionary.symbols[: dictionary.num_words]]
        self._senses: dict[str, list[str]] = defaultdict(list)
        self._kin: dict[str, list[str]] = defaultdict(list)  # lemmas, by their stem or an alias
        unseen: dict[str, int] = defaultdict(int)
        for label in dict.fromkeys([*known, *table("rolesets.tsv")]):
            if (lemma := without_sense(Node(label))) != label:
                unseen[lemma] += self.word_id(label) == UNK
                if unseen[lemma] <= _MOST_UNSEEN_SENSES:
                    self._senses[lemma].append(label)
        for lemma in self._senses:
            for key in (_opening(lemma), *sorted(related_words(lemma))):
                self._kin[key].append(lemma)
        countries = sorted(table("demonyms.tsv").items(), key=lambda each: -len(each[0]))
        self._countries = {word: name.title() for name, words in countries for word in words}
        self._of_word = lru_cache(REMEMBERED_WORDS)(self._of_one_word)
        self.features = lru_cache(REMEMBERED_WORDS)(self._features)

    def word_id(self, text: str) -> int:
        index = self.dictionary.indices.get(escape(text), UNK)
        return index if index < self.dictionary.num_words else UNK

    def key(self, node: Node) -> int:
        """Number a label of the dictionary. All others share the two numbers of `<unk>`."""
        return 2 * self.word_id(node.label) + node.constant

    def node(self, key: int) -> Node:
        return Node(unescape(self.dictionary[key // 2]), constant=bool(key % 2))

    def offers(self, text: str, tokens: Sequence[Token]) -> list[Offers]:
        """Give each word's labels. A label of several words is offered by the first."""
        found = []
        for place, token in enumerate(tokens):
            offers = dict(self._of_word(token.text[:MAX_LABEL_CHARACTERS]))
            for rule, node in self._of_phrases(text, tokens, place):
                if node not in offers and len(node.label) <= MAX_LABEL_CHARACTERS:
                    offers[node] = self.features(node, rule)
            found.append(offers)
        return found

    def _features(self, node: Node, rule: str = "") -> Features:
        lemma, index = without_sense(node), self.word_id(node.label)
        kind = "constant" if node.constant else "plain" if lemma == node.label else "frame"
        commonness = 0 if index == UNK else self.dictionary.count[index].bit_length() // 2
        traits = (
            f"{kind} by {rule}",
            f"{kind} {node.label.removeprefix(lemma)} {lemma in self._senses}",
            f"{kind} seen {commonness}",
            f"{kind} takes {arguments_of(node.label)} {node.label[:1].isdigit()}",
        )
        hashed = (zlib.crc32(each.encode()) % TRAIT_BUCKETS for each in traits)
        return *hashed, index, self.word_id(lemma)

    def _of_one_word(self, text: str) -> Offers:
        offers: Offers = {}
        for rule, node in self._word_rules(text):
            if node.label and node not in offers:
                offers[node] = self.features(node, rule)
        return offers

    def _word_rules(self, text: str) -> Iterator[tuple[str, Node]]:
        word = read_word(text)
        *stems, number, _ = word.forms
        yield "number", Node(number, constant=True)
        yield "name", Node(text, constant=True)
        if not any(map(str.isalpha, text)):
            return
        lower = stems[0]
        for place, each in enumerate(stems):
            yield from self._concepts(f"form {place}", each)
        for british, american in _SPELLINGS:
            if self.word_id(respelled := re.sub(british, american, word.lemma)) != UNK:
                yield from self._concepts("spelling", respelled)
        for lemma in self._kin.get(word.lemma, ())[:_MOST_KIN]:
            yield from self._concepts("alias", lemma)
        for place, each in enumerate(filter(None, (lower, stems[5]))):  # also without "un"
            kin = sorted(self._kin.get(_opening(each), ()), key=lambda x: -_shared(x, each))
            for lemma in kin[:_MOST_KIN]:
                if stem(lemma) == stem(each):
                    yield from self._concepts(f"stem {place}", lemma)
                elif _shared(lemma, each) >= max(len(lemma) - 2, 4):
                    yield from self._concepts(f"prefix {place}", lemma)
        if text[0].isupper():
            yield "singular name", Node(text.removesuffix("s"), constant=True)
            yield "place", Node(re.sub("(?<=a)ns?$", "", text), constant=True)
            country = self._countries.get(lower) or self._countries.get(lower.removesuffix("s"), "")
            for place, part in enumerate(country.split()):
                yield f"country {min(place, 1)}", Node(part, constant=True)

    def _concepts(self, rule: str, lemma: str) -> Iterator[tuple[str, Node]]:
        return ((rule, Node(label)) for label in (lemma, *self._senses.get(lemma, ())))

    def _of_phrases(
        self, text: str, tokens: Sequence[Token], place: int
    ) -> Iterator[tuple[str, Node]]:
        first, *following = tokens[place : place + _RUN]
        if not any(map(str.isalnum, first.text)) and first.text not in "#@-+":
            return
        if first.text.isalpha():
            yield from self._compounds(first, following[:_PHRASE])
        if first.text[0].isdigit() or is_number(first.text.lower()):
            yield from _numerals(text, [first, *following[:_NUMERAL]])
        # Words with no space between them, such as an address or "RT-PCR".
        run = [first]
        run += takewhile(lambda token: " " not in text[first.start : token.end], following)
        ends = [token.end for token in run[1:] if token.text[0].isalnum()]
        if ends:
            yield "start of run", Node(text[first.start : ends[0]], constant=True)
            yield "run", Node(text[first.start : ends[-1]], constant=True)
            yield "run", Node(text[first.start : ends[-1]].lower())
        if len(run) > 1 and run[-1].text in ".+/":
            yield "run and mark", Node(text[first.start : run[-1].end], constant=True)

    def _compounds(self, first: Token, following: Sequence[Token]) -> Iterator[tuple[str, Node]]:
        """Offer known labels such as `at-least`, `give-up-07` and `underestimate-01`."""
        words = [token.text.lower() for token in following if token.text.isalpha()]
        for head in dict.fromkeys((first.text.lower(), read_word(first.text).lemma)):
            for count, word in enumerate(words):
                for last in dict.fromkeys((word, read_word(word).lemma)):
                    phrases = {"-".join([head, *words[:count], last]): "phrase"}
                    phrases[f"{head}-{last}" if count else head + last] = f"apart {min(count, 1)}"
                    for phrase, rule in phrases.items():
                        if phrase in self._senses or self.word_id(phrase) != UNK:
                            yield from self._concepts(rule, phrase)


def _numerals(text: str, tokens: Sequence[Token]) -> Iterator[tuple[str, Node]]:
    def is_part(token: Token) -> bool:
        return token.text in ("-", "and") or (token.text.isalpha() and is_number(token.text))

    first, *following = tokens
    parts = [first, *takewhile(is_part, following)]
    said = " ".join(token.text for token in parts)
    if short := _SHORT_SCALE.fullmatch(first.text):
        said = f"{short[1]} {_SHORT_SCALES[short[2].lower()]}"
    if (value := max(numbers_in(said), default=None)) is None:
        return
    yield "numeral", _number(value)
    yield "negative", _number(-value)
    own = max(numbers_in(first.text))
    after = next((token.text for token in following if token.text != "-"), "")
    if denominator := _DENOMINATORS.get(after.removesuffix("s")):
        yield "fraction", Node(f"{own}/{denominator}", constant=True)
    clock = _CLOCK.match(text, first.start)
    if own <= 24 or (clock and clock[2]):
        hour, minutes = (int(clock[1]), clock[2] or "00") if clock else (int(own), "00")
        yield "time", Node(f"{hour}:{minutes}", constant=True)
        yield "padded time", Node(f"{hour:02}:{minutes}", constant=True)
        yield "afternoon", Node(f"{hour % 12 + 12}:{minutes}", constant=True)


def _number(value: Fraction) -> Node:
    return Node(str(value if value.denominator == 1 else float(value)), constant=True)


def _opening(word: str) -> str:
    """Key the words that may share a stem. The mark keeps it apart from a whole word."""
    return word[:4] + "…"


def _shared(one: str, other: str) -> int:
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False)))
