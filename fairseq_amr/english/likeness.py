"""Whether two sentences are really different wordings, and whether one is as tidy as another.

>>> outline("Three dogs didn't bark."), outline("The 3 dogs do not bark!")
(('3', 'dog', 'not', 'bark'), ('3', 'dog', 'not', 'bark'))
>>> [is_tidy(each, like="We met on Tuesday.") for each in ("On Tuesday, we met.", "We met on.")]
[True, False]
"""

import re
from collections import Counter
from difflib import SequenceMatcher
from itertools import pairwise

from fairseq_amr.english.numerals import Form, numerals_in
from fairseq_amr.english.sentence import Words
from fairseq_amr.english.stems import likely_lemma
from fairseq_amr.english.words import word_set

Outline = tuple[str, ...]

PREPOSITIONS = word_set(
    """
    about across after against along among around as at before behind below between by during for
    from in inside into like near of off on onto out over through to toward towards under up with
    within without
    """
)
# Changing one of these makes no new wording.
_GRAMMAR = PREPOSITIONS | word_set("a an the that and be do have will would 's 'm 're 've 'll 'd")
# The check cannot tell whether one of these is right, so a paraphrase brings in none.
_UNCHECKED = (PREPOSITIONS - {"by"}) | word_set(
    """
    because so when while but i me my we us our you your he him his she her it its they them their
    myself yourself himself herself itself themselves one what who there going let lets
    how where why which whom whose ever
    """
)
_NEGATED = re.compile("(.*?)(n't|(?<=^can)not)")
_HOSTS = {"ca": "can", "wo": "will", "sha": "shall"}
_ARTICLES = word_set("a an the")
_NEVER_LAST = _ARTICLES | word_set(
    "and or but because if than of to at by for from in on with into my your our their its"
)
_FREE_MARKS = frozenset(",'’")
_GLUED = re.compile(r"[^\W\d][.,;:!?]\w")
_SILENT_OR_CONSONANT = re.compile("u|eu|one|once|h")


def outline(sentence: str) -> Outline:
    """Reduce a sentence to its lemmas, without marks, small words or the spelling of numbers."""
    words = Words(sentence)
    texts = list(words)
    for start, end, value, form in reversed(numerals_in(words)):
        if form in (Form.CARDINAL, Form.ORDINAL):
            texts[start:end] = [str(value)] + [""] * (end - start - 1)
    found: list[str] = []
    for text in texts:
        negated = _NEGATED.fullmatch(text)
        found += (_HOSTS.get(negated[1], negated[1]), "not") if negated else (text,)
    lemmas = (likely_lemma(text) for text in found if text[-1:].isalnum() or text == "%")
    return tuple("percent" if each == "%" else each for each in lemmas if each not in _GRAMMAR)


def distance(first: Outline, second: Outline) -> float:
    """Return the share of two outlines that does not line up, from 0 to 1."""
    return 1 - SequenceMatcher(None, first, second, autojunk=False).ratio()


def is_tidy(sentence: str, *, like: str) -> bool:
    """Tell whether a sentence is whole and has no flaw of form that another one lacks."""
    return _ending(sentence) == _ending(like) and _flaws(sentence) <= _flaws(like)


def keeps_to(sentence: str, *, like: str) -> bool:
    """Tell whether a sentence says as much as another, and adds no repeat or small word."""
    own, usual = Counter(outline(sentence)), Counter(outline(like))
    if own.total() < usual.total() or any(own[word] > max(usual[word], 1) for word in own):
        return False
    added = Counter(Words(sentence)) - Counter(Words(like))
    return _UNCHECKED.isdisjoint(added - Counter(["to"] * ("due" in added)))


def _ending(sentence: str) -> str:
    """Return the mark that closes a sentence, inside any quotation marks or brackets."""
    last = sentence.rstrip("\"'”’) ")[-1:]
    return "" if last.isalnum() else last


def _flaws(sentence: str) -> Counter[str]:
    """Count all that could be a flaw, with each mark but the comma and the apostrophe."""
    words = list(Words(sentence))
    spoken = [word for word in words if word[-1].isalnum()]
    flaws = Counter(word for word in words if not word[-1].isalnum() and word not in _FREE_MARKS)
    flaws["glued"] = len(_GLUED.findall(sentence))
    flaws["small opening"] = int(not sentence[:1].isalnum() or sentence[:1].islower())
    flaws["broken off"] = int(not spoken or spoken[-1] in _NEVER_LAST)
    flaws["doubled"] = sum(first == second for first, second in pairwise(spoken))
    flaws["stray"] = sum(_is_stray(first, second) for first, second in pairwise([*words, ""]))
    return +flaws


def _is_stray(word: str, following: str) -> bool:
    """Tell whether an article or a comma has nothing fit to go before."""
    if word not in _ARTICLES and word != ",":
        return False
    if following in ("", ",", ".", ";", "!", "?") or (word != "," and following in _NEVER_LAST):
        return True
    is_plain = following[0].isalpha() and not _SILENT_OR_CONSONANT.match(following)
    return word in ("a", "an") and is_plain and (word == "an") != (following[0] in "aeio")
