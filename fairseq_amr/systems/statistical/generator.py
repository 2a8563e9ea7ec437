"""What a statistical system has to provide."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from fairseq_amr.systems.statistical import lexicon
from fairseq_amr.systems.statistical.dropping import Dropper, drop_unaligned, train_dropper
from fairseq_amr.systems.statistical.examples import Example, Layout, Phrase, layout_of
from fairseq_amr.systems.statistical.lexicon import Choices, Lexicon, train_lexicon
from fairseq_amr.systems.statistical.options import Options
from fairseq_amr.systems.statistical.search import scorer
from fairseq_amr.systems.statistical.search.derivations import State
from fairseq_amr.systems.statistical.search.scorer import Scorer
from fairseq_amr.systems.statistical.stored import Grammar
from fairseq_amr.systems.statistical.tree import Concept

Search = Callable[[Scorer, int], State]  # from the model and a beam to the goal


@dataclass(frozen=True, kw_only=True)
class Training:
    examples: Sequence[Example]
    align_held_out: Callable[[], Sequence[Example]]
    options: Options
    report: Callable[[str], None]

    @cached_property
    def layouts(self) -> list[Layout]:
        return [layout_of(example) for example in self.examples]

    @cached_property
    def held_out(self) -> Sequence[Example]:
        """The validation pairs. Few systems report on them, so they are aligned on demand."""
        examples = self.align_held_out()
        for example in examples:
            drop_unaligned(example)
        return examples

    def phrases(self) -> Iterator[Phrase]:
        return (phrase for layout in self.layouts for phrase in layout.values())


class Generator(ABC):
    WEIGHTS: ClassVar[dict[str, float]] = scorer.WEIGHTS  # every feature, and where tuning starts

    def __init__(self, grammar: Grammar) -> None:  # noqa: B027
        """Load what the system has learned, if anything."""

    @abstractmethod
    def plan(self, tree: Concept) -> Search:
        """Do the work that needs no weights, so that tuning does it once. This changes the tree."""


class InducedGenerator(Generator):
    """A system that learns from aligned pairs. All share concept dropping and the lexicon."""

    WEIGHTS = Generator.WEIGHTS | lexicon.WEIGHTS

    def __init__(self, grammar: Grammar) -> None:
        self._dropper = Dropper(grammar["silence"])
        self._lexicon = Lexicon(grammar["lexicon"])

    @classmethod
    def induce(cls, training: Training) -> Grammar:
        """Learn a grammar. This drops the unaligned branches from the examples' trees."""
        dropper = train_dropper(training.examples)
        for example in training.examples:
            drop_unaligned(example)
        shared: Grammar = {"silence": dropper, "lexicon": train_lexicon(training.examples)}
        return shared | cls._induce(training)

    def plan(self, tree: Concept) -> Search:
        self._dropper.drop(tree)
        return self._plan(tree, self._lexicon.choices(tree))

    @classmethod
    @abstractmethod
    def _induce(cls, training: Training) -> Grammar: ...

    @abstractmethod
    def _plan(self, tree: Concept, choices: dict[Concept, Choices]) -> Search: ...
