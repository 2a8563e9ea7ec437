"""fairseq's own beam search, given each batch's copy slots and each graph's length limit."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

import torch
from fairseq.search import BeamSearch, Sampling
from fairseq.sequence_generator import SequenceGenerator
from torch import Tensor

from fairseq_amr.systems.cache_transition.actions import PushIds
from fairseq_amr.tokens.dictionary import GraphDictionary

Hypotheses = list[list[dict[str, Any]]]  # for each graph, best first

_STOCK_LENGTH_LIMIT = (0, 200)  # --max-len-a and --max-len-b when they are not given
_WORDS_PER_NODE, _SPARE_WORDS = 4, 20
_PIECES_PER_WORD = 2
_HOPELESS = 4.0  # nats below the best hypothesis of the same length: some 50 times less likely
_PENALTY = -1e6  # the stock search crashes when -inf leaves it too few candidates


class Steering(Protocol):
    """Changes the scores of one batch's search."""

    @property
    def earnings(self) -> list[float]: ...

    def adjust(self, lprobs: Tensor, words: Tensor, graphs: Tensor) -> None: ...


class GraphGenerator(SequenceGenerator):
    """Marks each hypothesis with `reached_limit`. Its tokens may hold copy slots and pushes."""

    def __init__(
        self,
        models: list[Any],
        dictionary: GraphDictionary,
        *,
        search_strategy: Any,
        oracle_order: bool = False,
        no_repeat_ngram_size: int = 0,
        **options: Any,
    ) -> None:
        strategy = _BoundedSearch(search_strategy, dictionary, no_repeat_ngram_size)
        super().__init__(models, dictionary, search_strategy=strategy, **options)
        self._cache_size = models[0].cache_size
        self._oracle_order = oracle_order
        # Given a batch and its number of ids.
        self.guidance: Callable[[dict[str, Any], int], Steering] | None = None
        self._merges_runs = self._cache_size and not isinstance(search_strategy, Sampling)
        self.beam_size: int = min(self.beam_size, dictionary.num_words - 1)
        self._limit: tuple[float, float] = (self.max_len_a, self.max_len_b)
        if self._limit == _STOCK_LENGTH_LIMIT:
            stretch = _PIECES_PER_WORD if dictionary.pieces else 1
            self._limit = (stretch * _WORDS_PER_NODE, stretch * _SPARE_WORDS)

    def generate(self, models: list[Any], sample: dict[str, Any], **options: Any) -> Hypotheses:
        graphs = sample["net_input"]["graphs"]
        nodes = (graphs["copy_ids"] != self.pad).sum(1)
        limits = (self._limit[0] * nodes + self._limit[1]).long().clamp_min(self.min_len)
        pushes = PushIds.of_batch(graphs, self.tgt_dict, self._cache_size)
        order = _pushes_in(sample["target"], pushes.first) if self._oracle_order else None
        self.search.bounds = _Bounds(self.min_len, limits, pushes.first, order)
        self.max_len_a: float = 0
        self.max_len_b: float = int((limits + nodes if self._cache_size else limits).max())
        self.vocab_size = pushes.first + graphs["copy_ids"].size(1) * self._cache_size
        guide = self.guidance(sample, self.vocab_size) if self.guidance else None
        self.search.guide = guide
        # With no ids in the sample, the search numbers the graphs as `limits` does.
        results = super().generate(models, {"net_input": sample["net_input"]}, **options)
        if guide:
            for hypotheses, earnings in zip(results, guide.earnings, strict=True):
                self._take_back(earnings, hypotheses)
        for hypotheses, limit in zip(results, limits.tolist(), strict=True):
            allowed = [h for h in hypotheses if h["positional_scores"].min() > _PENALTY / 2]
            distinct: dict[tuple[int, ...], dict[str, Any]] = {}
            for rank, hypothesis in enumerate(allowed or hypotheses[:1]):
                words = tuple(i for i in hypothesis["tokens"].tolist() if i < pushes.first)
                hypothesis["reached_limit"] = len(words) > limit
                # Several runs can say the same words. Samples are meant to repeat.
                distinct.setdefault(words if self._merges_runs else (rank,), hypothesis)
            hypotheses[:] = distinct.values()
        return results

    def _take_back(self, earnings: float, hypotheses: list[dict[str, Any]]) -> None:
        """Divided by the length, the guide's rewards would favour short sentences."""
        power = self.len_penalty if self.normalize_scores else 0
        for each in hypotheses:
            each["score"] = each["score"] - earnings / len(each["tokens"]) ** power
        hypotheses.sort(key=lambda each: -float(each["score"]))


