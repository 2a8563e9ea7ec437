"""For a pretrained model, which reads and says the subwords of its own tokenizer."""

from collections.abc import Sequence
from typing import Any

from fairseq.sequence_scorer import SequenceScorer
from torch import Tensor

from fairseq_amr.errors import AmrError
from fairseq_amr.graph.graph import Graph
from fairseq_amr.plugin.search import GraphGenerator, Hypotheses
from fairseq_amr.systems.neural.driver import Driver, Split, rule_out, run_stock, stock_generator
from fairseq_amr.systems.neural.guide import Weights
from fairseq_amr.systems.pretrained.batch import MOST_TOKENS
from fairseq_amr.systems.pretrained.guide import SubwordGuide
from fairseq_amr.systems.pretrained.pairs import SubwordDataset
from fairseq_amr.systems.pretrained.subwords import PAD, StandIns, Subwords
from fairseq_amr.tokens.dictionary import GraphDictionary

_STOCK_LIMIT = {"max_len_a": 0, "max_len_b": 200}
_LIMIT = {"max_len_a": 2, "max_len_b": 30}  # subwords said, by subwords and roles read


class PretrainedDriver(Driver):
    """A hypothesis's `score` and `positional_scores` stay those of its subwords."""

    def __init__(self, model: Any, dictionary: GraphDictionary, cfg: Any) -> None:
        super().__init__(model, dictionary, cfg)
        self._subwords: Subwords = model.subwords
        self._samples = False

    def dataset(self, split: Split) -> SubwordDataset:
        return SubwordDataset(
            split.graphs,
            split.sentences,
            self.dictionary,
            self._subwords,
            training=split.training,
            max_nodes=split.max_nodes,
            max_words=split.max_words,
        )

    def inputs(self, sources: Sequence[Tensor]) -> SubwordDataset:
        return SubwordDataset(sources, None, self.dictionary, self._subwords)

    def fits(self, graph: Graph) -> bool:
        # Each edge takes a position, so a huge graph need not be spelled to be refused.
        return len(graph.edges) < MOST_TOKENS and not self.readable_inputs([graph])[0].spelled.cut

    def generator(self, models: list[Any], args: Any, **options: Any) -> Any:
        if len({model.subwords.fingerprint for model in models}) > 1:
            raise AmrError(
                "these base models have different tokenizers, and cannot form an ensemble"
            )
        self._samples = bool(getattr(args, "sampling", False))
        options = {"seq_gen_cls": _subword_generator, **options}
        return stock_generator(self._subwords, models, args, **options)

    def guided(self, generator: Any, strength: float) -> Any:
        weights = Weights().times(strength)
        generator.guidance = lambda sample, _: SubwordGuide(
            self._subwords, self.dictionary, weights, sample["written"], sample["stand_ins"]
        )
        return generator

    def search(
        self,
        generator: Any,
        models: list[Any],
        sample: dict[str, Any],
        prefix_tokens: Tensor | None = None,
    ) -> Hypotheses:
        results = run_stock(self._subwords, generator, models, sample, prefix_tokens)
        for row, hypotheses in enumerate(results):
            distinct: dict[Any, dict[str, Any]] = {}
            for rank, found in enumerate(hypotheses):
                if isinstance(generator, SequenceScorer):
                    ids = [each for each in sample["target"][row].tolist() if each != PAD]
                    rule_out(found, found["tokens"] == self._subwords.unk())
                else:
                    ids = self._spell(
                        found["tokens"], sample["written"][row], sample["stand_ins"][row]
                    )
                found["tokens"] = found["tokens"].new_tensor(ids)
                # fairseq changes these in place, which inference mode would forbid.
                found["positional_scores"] = found["positional_scores"].clone()
                found["reached_limit"] = found.get("reached_limit", False)
                # Different subwords can spell the same sentence. Samples are meant to repeat.
                distinct.setdefault(rank if self._samples else tuple(ids), found)
            hypotheses[:] = distinct.values()
        return results

    def _spell(self, said: Tensor, graph: Graph, stand_ins: StandIns) -> list[int]:
        text = self._subwords.decode(said.tolist(), stand_ins)
        words = self.dictionary.settings.split_sentence(text, graph)
        return self.dictionary.encode_tokens(words).tolist()


def _subword_generator(models: list[Any], subwords: Any, **options: Any) -> GraphGenerator:
    if _STOCK_LIMIT.items() <= options.items():
        options |= _LIMIT
    return GraphGenerator(models, subwords, **options)
