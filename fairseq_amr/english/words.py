"""Reversible tokenisation that leaves a graph's labels whole, so that they can be copied.

Punctuation carries a joiner on each side that had no space, and a capital letter becomes a token of
its own. A word is thus the same token wherever it stands, and the same as the graph's label.

>>> tokens = split_words("Otters chased O'Dwyer's RT-PCR kit.", labels={"O'Dwyer", "RT-PCR"})
>>> print(*tokens)
⇧ otters chased O'Dwyer ￭'s RT-PCR kit ￭.
>>> join_words(tokens)
"Otters chased O'Dwyer's RT-PCR kit."
"""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

import regex

from fairseq_amr.english.escape import CAPITAL, JOINER, escape, unescape

_CLITIC = r"['’](?:s|m|d|ll|re|ve)\b"
_WORD = rf"\w+(?:(?:(?<=\d)[.,:](?=\d)|(?!{_CLITIC})['’])\w+)*"
_PIECE = regex.compile(rf"(?P<word>{_WORD})|{_CLITIC}|\.\.+|--+|\S")
_MOST_PIECES_IN_A_LABEL = 64


class _Span(NamedTuple):
    start: int
    end: int
    is_word: bool


def split_words(sentence: str, labels: Collection[str] = ()) -> list[str]:
    """Escaped tokens from which `join_words` restores the sentence, up to runs of white space."""
    spans = list(_spans(sentence, labels))
    tokens: list[str] = []
    for index, span in enumerate(spans):
        text = sentence[span.start : span.end]
        touches = index > 0 and spans[index - 1].end == span.start
        if not span.is_word:
            tokens.append(JOINER * touches + escape(text))
            continue
        if touches and spans[index - 1].is_word:
            tokens.append(JOINER)
        elif touches:
            tokens[-1] += JOINER
        if text not in labels and _is_capitalised(text):
            tokens.append(CAPITAL)
            text = text.lower()
        tokens.append(escape(text))
    return tokens


def surface_words(sentence: str) -> list[str]:
    """The words and punctuation marks as they stand, with no escapes or marks.

    >>> surface_words("Ada's kit didn't cost 1,500.")
    ['Ada', "'s", 'kit', "didn't", 'cost', '1,500', '.']
    """
    return [word for found in _PIECE.finditer(sentence) for word in found[0].split()]


def word_set(text: str) -> frozenset[str]:
    """The words of a text, for a table that is easier to read without quotes and commas."""
    return frozenset(text.split())


def join_words(tokens: Iterable[str]) -> str:
    parts: list[str] = []
    joined, capital = True, False
    for token in tokens:
        if token == CAPITAL:
            capital = True
            continue
        word = unescape(token.strip(JOINER))
        if not joined and not token.startswith(JOINER):
            parts.append(" ")
        # A name such as iPhone or p53 keeps its spelling, even at the start of a sentence.
        parts.append(word.capitalize() if capital and _is_plain(word) else word)
        joined, capital = token.endswith(JOINER), False
    return "".join(parts)


def _spans(sentence: str, labels: Collection[str]) -> Iterator[_Span]:
    """Words and punctuation marks, with every run of them that spells a label as one word."""
    pieces = list(_PIECE.finditer(sentence))
    # A lone "-" or "+" in a graph is a polarity, not the hyphen or sign of the sentence.
    wanted = {label for label in labels if len(label) > 1 or not label.isascii()}
    openings = {found[0] for label in wanted if (found := _PIECE.match(label))}
    index = 0
    while index < len(pieces):
        first = pieces[index]
        last, is_word = index, first["word"] is not None
        if first[0] in openings:
            for end in range(index, min(index + _MOST_PIECES_IN_A_LABEL, len(pieces))):
                if sentence[first.start() : pieces[end].end()] in wanted:
                    last, is_word = end, True
        yield _Span(first.start(), pieces[last].end(), is_word)
        index = last + 1


def _is_plain(word: str) -> bool:
    return word.islower() and not any(character.isdigit() for character in word)


def _is_capitalised(word: str) -> bool:
    return word != "I" and _is_plain(word.lower()) and word.lower().capitalize() == word
