"""What the stock commands call a generator: from their flags and a sample to hypotheses."""

import logging
from argparse import Namespace
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from itertools import islice
from typing import Any, TypedDict

import torch
from fairseq.dataclass.configs import GenerationConfig
from torch import Tensor

from fairseq_amr.english.escape import JOINER
from fairseq_amr.errors import AmrError, InputError
from fairseq_amr.faithful.in_parts import lacks_stop
from fairseq_amr.faithful.search import SentenceSearch
from fairseq_amr.faithful.system import Request
from fairseq_amr.graph.draft import Traced
from fairseq_amr.graph.graph import Graph
from fairseq_amr.graph.line import ROLE, decode_line
from fairseq_amr.nn.constraints import SearchOptions
from fairseq_amr.nn.graph_batch import Batch
from fairseq_amr.plugin.dataset import no_alignments
from fairseq_amr.plugin.search import StockSearch
from fairseq_amr.systems.neural.config import flag_of
from fairseq_amr.systems.neural.driver import Driver, Said
from fairseq_amr.systems.neural.system import NeuralSystem
from fairseq_amr.tokens.dictionary import EOS

logger = logging.getLogger(__name__)

_DEFAULTS = asdict(GenerationConfig())
_LEAST_BATCH = 16  # parts


class StockHypothesis(TypedDict):
    tokens: Tensor
    score: Tensor
    positional_scores: Tensor
    alignment: None
    said: Said


class StockGenerator:
    eos = EOS  # the stock commands strip it

    def __init__(
        self, networks: Sequence[Any], args: Any, *, faithful: bool, oracle_order: bool
    ) -> None:
        """`args` has any of fairseq's flags for generation."""
        self._driver: Driver = networks[0].driver_type(networks)
        self._faithful, self._parses = faithful, self._driver.parses
        self._flags = flags = Namespace(**{k: getattr(args, k, v) for k, v in _DEFAULTS.items()})
        self._nbest = min(getattr(args, "nbest", flags.beam), flags.beam)
        self._refuse(self._driver.unsupported, networks[0].system)
        if oracle_order and not self._driver.needs_links:
            raise AmrError("--oracle-order needs a cache_transition model")
        if faithful:
            if oracle_order or self._parses:
                raise AmrError("--faithful goes with neither a parser nor --oracle-order")
            self._refuse(("score_reference", "prefix_size", "sampling"), "--faithful")
        limit = (flags.max_len_a, flags.max_len_b)
        self._options = SearchOptions(
            beam=flags.beam,
            lenpen=0 if flags.unnormalized else flags.lenpen,
            fewest_words=flags.min_len,
            limit=None if limit == (_DEFAULTS["max_len_a"], _DEFAULTS["max_len_b"]) else limit,
            ngram_size=flags.no_repeat_ngram_size,
            samples=flags.sampling,
            oracle_order=oracle_order,
        )
        self._engine = StockSearch(flags, self._driver.vocabulary.unk_id)
        self._unknown_roles: set[str] = set()  # that have been warned of

    def answer(self, batch: Batch, device: str) -> list[list[StockHypothesis]]:
        """Search, and warn of what may be wrong."""
        results = self.search(batch, device)
        if cut := sum(best.reached_limit for best, *_ in results):
            logger.warning(f"{cut} of this batch's sentences reached the length limit")
        if not self._parses:
            self._warn_of_unknown_roles(batch)
        return [list(map(_hypothesis, found)) for found in results]

    def answer_lines(self, tokens: Tensor) -> list[list[StockHypothesis]]:
        """Answer the padded lines of fairseq-interactive. An empty one gets an empty sentence."""
        lines, device = (
            [line[: line.index(EOS) + 1] for line in tokens.tolist()],
            str(tokens.device),
        )
        pairs = self._driver.inputs([line for line in lines if line != [EOS]])
        results = iter(
            self.answer(pairs.batch(range(len(pairs)), device), device) if len(pairs) else ()
        )
        nothing = Said(sentence="", tokens=[EOS], score=-torch.inf, scores=[0.0])
        return [[_hypothesis(nothing)] if line == [EOS] else next(results) for line in lines]

    def search(self, batch: Batch, device: str) -> list[list[Said]]:
        flags, is_cut = self._flags, any(getattr(each, "is_cut", False) for each in batch.examples)
        if batch.target is None and (flags.score_reference or self._options.oracle_order):
            raise no_alignments("--score-reference" if flags.score_reference else "--oracle-order")
        if self._faithful or (is_cut and not self._parses):
            if flags.prefix_size or flags.score_reference:
                raise AmrError("a graph is too large for this model to be scored or given a prefix")
            return self._in_parts(batch, device)
        if flags.score_reference:
            return [[each] for each in self._driver.score_references(batch)]
        found = self._driver.search(batch, self._options, self._engine)
        return [list(islice(each, self._nbest)) for each in found]

    def _in_parts(self, batch: Batch, device: str) -> list[list[Said]]:
        size = max(len(batch.examples), _LEAST_BATCH)
        system = NeuralSystem(self._driver, self._options, device, self._engine)
        search, plans = SentenceSearch(system, Request(self._nbest, None, size, self._faithful)), []
        for example in batch.examples:
            try:
                plans.append(search.plan(Traced.of(self._graph(example))))
            except InputError as error:
                raise InputError(error.cause, "the prepared graphs", example.id + 1) from None
        said: Any = dict(search(plans))
        return [list(map(self._joined, said[index])) for index in range(len(plans))]

    def _joined(self, parts: list[Said]) -> Said:
        """Put a full stop in place of each `</s>` but the last, unless its sentence has one."""
        dictionary, tokens = self._driver.dictionary, []
        stop = dictionary.spell("." if dictionary.settings.lowercase else JOINER + ".")
        for each in parts[:-1]:
            tokens += each.tokens[:-1] + stop * lacks_stop(each.sentence)
        tokens += parts[-1].tokens
        return replace(
            parts[-1],
            sentence=dictionary.sentence(tokens),
            tokens=tokens,
            score=sum(each.score for each in parts) / len(parts),
            scores=[score for each in parts for score in each.scores],
            reached_limit=any(each.reached_limit for each in parts),
        )

    def _graph(self, example: Any) -> Graph:
        return decode_line(self._driver.dictionary.tokens(example.source))

    def _warn_of_unknown_roles(self, batch: Batch) -> None:
        driver, opening = self._driver, self._driver.dictionary.indices[ROLE]  # of a spelled role
        for graph in (self._graph(each) for each in batch.examples if opening in each.source):
            edges = (driver.readable(graph).graph if self._faithful else graph).edges
            if new := {e.role for e in edges if not driver.knows(e.role)} - self._unknown_roles:
                self._unknown_roles |= new
                roles = ", ".join(sorted(new))
                logger.warning(f"the model does not know {roles}, and reads no role there")

    def _refuse(self, names: Iterable[str], who: str) -> None:
        for name in names:
            if getattr(self._flags, name) != _DEFAULTS[name]:
                raise AmrError(f"{who} does not support {flag_of(name)}")


def _hypothesis(said: Said) -> StockHypothesis:
    tokens, score, scores = map(torch.tensor, (said.tokens, said.score, said.scores))
    return {
        "tokens": tokens,
        "score": score,
        "positional_scores": scores,
        "alignment": None,
        "said": said,
    }
