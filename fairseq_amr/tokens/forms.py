r"""Writes a word as the label that it is a form of, and marks that say which form.

A model can then copy any label and inflect it, though it has never seen the word. It also learns
one word where there were five, and always knows which node it has just said.

>>> tokens = mark_forms("two teachers gave up and devoured it".split(), {"2", "teach", "give-up"})
>>> print(*tokens)
2 \+word teach \+er \+s give-up \+apart \+ed and devoured it
>>> print(*apply_forms([*tokens[:-2], "devour", r"\+ed", "it"]))
two teachers gave up and devoured it
"""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import lru_cache

from fairseq_amr.english.derivation import adjective_of, agent_of, noun_of, opposite_of
from fairseq_amr.english.escape import CAPITAL, JOINER, escape
from fairseq_amr.english.inflection import adverb_of, inflections
from fairseq_amr.english.numbers import MONTHS, number_word
from fairseq_amr.limits import REMEMBERED_WORDS

MARK = "\\+"  # no escaped word starts like this
OPPOSITE = MARK + "un"

_PARTICLES = {
    *("up", "down", "out", "off", "in", "on", "over", "away", "back", "around", "together"),
    *("about", "across", "after", "along", "apart", "by", "for", "forward", "through", "to"),
}
_BEFORE_PARTICIPLE = {
    *("be", "is", "are", "am", "was", "were", "been", "being", "have", "has", "had", "having"),
    *("get", "got", "isn't", "aren't", "wasn't", "weren't", "hasn't", "haven't", "hadn't"),
    *(JOINER + clitic for clitic in ("'s", "'ve", "'re", "'m", "'d")),
}
_REACH = 3  # of an auxiliary, in tokens


def _tagged(tag: str, guess: str = "") -> Callable[[str], str]:
    def form(word: str) -> str:
        known = inflections(word).get(tag)
        return known or (_guessed(word, guess).get(tag, word) if guess else word)

    return form


def _guessed(word: str, word_class: str) -> dict[str, str]:
    """By rule, for a word that the lexicon lacks or has only in another class."""
    stem = word[:-1] if word.endswith("e") else word
    regular = {"VBD": stem + "ed", "VBN": stem + "ed", "VBG": stem + "ing"}
    return regular if inflections(word) else inflections(word, word_class)


def _with_s(word: str) -> str:
    """The plural or the third person, which seldom differ."""
    known = inflections(word)
    tags = ("VBZ",) if word in ("be", "do", "have") else ("NNS", "VBZ")
    forms = [known[tag] for tag in tags if known.get(tag, word) != word]
    return forms[0] if forms else word + ("es" if word.endswith(("s", "x", "ch", "sh")) else "s")


def _of_number(form: Callable[[int], str], largest: int) -> Callable[[str], str]:
    def safe(word: str) -> str:
        plain = word.isascii() and word.isdigit() and len(word) < 19 and word[0] != "0"
        return form(int(word)) if plain and int(word) <= largest else word

    return safe


def _head_word(form: Callable[[str], str]) -> Callable[[str], str]:
    """As in "gives up" and "cell lines". Only plain letters are altered, so a name never is."""

    def changed(text: str) -> str:
        words = text.split()
        place = 0 if words[-1] in _PARTICLES else -1
        if re.fullmatch("[a-z]+", words[place]):
            words[place] = form(words[place])
        return " ".join(words)

    return changed


def _head(label: str) -> str:
    verb, _, particle = label.partition("-")
    return verb if verb and particle in _PARTICLES else label


def _apart(label: str) -> str:
    return label.replace("-", " ") if re.fullmatch("[a-z]+(-[a-z]+)+", label) else label


