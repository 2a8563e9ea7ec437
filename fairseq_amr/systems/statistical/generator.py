"""What a classical system has to provide."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

from fairseq_amr.systems.statistical import lexicon
from fairseq_amr.systems.statistical.examples import Example
from fairseq_amr.systems.statistical.layout import Layout, Phrase, layout_of
from fairseq_amr.systems.statistical.lexicon import Choices, Lexicon, train_lexicon
from fairseq_amr.systems.statistical.options import Options
from fairseq_amr.systems.statistical.search import scorer
from fairseq_amr.systems.statistical.search.derivations import Item
from fairseq_amr.systems.statistical.search.scorer import Scorer
from fairseq_amr.systems.statistical.silence import Silence, prune_as_said, train_silence
from fairseq_amr.systems.statistical.tree import Concept

Grammar = dict[str, Any]  # all that a system has learned but its weights, as JSON can hold it
Search = Callable[[Scorer, int], Item]  # from the model and a beam to the goal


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
        """Only to report on, so they are aligned and pruned only for a system that asks."""
        examples = self.align_held_out()
        for example in examples:
            prune_as_said(example)
        return examples

    def phrases(self) -> Iterator[Phrase]:
        return (phrase for layout in self.layouts for phrase in layout.values())


class Generator(ABC):
    WEIGHTS: ClassVar[dict[str, float]] = scorer.WEIGHTS  # every feature, and where tuning starts

    @abstractmethod
    def __init__(self, grammar: Grammar) -> None: ...

    @abstractmethod
    def plan(self, tree: Concept) -> Search:
        """Does the work that needs no weights, so that tuning does it once. Changes the tree."""


class InducedGenerator(Generator):
    """One that learns from aligned pairs. All such systems prune alike and share a lexicon."""

    WEIGHTS = Generator.WEIGHTS | lexicon.WEIGHTS

    def __init__(self, grammar: Grammar) -> None:
        self._silence = Silence(grammar["silence"])
        self._lexicon = Lexicon(grammar["lexicon"])

    @classmethod
    def induce(cls, training: Training) -> Grammar:
        """Prunes the examples."""
        silence = train_silence(training.examples)
        for example in training.examples:
            prune_as_said(example)
        shared = {"silence": silence, "lexicon": train_lexicon(training.examples)}
        return shared | cls._induce(training)

    def plan(self, tree: Concept) -> Search:
        self._silence.prune(tree)
        return self._plan(tree, self._lexicon.choices(tree))

    @classmethod
    @abstractmethod
    def _induce(cls, training: Training) -> Grammar: ...

    @abstractmethod
    def _plan(self, tree: Concept, choices: dict[Concept, Choices]) -> Search: ...
