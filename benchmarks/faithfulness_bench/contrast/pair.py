"""Two graphs that differ in one point, and which of them a sentence says."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from faithfulness_bench.contrast.skeleton import Keys, skeleton

Verdict = Literal["right", "opposite", "unclear"]


class Version(NamedTuple):
    graph: str
    keys: Keys
    wordings: Sequence[str]  # patterns of whole skeletons, in which `[a|b]` is an optional word

    def is_said_by(self, sentence: str) -> bool:
        found = skeleton(sentence, self.keys) + " "
        return any(re.fullmatch(_expression(wording), found) for wording in self.wordings)


class Pair(NamedTuple):
    kind: str
    first: Version
    second: Version

    def verdicts(self, first: str, second: str) -> tuple[Verdict, Verdict]:
        return verdict(first, self.first, self.second), verdict(second, self.second, self.first)


def verdict(sentence: str, own: Version, other: Version) -> Verdict:
    says_own, says_other = own.is_said_by(sentence), other.is_said_by(sentence)
    if says_own == says_other:
        return "unclear"
    return "right" if says_own else "opposite"


def _expression(wording: str) -> str:
    """
    >>> _expression("X [that] (V|W~) Y")
    'X (that )?(V |W~ )Y '
    """
    spaced = re.sub(r"[\w'~]+", r"\g<0> ", wording.replace(" ", "\0")).replace("\0", "")
    return spaced.replace("[", "(").replace("]", ")?")
