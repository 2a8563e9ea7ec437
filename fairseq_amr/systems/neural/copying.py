"""For the models that are trained from scratch on the dictionary's words, with copy slots."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from fairseq.sequence_scorer import SequenceScorer
from torch import Tensor

from fairseq_amr.corpus.prepare import GRAPH, TEXT
from fairseq_amr.plugin.alignments import load_links, no_alignments
from fairseq_amr.plugin.search import GraphGenerator, Hypotheses
from fairseq_amr.systems.cache_transition.actions import PushIds
from fairseq_amr.systems.neural.demands import lexicon_of
from fairseq_amr.systems.neural.driver import (
    Driver,
    Split,
    refuse_flags,
    rule_out,
    run_stock,
    stock_generator,
)
from fairseq_amr.systems.neural.guide import Guide, Weights
from fairseq_amr.systems.neural.pairs import GraphDataset
from fairseq_amr.systems.neural.placeholders import restore_entities
from fairseq_amr.systems.neural.slots import spell_out
from fairseq_amr.systems.neural.word_dropout import LabelHider
from fairseq_amr.tokens.anonymization.spans import masked
from fairseq_amr.tokens.dictionary import GraphDictionary


class GraphDriver(Driver):
    def __init__(self, model: Any, dictionary: GraphDictionary, cfg: Any) -> None:
        super().__init__(model, dictionary, cfg)
        self._cache_size, self._copies = model.cache_size, model.copying == "gate"
        self._stands_in = model.copying == "unk"
        self._hider: LabelHider | None = None

    def dataset(self, split: Split) -> GraphDataset:
        links = None
        if self._cache_size:
            links = load_links(split.prefix, len(split.graphs), combine=split.combine)
            if split.training and links is None:
                raise no_alignments(f"{split.prefix}.{GRAPH}-{TEXT}")
        return GraphDataset(
            split.graphs,
            split.sentences,
            self.dictionary,
            shuffle=split.training,
            max_nodes=split.max_nodes,
            max_words=split.max_words,
            copies=self._copies,
            cache_size=self._cache_size,
            links=links,
        )

    def inputs(self, sources: Sequence[Tensor]) -> GraphDataset:
        return GraphDataset(sources, None, self.dictionary)

    def vary(self, sample: dict[str, Any]) -> dict[str, Any]:
        possible = self._copies and not self._cache_size and self.dictionary.pieces is None
        if not (self.cfg.hide_labels > 0 and possible):
            return super().vary(sample)
        self._hider = self._hider or LabelHider(self.dictionary, self.cfg.hide_labels)
        return self._hider(sample)

    def check_validation(self, sample: dict[str, Any]) -> None:
        if self._cache_size and "model_target" not in sample:
            raise no_alignments("--valid-subset")

    def generator(self, models: list[Any], args: Any, **options: Any) -> Any:
        if self._cache_size:  # these would count the pushes
            refuse_flags(args, ("prefix_size", "no_repeat_ngram_size"), "cache_transition")
        generator = partial(GraphGenerator, oracle_order=self.cfg.oracle_order)
        return stock_generator(
            self.dictionary, models, args, **{"seq_gen_cls": generator, **options}
        )

    def guided(self, generator: Any, strength: float) -> Any:
        lexicon, weights = lexicon_of(self.dictionary), Weights().times(strength)

        def guide(sample: dict[str, Any], vocabulary: int) -> Guide:
            graphs = sample["net_input"]["graphs"]
            return Guide(lexicon, weights, graphs["written"], graphs["copy_ids"], vocabulary)

        generator.guidance = guide
        return generator

    def search(
        self,
        generator: Any,
        models: list[Any],
        sample: dict[str, Any],
        prefix_tokens: Tensor | None = None,
    ) -> Hypotheses:
        if self._cache_size and "model_target" not in sample:
            if self.cfg.oracle_order:
                raise no_alignments("--oracle-order")
            if isinstance(generator, SequenceScorer):
                raise no_alignments("--score-reference")
        results = run_stock(self.dictionary, generator, models, sample, prefix_tokens)
        graphs = sample["net_input"]["graphs"]
        pushes = PushIds.of_batch(graphs, self.dictionary, self._cache_size)
        for row, hypotheses in enumerate(results):
            slots, values = sample["slots"][row], sample["values"][row]
            for hypothesis in hypotheses:
                rare = []
                if isinstance(generator, SequenceScorer):
                    rare = self._rare_words(hypothesis, sample["target"][row], slots, pushes.first)
                spell_out(hypothesis, slots, rare, pushes, self.dictionary)
                if self.dictionary.settings.anonymize:
                    restore_entities(hypothesis, values, self.dictionary)
        return results

    def _rare_words(
        self, reference: dict[str, Any], target: Tensor, slots: list[str], first_push: int
    ) -> list[str]:
        """Find the words that a scored reference has `<unk>` for, and rule out the unsayable."""
        ids = reference["tokens"]
        unknown = ids == self.dictionary.unk()
        if not unknown.any():  # as with pieces; otherwise each word has one id
            return []
        words = self.dictionary.tokens(target.tolist())
        words = masked(words) if self.dictionary.settings.anonymize else words
        rare = [words[place] for place in unknown[ids < first_push].nonzero()[:, 0].tolist()]
        unsayable = [not (self._stands_in and word in slots) for word in rare]
        rule_out(reference, unknown.masked_scatter(unknown, unknown.new_tensor(unsayable)))
        return rare
