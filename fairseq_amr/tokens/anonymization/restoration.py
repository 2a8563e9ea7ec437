"""Words for the placeholders of a generated sentence.

A value is said in the way that the training sentences said it most often, and as the graph has it
if they never did.

>>> values = {"location_0": "United States", "month_0": "3", "day_0": "22"}
>>> usual = {"location United States": "US"}
>>> words = "location_0 on month_0_name day_0_name".split()
>>> print(*(each for word in words for each in restore(word, values, usual, lowercase=False)))
US on March 22nd
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from fairseq_amr.english.escape import JOINER, escape
from fairseq_amr.english.numbers import MONTHS
from fairseq_amr.tokens.anonymization.placeholders import Placeholder
from fairseq_amr.tokens.anonymization.spans import segments

_ORDINAL_ENDINGS = {1: "st", 2: "nd", 3: "rd", 21: "st", 22: "nd", 23: "rd", 31: "st"}


def restore(
    word: str, values: Mapping[str, str], usual: Mapping[str, str], *, lowercase: bool
) -> list[str]:
    """Replace a placeholder by its tokens, or by none if the graph lacks it. Other words stay."""
    if (placeholder := Placeholder.parse(word)) is None:
        return [word]
    if (value := values.get(placeholder.label)) is None:
        return []
    if wording := usual.get(_key(placeholder, value)):
        return wording.split()
    text = _plain_wording(placeholder, value)
    return [escape(part) for part in (text.lower() if lowercase else text).split()]


class WordingCounts:
    """Learns `usual` from marked sentences."""

    def __init__(self) -> None:
        self._counts: dict[str, Counter[str]] = defaultdict(Counter)
        self._plain: dict[str, str] = {}

    def add(self, tokens: Iterable[str], values: Mapping[str, str]) -> None:
        """Raises ValueError for a mark that is not one of the graph's placeholders."""
        for name, words in segments(tokens):
            if name is None:
                continue
            placeholder = Placeholder.parse(name)
            if placeholder is None or placeholder.label not in values:
                raise ValueError(f"the graph has no {name}")
            value = values[placeholder.label]
            key = _key(placeholder, value)
            self._counts[key][" ".join(words).strip(JOINER)] += 1
            self._plain[key] = " ".join(map(escape, _plain_wording(placeholder, value).split()))

    def usual(self) -> dict[str, str]:
        """The wordings that are more common than the graph's own, and were seen at least twice.

        One that was seen once is too often a slip of the aligner.
        """
        wordings = {}
        for key, counts in sorted(self._counts.items()):
            ((wording, count),) = counts.most_common(1)
            if count > max(counts[self._plain[key]], 1):
                wordings[key] = wording
        return wordings


def _key(placeholder: Placeholder, value: str) -> str:
    return f"{placeholder.kind}{'_name' * placeholder.named} {value}"


def _plain_wording(placeholder: Placeholder, value: str) -> str:
    if placeholder.named and value.isdecimal():
        number = int(value)
        if placeholder.kind == "month" and 1 <= number <= len(MONTHS):
            return MONTHS[number - 1].capitalize()
        if placeholder.kind == "day":
            return f"{number}{_ORDINAL_ENDINGS.get(number, 'th')}"
    return value
