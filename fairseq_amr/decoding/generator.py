"""fairseq's own beam search, given each batch's copy slots and each graph's length limit."""

from typing import Any

import torch
from fairseq.search import BeamSearch
from fairseq.sequence_generator import SequenceGenerator
from torch import Tensor

from fairseq_amr.data.dictionary import GraphDictionary

Hypotheses = list[list[dict[str, Any]]]  # for each graph, best first

_STOCK_LENGTH_LIMIT = (0, 200)  # --max-len-a and --max-len-b when they are not given
_WORDS_PER_NODE, _SPARE_WORDS = 4, 20
_PIECES_PER_WORD = 2
_HOPELESS = 4.0  # nats below the best hypothesis of the same length: some 50 times less likely
_PENALTY = -1e6  # the stock search crashes when -inf leaves it too few candidates


class GraphGenerator(SequenceGenerator):
    """Marks each hypothesis with `reached_limit`. Its tokens may hold copy slots."""

    def __init__(
        self,
        models: list[Any],
        dictionary: GraphDictionary,
        *,
        search_strategy: Any,
        **options: Any,
    ) -> None:
        strategy = _BoundedSearch(search_strategy, dictionary)
        super().__init__(models, dictionary, search_strategy=strategy, **options)
        self.beam_size: int = min(self.beam_size, dictionary.num_words - 1)
        self._limit: tuple[float, float] = (self.max_len_a, self.max_len_b)
        if self._limit == _STOCK_LENGTH_LIMIT:
            stretch = _PIECES_PER_WORD if dictionary.pieces else 1
            self._limit = (stretch * _WORDS_PER_NODE, stretch * _SPARE_WORDS)

    def generate(self, models: list[Any], sample: dict[str, Any], **options: Any) -> Hypotheses:
        graphs = sample["net_input"]["graphs"]
        nodes = (graphs["copy_ids"] != self.pad).sum(1)
        limits = (self._limit[0] * nodes + self._limit[1]).long().clamp_min(self.min_len)
        self.search.limits = limits
        self.max_len_a: float = 0
        self.max_len_b: float = int(limits.max())
        self.vocab_size = self.tgt_dict.num_words + graphs["num_slots"]
        # With no ids in the sample, the search numbers the graphs as `limits` does.
        results = super().generate(models, {"net_input": sample["net_input"]}, **options)
        for hypotheses, limit in zip(results, limits.tolist(), strict=True):
            allowed = [h for h in hypotheses if h["positional_scores"].min() > _PENALTY / 2]
            hypotheses[:] = allowed or hypotheses[:1]
            for hypothesis in hypotheses:
                hypothesis["reached_limit"] = len(hypothesis["tokens"]) > limit
        return results


class _BoundedSearch:
    """Any stock search strategy, kept from `<unk>`, hopeless endings and a graph's length limit.

    The stock limit is one number for the batch, so a sentence would depend on its neighbours.
    """

    def __init__(self, strategy: Any, dictionary: GraphDictionary) -> None:
        self._strategy = strategy
        self._dictionary = dictionary
        self.limits = torch.empty(0)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._strategy, name)

    def step(
        self, step: int, lprobs: Tensor, scores: Tensor, words: Tensor, graphs: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """lprobs: (graphs, beam, words + slots)"""
        lprobs[:, :, self._dictionary.unsayable] += _PENALTY
        full = self.limits[graphs] <= step
        eos = self._dictionary.eos()
        if step > 0 and isinstance(self._strategy, BeamSearch):
            # The stock search stops once `beam` hypotheses have ended. Under a confident model,
            # hopeless ones end early and can fill that quota before the best one is finished.
            so_far = scores[:, :, step - 1]  # (graphs, beam)
            best = (so_far + lprobs.amax(2)).amax(1, keepdim=True)
            hopeless = (so_far + lprobs[:, :, eos] < best - _HOPELESS) & ~full[:, None]
            lprobs[:, :, eos] += _PENALTY * hopeless
        if full.any():
            lprobs[full, :, :eos] += _PENALTY
            lprobs[full, :, eos + 1 :] += _PENALTY
        return self._strategy.step(step, lprobs, scores, words, graphs)
