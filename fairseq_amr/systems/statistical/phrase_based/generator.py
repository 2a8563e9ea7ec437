"""Linearises the tree, looks up the phrases of the row, and hands them to the stack decoder."""

from functools import partial

from fairseq_amr.systems.statistical import rules
from fairseq_amr.systems.statistical.generator import Grammar, InducedGenerator, Search, Training
from fairseq_amr.systems.statistical.lexicon import Choices
from fairseq_amr.systems.statistical.options import LINEARIZERS
from fairseq_amr.systems.statistical.phrase_based.decoder import DISTORTION, Span, decode
from fairseq_amr.systems.statistical.phrase_based.extraction import LONGEST_SOURCE, phrase_pairs
from fairseq_amr.systems.statistical.phrase_based.linearizers import (
    crossings,
    linearize,
    load_linearizer,
    train_linearizer,
)
from fairseq_amr.systems.statistical.rules import RuleCounts, RuleTable
from fairseq_amr.systems.statistical.search.forest import Edge
from fairseq_amr.systems.statistical.tree import Concept


class PhraseBased(InducedGenerator):
    WEIGHTS = (
        InducedGenerator.WEIGHTS
        | rules.WEIGHTS
        | {DISTORTION: -0.6, "phrases": 0.0, "from lexicon": -0.7}
    )

    def __init__(self, grammar: Grammar) -> None:
        super().__init__(grammar)
        self._linearizer = load_linearizer(grammar["linearizer"])
        self._phrases = RuleTable(grammar["phrases"])

    @classmethod
    def _induce(cls, training: Training) -> Grammar:
        chosen = training.options.linearizer
        names = LINEARIZERS if training.held_out else (chosen,)
        stored = {name: train_linearizer(name, training.phrases()) for name in names}
        linearizers = {name: load_linearizer(each) for name, each in stored.items()}
        for name in names if training.held_out else ():
            total = sum(crossings(example, linearizers[name]) for example in training.held_out)
            training.report(f"crossings in the validation pairs, {name}: {total:,}")
        counts = RuleCounts()
        for example, layout in zip(training.examples, training.layouts, strict=True):
            tokens = linearize(example.tree, linearizers[chosen])
            for source, template in phrase_pairs(example, layout, tokens):
                counts.add(source, template)
        return {"linearizer": stored[chosen], "phrases": counts.stored()}

    def _plan(self, tree: Concept, choices: dict[Concept, Choices]) -> Search:
        tokens = linearize(tree, self._linearizer)
        names = [str(token) for token in tokens]
        parts = [None if side else choices[concept] for concept, side in tokens]
        phrases: dict[Span, list[Edge]] = {}
        for start, part in enumerate(parts):
            for stop in range(start + 1, min(start + LONGEST_SOURCE, len(parts)) + 1):
                source = " ".join(names[start:stop])
                for rule in self._phrases[source]:
                    if applied := rule.apply(parts[start:stop]):
                        edge = Edge(applied[0], applied[1] | {"phrases": 1}, "phrase", source)
                        phrases.setdefault((start, stop), []).append(edge)
            forms = [(form.words, form.features) for form in part.best] if part else [((), {})]
            phrases.setdefault((start, start + 1), []).extend(
                Edge(words, features | {"from lexicon": 1}, "lexicon", names[start])
                for words, features in forms
            )
        return partial(decode, phrases)
