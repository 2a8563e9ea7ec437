"""How far two alignments of the same pairs agree, counted in (node, word) links.

>>> print(Agreement.of([Link(0, 1), Link(1, 0)], [Link(0, 1)]))
precision 0.500  recall 1.000  F1 0.667  (1 shared of 2 links found and 1 in the reference)
"""

from collections.abc import Iterable
from dataclasses import asdict, dataclass

from fairseq_amr.alignment.links import Link


@dataclass(frozen=True)
class Agreement:
    shared: int = 0
    found: int = 0
    reference: int = 0

    @classmethod
    def of(cls, found: Iterable[Link], reference: Iterable[Link]) -> "Agreement":
        ours, theirs = set(found), set(reference)
        return cls(len(ours & theirs), len(ours), len(theirs))

    def __add__(self, other: "Agreement") -> "Agreement":
        return Agreement(
            self.shared + other.shared, self.found + other.found, self.reference + other.reference
        )

    @property
    def precision(self) -> float:
        return self.shared / max(self.found, 1)

    @property
    def recall(self) -> float:
        return self.shared / max(self.reference, 1)

    @property
    def f1(self) -> float:
        return 2 * self.shared / max(self.found + self.reference, 1)

    def to_dict(self) -> dict[str, float]:
        return {"precision": self.precision, "recall": self.recall, "f1": self.f1, **asdict(self)}

    def __str__(self) -> str:
        return (
            f"precision {self.precision:.3f}  recall {self.recall:.3f}  F1 {self.f1:.3f}  "
            f"({self.shared:,} shared of {self.found:,} links found "
            f"and {self.reference:,} in the reference)"
        )
