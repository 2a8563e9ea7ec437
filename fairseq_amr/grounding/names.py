"""Where a sentence says a name: whole, in order and with its capital, or as its adjective."""

import re
from collections import defaultdict
from collections.abc import Iterator

from fairseq_amr.english.sentence import Words, pieces, plain
from fairseq_amr.grounding.content import Item
from fairseq_amr.grounding.evidence import Evidence, Span
from fairseq_amr.grounding.rules import DERIVED, SAME
from fairseq_amr.grounding.vocabulary import adjectives_of, is_ordinary

_ENDING = re.compile(r"e?s|[0-9]+|")  # a plural, or a number that is glued on
_SMALL_WORDS = ("of", "and", "the", "for")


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