class _Bounds(NamedTuple):
    fewest_words: int
    most_words: Tensor  # (graphs,)
    first_push: int
    order: Tensor | None  # (graphs, length) the only pushes that each may take, in turn


def _pushes_in(target: Tensor, first_push: int) -> Tensor:
    """Each row's pushes, moved to its front. What follows them is no push."""
    return target.gather(1, (target < first_push).byte().argsort(dim=1, stable=True))


def _block_repeats(lprobs: Tensor, words: Tensor, size: int) -> None:
    """Penalise each id that would end an n-gram which its row has. fairseq's own finds none.

    >>> _block_repeats(lprobs := torch.zeros(1, 4), torch.tensor([[1, 2, 3, 1]]), 2)
    >>> (lprobs < 0).tolist()
    [[False, False, True, False]]
    """
    ngrams = words.unfold(1, size, 1)  # (rows, n-grams, size)
    repeats = (ngrams[..., :-1] == ngrams[:, -1:, 1:]).all(2)
    lprobs.scatter_add_(1, ngrams[..., -1], (_PENALTY * repeats).to(lprobs))


class _BoundedSearch:
    """Any stock search strategy, kept from `<unk>`, hopeless endings and a graph's length limit.

    The stock limit is one number for the batch, so a sentence would depend on its neighbours.
    """

    def __init__(self, strategy: Any, dictionary: GraphDictionary, ngram_size: int) -> None:
        """No n-gram of that size is said twice, unless it is 0."""
        self._ngram_size = ngram_size
        self._strategy = strategy
        self._dictionary = dictionary
        self.bounds = _Bounds(0, torch.empty(0), 0, None)
        self.guide: Steering | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._strategy, name)

    def step(
        self, step: int, lprobs: Tensor, scores: Tensor, words: Tensor, graphs: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """lprobs: (graphs, beam, words + slots + pushes); words: (graphs * beam, step + 1)"""
        lprobs[:, :, self._dictionary.unsayable] += _PENALTY
        if self.guide:
            self.guide.adjust(lprobs, words, graphs)
        if 0 < self._ngram_size <= step:
            _block_repeats(lprobs.view(len(words), -1), words[:, 1:], self._ngram_size)
        fewest, limits, first_push, order = self.bounds
        pushed = (words >= first_push).sum(1).view(len(graphs), -1)  # (graphs, beam)
        full = limits[graphs, None] <= step - pushed
        if order is not None:
            # The one push that is allowed gets the probability of them all: that the phrase ends.
            pushes = lprobs[:, :, first_push:]
            wanted = order[graphs].gather(1, pushed.clamp_max(order.size(1) - 1)) - first_push
            others = wanted[..., None] != torch.arange(pushes.size(2), device=wanted.device)
            pushes.copy_(pushes.logsumexp(2, keepdim=True) + _PENALTY * others)
        eos = self._dictionary.eos()
        # The stock --min-len would count pushes as words.
        lprobs[:, :, eos] += _PENALTY * ((pushed > 0) & (step - pushed < fewest))
        if step > 0 and isinstance(self._strategy, BeamSearch):
            # The stock search stops once `beam` hypotheses have ended. Under a confident model,
            # hopeless ones end early and can fill that quota before the best one is finished.
            so_far = scores[:, :, step - 1]  # (graphs, beam)
            best = (so_far + lprobs.amax(2)).amax(1, keepdim=True)
            hopeless = (so_far + lprobs[:, :, eos] < best - _HOPELESS) & ~full
            lprobs[:, :, eos] += _PENALTY * hopeless
        if full.any():
            lprobs[full, :eos] += _PENALTY
            lprobs[full, eos + 1 : first_push] += _PENALTY
        return self._strategy.step(step, lprobs, scores, words, graphs)
