"""A sentence's words, with the characters that each stands on."""

from typing import NamedTuple

from fairseq_amr.english import moses
from fairseq_amr.english.words import surface_words
from fairseq_amr.systems.parser.word_cues import without_negation

_NEGATOR_LENGTH = 3  # of "n't" and "not"


class Token(NamedTuple):
    text: str
    start: int
    end: int


def plain_text(sentence: str) -> str:
    """Give the text that the parser reads. It is never empty, since every node needs a word."""
    text = sentence.replace("’", "'").replace("\0", " ").encode(errors="replace").decode()
    return " ".join(text.split()) or "."


def as_prepared(sentence: str) -> str:
    """Space a user's sentence as `prepare` spaced those of training, tokenised or not."""
    return moses.detokenize(plain_text(sentence))


def tokens_of(text: str) -> list[Token]:
    """
    >>> [tuple(token) for token in tokens_of("I can't.")]
    [('I', 0, 1), ('can', 2, 4), ("n't", 4, 7), ('.', 7, 8)]
    """
    tokens, end = [], 0
    for word in surface_words(text):
        start = text.index(word, end)
        end = start + len(word)
        host, *negator = without_negation(word)
        cut = end - _NEGATOR_LENGTH * len(negator)
        tokens += [Token(host, start, cut), *(Token(each, cut, end) for each in negator)]
    return tokens
