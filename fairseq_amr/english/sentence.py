"""A sentence as a sequence of words that can be searched.

>>> words = Words("The café doesn't open at 5.")
>>> words[1], words[-1], list(words.find(("open", "at"))), words.surface(1, 3)
('cafe', '', [3], "café doesn't")
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from fairseq_amr.english.words import surface_words
from fairseq_amr.limits import REMEMBERED_WORDS

_PIECE = re.compile(r"[^\W_]+")
_MARKUP = re.compile(r"</?[a-z].*>")


class Words:
    """Words and punctuation marks in their `plain` spelling. A place outside them holds ""."""

    def __init__(self, sentence: str) -> None:
        self.sentence = sentence
        self.texts = surface_words(sentence)  # as they stand
        self.starts: list[int] = []  # in code points
        self._plain = list(map(plain, self.texts))
        self._places: dict[str, list[int]] = defaultdict(list)
        end = 0
        for place, text in enumerate(self.texts):
            self.starts.append(sentence.index(text, end))
            end = self.starts[-1] + len(text)
            self._places[self._plain[place]].append(place)

    def __len__(self) -> int:
        return len(self._plain)

    def __iter__(self) -> Iterator[str]:
        return iter(self._plain)

    def __getitem__(self, place: int) -> str:
        return self._plain[place] if 0 <= place < len(self._plain) else ""

    def __contains__(self, word: str) -> bool:
        return word in self._places

    def has(self, start: int, phrase: Sequence[str]) -> bool:
        return start >= 0 and self._plain[start : start + len(phrase)] == list(phrase)

    def places(self, word: str) -> Sequence[int]:
        return self._places.get(word, ())

    def find(self, phrase: Sequence[str]) -> Iterator[int]:
        """Yield each place where a phrase starts."""
        return (start for start in self._places.get(phrase[0], ()) if self.has(start, phrase))

    def touches(self, place: int) -> bool:
        """Tell whether no space stands before a word."""
        return 0 < place < len(self) and not self.sentence[self.starts[place] - 1].isspace()

    def follows_word(self, place: int) -> bool:
        """Tell whether a mark stands right behind a letter, a digit or a percent sign."""
        before = self[place - 1][-1:]
        return self.touches(place) and (before.isalnum() or before == "%")

    def surface(self, start: int, end: int) -> str:
        return self.sentence[self.starts[start] : self.starts[end - 1] + len(self.texts[end - 1])]


@lru_cache(maxsize=REMEMBERED_WORDS)
def plain(word: str) -> str:
    """A word or a label as rules and statistics see it.

    >>> print(*map(plain, ["Naïve", "TGF-β", "@-@", "</i>@"]))
    naive tgf-beta - <>
    """
    word = (word.strip("@") or word).lower().replace("’", "'")  # ISI's files mark splits with @
    if _MARKUP.fullmatch(word):
        return "<>"
    return word if word.isascii() else "".join(map(_latin, unicodedata.normalize("NFKD", word)))


def _latin(character: str) -> str:
    name = unicodedata.name(character, "")
    if name.startswith("GREEK SMALL LETTER "):
        return name.split()[-1].lower()
    return "" if unicodedata.combining(character) else character


def pieces(text: str) -> list[str]:
    """The runs of letters and digits."""
    return _PIECE.findall(text)