# Where two give the same word, the earlier is taken.
_INFLECTIONS: dict[str, Callable[[str], str]] = {
    "s": _head_word(_with_s),
    "ed": _head_word(_tagged("VBD", "verb")),
    "en": _head_word(_tagged("VBN", "verb")),
    "ing": _head_word(_tagged("VBG", "verb")),
    "more": _head_word(_tagged("JJR")),
    "most": _head_word(_tagged("JJS")),
    "ly": _head_word(adverb_of),
}
_DERIVATIONS: dict[str, Callable[[str], str]] = {
    "noun": _head_word(noun_of),
    "adj": _head_word(adjective_of),
    "er": _head_word(agent_of),
    "un": _head_word(opposite_of),
    "apart": _apart,
    "head": _head,
    "upper": lambda word: word.upper() if word.isascii() and word.isalnum() else word,
    "word": _of_number(number_word, 20),
    "th": _of_number(lambda value: number_word(value, ordinal=True), 20),
    "month": _of_number(lambda value: MONTHS[value - 1], 12),
    "commas": _of_number("{:,}".format, 10**18),
}
_FORMS = {MARK + name: form for name, form in (_INFLECTIONS | _DERIVATIONS).items()}


def mark_forms(tokens: Sequence[str], labels: Collection[str]) -> list[str]:
    """Escaped tokens from which `apply_forms` restores these."""
    escaped = sorted(map(escape, labels))
    spellings: dict[str, tuple[str, ...]] = {}
    for label in escaped:
        spellings = _spellings(label) | spellings
    for label in escaped:
        if label != "i":
            spellings[label] = (label,)
    longest = max((text.count(" ") + 1 for text in spellings), default=0)
    marked: list[str] = []
    start = 0
    while start < len(tokens):
        ends = range(min(start + longest, len(tokens)), start, -1)
        end = next((each for each in ends if " ".join(tokens[start:each]) in spellings), start + 1)
        text = " ".join(tokens[start:end])
        spelling = list(spellings.get(text, (text,)))
        if spelling[-1] == MARK + "ed" and _is_participle(tokens, start, end):
            participle = [*spelling[:-1], MARK + "en"]
            spelling = participle if apply_forms(participle) == text.split() else spelling
        marked += spelling
        start = end
    return marked


def apply_forms(tokens: Iterable[str]) -> list[str]:
    """A mark that does not fit the token before it is dropped."""
    texts: list[str] = []
    for token in tokens:
        if not token.startswith(MARK):
            texts.append(token)
        elif texts and token in _FORMS:
            texts[-1] = _FORMS[token](texts[-1])
    return [word for text in texts for word in text.split()]


def misfit_marks(word: str) -> list[str]:
    """The inflections that the lexicon denies a word which it knows.

    >>> len(misfit_marks("massive")), misfit_marks("walk"), misfit_marks("zorb")
    (4, [], [])
    """
    tags = inflections(word)
    verbal = [] if not tags or "VB" in tags else ["ed", "en", "ing"]
    return [MARK + name for name in verbal + ["s"] * bool(verbal and "NNS" not in tags)]


def due_marks(label: str) -> list[str]:
    """One of which has to follow the label: `back-up` is never said as it stands."""
    return [MARK + "apart", MARK + "head"] if _head(label) != label else []


@lru_cache(maxsize=REMEMBERED_WORDS)
def _spellings(label: str) -> dict[str, tuple[str, ...]]:
    """Each form of a label, with its shortest spelling."""
    found: dict[str, tuple[str, ...]] = {label: (label,)}
    if len(label) == 1 and not label.isdigit():  # "i" and "a" have no plurals "is" and "as"
        return {}
    for mark, form in _FORMS.items():
        found.setdefault(form(label), (label, mark))
    for derived, derive in _DERIVATIONS.items():
        if (base := derive(label)) != label:
            for name, inflect in _INFLECTIONS.items():
                found.setdefault(inflect(base), (label, MARK + derived, MARK + name))
    for name in ("en", "ing", "ly", "adj"):
        if (base := _FORMS[MARK + name](label)) != label:
            found.setdefault(_FORMS[OPPOSITE](base), (label, MARK + name, OPPOSITE))
    return found


def _is_participle(tokens: Sequence[str], start: int, end: int) -> bool:
    """A guess, for the verbs whose past is spelled the same."""
    before = [token for token in tokens[max(start - _REACH, 0) : start] if token != CAPITAL]
    after_article = before[-1:] in (["the"], ["a"], ["an"])
    return after_article or "by" in tokens[end : end + 1] or bool(_BEFORE_PARTICIPLE & {*before})
