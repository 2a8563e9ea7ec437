"""fairseq's own searches (beam, diverse beams, sampling) as an engine for our drivers."""

import math
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import torch
from fairseq.models import FairseqIncrementalDecoder
from fairseq.search import BeamSearch
from fairseq.sequence_generator import SequenceGenerator
from fairseq.tasks import FairseqTask
from torch import Tensor, nn

from fairseq_amr.nn.beam_search import Decoding
from fairseq_amr.nn.beams import Finished
from fairseq_amr.nn.constraints import PENALTY, Constraints, SearchOptions
from fairseq_amr.nn.graph_batch import Batch
from fairseq_amr.plugin.dictionary import StockDictionary
from fairseq_amr.tokens.dictionary import BOS, EOS, PAD

_DROPPED = PENALTY * 1e6  # a total below any that the constraints could give


@dataclass
class StockSearch:
    flags: Namespace  # all of fairseq's for generation
    unk: int  # among the network's ids

    def __call__(
        self, networks: Sequence[Any], batch: Batch, options: SearchOptions, bounds: Constraints
    ) -> list[list[Finished]]:
        groups = max(self.flags.diverse_beam_groups, 1)  # they share the beam evenly
        beam = options.beam // groups * groups
        own = {"beam": beam, "max_len_a": 0, "max_len_b": bounds.steps, "no_repeat_ngram_size": 0}
        flags = Namespace(**vars(self.flags) | own | {"unnormalized": True})

        def constrained(*parts: Any, search_strategy: Any, **others: Any) -> SequenceGenerator:
            strategy: Any = _Constrained(search_strategy, bounds)
            if options.margin < math.inf and isinstance(search_strategy, BeamSearch):
                strategy = _Pruned(search_strategy, bounds, options.margin, batch)
            return SequenceGenerator(*parts, search_strategy=strategy, **others)

        models = [_Model(Decoding(network, batch.source), beam) for network in networks]
        ids = StockDictionary()
        ids.symbols = [""] * bounds.size
        task = SimpleNamespace(target_dictionary=ids)
        generator = FairseqTask.build_generator(task, models, flags, seq_gen_cls=constrained)
        # With no ids in the sample, the search numbers the graphs by their places.
        sample = {"net_input": {"src_tokens": batch.source["copy_ids"]}}
        results = generator.generate(models, sample, prefix_tokens=self._prefix(batch))
        return [
            [
                Finished(h["tokens"].tolist(), h["score"].item(), h["positional_scores"].tolist())
                for h in found
            ]
            for found in results
        ]

    def _prefix(self, batch: Batch) -> Tensor | None:
        """It ends where the reference has a word that the model cannot say."""
        if not self.flags.prefix_size or batch.target is None:
            return None
        prefix = batch.target[:, : self.flags.prefix_size]
        return prefix.masked_fill((prefix == self.unk).cumsum(1) > 0, PAD)


class _Model(nn.Module):
    """To fairseq, a model with no encoder, whose decoder knows its batch already."""

    def __init__(self, decoding: Decoding, beam: int) -> None:
        super().__init__()
        self.decoder = _Decoder(decoding, beam)

    def get_normalized_probs(self, output: Any, log_probs: bool, sample: Any) -> Tensor:
        return output[0]


class _Decoder(FairseqIncrementalDecoder):
    def __init__(self, decoding: Decoding, beam: int) -> None:
        super().__init__(None)
        self._decoding, self._beam, self._rows = decoding, beam, 0

    def forward(self, ids: Tensor, **unused: Any) -> tuple[Tensor, None]:
        self._rows = len(ids)
        if ids.size(1) > 1:
            return self._decoding.next_scores(ids)[:, None], None
        # At the first step, the hypotheses of a graph are all the same.
        scores = self._decoding.next_scores(ids[:: self._beam])
        rows = torch.arange(len(ids), device=ids.device) // self._beam
        self._decoding.reorder(rows, same_graphs=False)
        return scores[rows, None], None

    def reorder_incremental_state_scripting(self, state: Any, rows: Tensor) -> None:
        self._decoding.reorder(rows, same_graphs=len(rows) == self._rows)


class _Constrained:
    """Any stock strategy, under our constraints."""

    def __init__(self, strategy: Any, constraints: Constraints) -> None:
        self._strategy, self._constraints = strategy, constraints

    def __getattr__(self, name: str) -> Any:
        return getattr(self._strategy, name)

    def step(self, step: int, lprobs: Tensor, scores: Tensor, ids: Tensor, graphs: Tensor) -> Any:
        prunes = step > 0 and isinstance(self._strategy, BeamSearch)
        self._constraints.apply(step, lprobs, scores[:, :, -1] if prunes else None, ids, graphs)
        return self._strategy.step(step, lprobs, scores, ids, graphs)


class _Pruned(_Constrained):
    """fairseq's beam search, under a margin.

    It cannot drop a candidate, so one that is too far behind is penalised and says a word that
    does not end it. Once a graph has no others that go on, they all end, and it leaves the batch.
    """

    def __init__(self, strategy: Any, bounds: Constraints, margin: float, batch: Batch) -> None:
        super().__init__(strategy, bounds)
        self._margin, device = margin, batch.source["copy_ids"].device
        self._best_finished = torch.full((len(batch.examples), 1), -torch.inf, device=device)

    def step(self, step: int, lprobs: Tensor, scores: Tensor, ids: Tensor, graphs: Tensor) -> Any:
        totals, words, parents = super().step(step, lprobs, scores, ids, graphs)
        best, ends, beam = self._best_finished[graphs], words == EOS, lprobs.size(1)
        viable = (totals >= torch.maximum(totals[:, :1], best) - self._margin) & totals.isfinite()
        ended = totals.where(ends & viable, -torch.inf)[:, :beam]
        self._best_finished[graphs] = torch.maximum(best, ended.amax(1, keepdim=True))
        filler = torch.where((viable & ~ends).any(1, keepdim=True), BOS, EOS)
        return totals.where(viable, _DROPPED), words.where(viable, filler), parents
