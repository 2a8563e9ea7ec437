"""What a parser can know of a word that it has never seen: its likely labels, and its looks."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from fairseq_amr.english.inflection import inflections
from fairseq_amr.english.negation import negated_base
from fairseq_amr.english.numbers import MONTHS, numbers_in
from fairseq_amr.english.stems import lemmas
from fairseq_amr.english.words import surface_words
from fairseq_amr.limits import REMEMBERED_WORDS

NUM_FORMS = 10

_MOST_CHARACTERS = 100
_NEGATED = re.compile(r"(\w+)(n't)|(can)(not)", re.IGNORECASE)
_BEFORE_NOT = {"ca": "can", "wo": "will", "sha": "shall"}
_PARTICLES = ("up", "down", "out", "off", "on", "in", "over", "away", "back", "around")
_DERIVATIONS = (
    *(("ily|iness|iful", "y"), ("ically", "ic"), ("ly|ness|ment|ful|ous|ance|ence|al|y", "")),
    *(("ly", "le"), ("ers?|ors?|ions?|ive|able|ed|ing", ""), ("ations?", "")),
    ("ers?|ors?|ations?|ions?|ive|able|ance|ence|al|ous|ed|ing|y", "e"),
)


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    lemma: str
    forms: tuple[str, ...]  # labels that it may stand for, each kind in its place, or ""
    cues: tuple[str, ...]


def read_words(sentence: str) -> list[Word]:
    """
    >>> [[form for form in word.forms if form] for word in read_words("Two didn't give up")]
    [['two', '2', 'Two'], ['did', 'do'], ["n't"], ['give', 'give-up'], ['up']]
    """
    found = surface_words(sentence.replace("’", "'").replace("\0", " "))
    texts = [part[:_MOST_CHARACTERS] for word in found for part in without_negation(word)]
    words = []
    for place, text in enumerate(texts):
        word, following = read_word(text), texts[place + 1 : place + 3]
        compound = ""
        if len(following) == 2 and following[0] == "-":
            compound = "".join([text, *following])
        elif particle := next((each for each in following if each in _PARTICLES), None):
            compound = f"{word.lemma}-{particle}" * ("VB" in inflections(word.lemma))
        words.append(replace(word, forms=(*word.forms, compound)))
    return words


def without_negation(word: str) -> list[str]:
    """Split a word such as "won't" into its host and its negator."""
    if not (found := _NEGATED.fullmatch(word)):
        return [word]
    host, negator = filter(None, found.groups())
    return [_BEFORE_NOT.get(host.lower(), host), negator]


@lru_cache(maxsize=REMEMBERED_WORDS)
def read_word(text: str) -> Word:
    lower = text.lower()
    bases = sorted(lemmas(lower) - {lower, ""}, key=lambda x: ("VB" not in inflections(x), x))
    lemma, other, *_ = *bases, "", ""
    positive = negated_base(lower) or ""
    forms = [lower, lemma, other, _base(lower), _base(_base(lower))]
    forms += [positive * bool(inflections(positive)), _base(positive), _number(lower), text]
    distinct = tuple(form * (form not in forms[:place]) for place, form in enumerate(forms))

    paradigms = [inflections(each) for each in (lower, *bases)]
    tags = sorted({tag for each in paradigms for tag, form in each.items() if form == lower})
    shape = re.sub("[0-9]", "0", re.sub(r"[^\W\dA-Z]", "a", re.sub("[A-Z]", "A", text)))
    shape = re.sub(r"(.)\1+", r"\1", shape)[:4]
    classes = "".join(sorted({tag[0] for tag in tags}))
    cues = (lower[-2:], lower[-3:], lower[:2], shape, " ".join(tags), classes)
    return Word(text, lemma or lower, distinct, cues)


def _base(word: str) -> str:
    """The word that this one is derived from, if the stem_ids has a likely one.

    >>> [_base(word) for word in ("happily", "swimmer", "adoration", "otter")]
    ['happy', 'swim', 'adore', '']
    """
    for endings, replacement in _DERIVATIONS:
        if found := re.fullmatch(f"(.{{3,}}?)(?:{endings})", word):
            base = found[1] + replacement
            for each in (base, re.sub(r"(.)\1$", r"\1", base)):
                if inflections(each):
                    return each
    return ""


def _number(word: str) -> str:
    if word in MONTHS:
        return str(MONTHS.index(word) + 1)
    value = max(numbers_in(word), default=None)
    return "" if value is None else str(value if value.denominator == 1 else float(value))
