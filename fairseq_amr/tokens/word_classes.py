"""Groups the words of a vocabulary that say the same label.

>>> from fairseq_amr.english.stems import stem_classes
>>> stem_classes(["i", "-", "go", "went", "my", "didn't"], class_of)
[0, 1, 2, 2, 0, 1]
"""

from collections.abc import Callable
from functools import lru_cache

from fairseq_amr.english.escape import JOINER
from fairseq_amr.english.negation import NEGATOR
from fairseq_amr.english.numbers import number_word
from fairseq_amr.english.stems import stem
from fairseq_amr.grounding.cues import SURE
from fairseq_amr.limits import REMEMBERED_WORDS
from fairseq_amr.tokens.anonymization.placeholders import Placeholder
from fairseq_amr.tokens.forms import OPPOSITE

NEGATION = "-"
_CONCEPTS = {word: concept for concept, words in reversed(SURE.items()) for word in words} | {
    number_word(value, ordinal=ordinal): str(value)
    for value in range(21)
    for ordinal in (False, True)
}


@lru_cache(maxsize=REMEMBERED_WORDS)
def class_of(token: str, reduce: Callable[[str], str] = stem) -> str:
    """The stem, or for a word of grammar, that of the concept which it says."""
    if placeholder := Placeholder.parse(token):
        return placeholder.label
    word = token.lower()
    if token in (OPPOSITE, "'t") or NEGATOR.search(word):
        return NEGATION
    return reduce(_CONCEPTS.get(word.strip(JOINER), word))
