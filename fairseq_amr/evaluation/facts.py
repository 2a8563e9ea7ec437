"""Whether a sentence says each item, held to a higher standard than coverage for what is a fact.

A name's words must stand together, in order and with a capital. A number must have its own sign,
and two equal quantities need two mentions. A negation cannot hide in a name, or in a word that only
looks negative.

>>> are_stated([Item("name", "John Smith"), Item("name", "Will")], "Smith will see John.")
[False, False]
"""

import re
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property, lru_cache

from fairseq_amr.evaluation.content import Item
from fairseq_amr.evaluation.coverage import are_said
from fairseq_amr.evaluation.vocabulary import is_adjective_of, is_ordinary
from fairseq_amr.limits import REMEMBERED_WORDS
from fairseq_amr.text.derivation import is_opposite
from fairseq_amr.text.negation import NEGATOR, negated_base
from fairseq_amr.text.numbers import MONTHS, numbers_in, parse_number
from fairseq_amr.text.stems import stem

_WORD = re.compile(r"[^\W_]+")
_NUMBER = re.compile(r"(?:(?<![\w/])-|(?<![\w.])\.)?[0-9]+(?:[.,][0-9]+)*|[^\W\d_]+")
_NEGATIVE_WORDS = {"impossible": "possible", "unable": "possible"}
_numbers_in_word = lru_cache(maxsize=REMEMBERED_WORDS)(numbers_in)


def are_stated(items: Sequence[Item], sentence: str) -> list[bool]:
    words, earlier = _WORD.findall(sentence), Counter[Item]()
    free, affixed = negations_in(items, sentence)
    verdicts = are_said(items, sentence)
    numbers = _Numbers(sentence)
    for place, item in enumerate(items):
        if item.kind == "name":
            verdicts[place] = _has_name(item.text, words, verdicts[place], sentence.islower())
        elif item.kind == "number":
            verdicts[place] = numbers.has(item, earlier[item], verdicts[place])
            earlier[item] += 1
        elif item.kind == "negation":
            if affixed[concept := stem(item.text.casefold())]:
                affixed[concept] -= 1
                verdicts[place] = True
            else:
                verdicts[place], free = free > 0, free - 1
    return verdicts


def negations_in(items: Sequence[Item], sentence: str) -> tuple[int, Counter[str]]:
    """Outside the items' names: how many negative words, and the stems with a negative affix."""
    for item in items:
        if item.kind == "name" and NEGATOR.search(item.text.casefold()):
            sentence = sentence.replace(item.text, "", 1)
    text = sentence.casefold()
    bases = (
        _NEGATIVE_WORDS.get(word) or (is_opposite(word) and negated_base(word))
        for word in _WORD.findall(text)
    )
    return len(NEGATOR.findall(text)), Counter(stem(base) for base in bases if base)


def _has_name(name: str, words: list[str], covered: bool, uncased: bool) -> bool:
    parts = _WORD.findall(name)
    folded = [part.casefold() for part in parts]
    if not covered:
        return any(word.istitle() and is_adjective_of(word.lower(), {*folded}) for word in words)
    if len(parts) > 1:  # the last may have an ending
        pattern = r"\b" + r" ?".join(map(re.escape, folded))
        return bool(re.search(pattern, " ".join(words).casefold())) or any(
            word.istitle()
            and word.lower() not in folded
            and is_adjective_of(word.lower(), {*folded})
            for word in words
        )
    if uncased or not parts or parts[0].islower() or not is_ordinary(folded[0]):
        return True
    return any(word.casefold().startswith(folded[0]) and not word.islower() for word in words)


class _Numbers:
    def __init__(self, sentence: str) -> None:
        self._sentence = sentence

    @cached_property
    def _tokens(self) -> Counter[str]:
        return Counter(_NUMBER.findall(self._sentence.casefold()))

    @cached_property
    def _mentions(self) -> Counter[Fraction]:
        unsigned = (token for token in self._tokens.elements() if token[0] not in "-.")
        return Counter(value for token in unsigned for value in _numbers_in_word(token))

    def has(self, item: Item, before: int, covered: bool) -> bool:
        value, tokens = parse_number(item.text), self._tokens.keys()
        if value == 0 and tokens & {"no", "none"}:
            return True
        if value is None or value == 1 or not covered:
            return covered
        mentions = self._mentions[value]
        if item.role == ":month" and value in range(1, 13):
            month = MONTHS[int(value) - 1]
            return bool(mentions or tokens & {month, month[:3], month[:4]})
        # "Twenty-six" and "5 million" are not one token.
        signed = tokens & {f"-{item.text}", f".{item.text}"}
        return mentions > before * (item.role == ":quant") or not (mentions or signed)
