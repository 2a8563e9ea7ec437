"""A cache-transition run as one sequence of ids, so that any beam search can look for it.

    push  word word  push  push  word  </s>

The id of a push names a concept and a slot, and comes after those of the batch's copy slots. It
also stands for the end of the phrase before it, and for the pops that follow from it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from fairseq_amr.errors import AmrError, InputError
from fairseq_amr.nn.constraints import PENALTY, Constraints, SearchOptions
from fairseq_amr.nn.graph_batch import Batch, IndexedGraph
from fairseq_amr.systems.cache_transition.derivation import describe_run
from fairseq_amr.systems.cache_transition.generation import Choice, oracle_choices
from fairseq_amr.systems.cache_transition.phrases import cut
from fairseq_amr.systems.cache_transition.transitions import neighbours_in
from fairseq_amr.systems.neural.copying import CopyingDriver, GraphPairs
from fairseq_amr.systems.neural.driver import Said
from fairseq_amr.systems.neural.pairs import Split, as_list
from fairseq_amr.tokens.dictionary import EOS, GraphDictionary


@dataclass(frozen=True, kw_only=True)
class SaidInPhrases(Said):
    phrases: list[tuple[Choice, list[int]]]  # each push, with the tokens that it says


class TransitionPairs(GraphPairs):
    """The targets are the oracle's pushes, each followed by the ids of its phrase."""

    def __init__(self, split: Split, dictionary: GraphDictionary, cache_size: int) -> None:
        super().__init__(split, dictionary)
        self._cache_size = cache_size

    def _steps_of(self, index: int, graph: IndexedGraph, words: list[str]) -> list[Any] | None:
        if self.split.links is None:
            return None
        links = as_list(self.split.links[index])
        try:
            phrases = cut(graph.graph, zip(links[::2], links[1::2], strict=True), len(words))
        except ValueError as error:
            cause = f"line {index + 1} of the alignments does not fit its pair: {error}"
            raise InputError(cause) from None
        order = [phrase.node for phrase in phrases]
        choices = oracle_choices(neighbours_in(graph.graph), order, self._cache_size)
        steps: list[int | Choice] = []
        for choice, (node, start, end) in zip(choices, phrases, strict=True):
            steps.append(choice)
            for word in words[start:end]:  # only the pushed concept can be copied
                is_label = word == graph.labels[node]
                steps += [graph.copy_ids[node]] if is_label else self.dictionary.word_ids(word)
        return steps

    def _encoded(self, steps: list[Any], graphs: Any) -> list[int]:
        first, size = self.dictionary.num_words + graphs["num_slots"], self._cache_size
        return [s if isinstance(s, int) else first + s.node * size + s.slot for s in steps]


class TransitionConstraints(Constraints):
    """Lengths count words and not pushes, and the pushes may have to follow the oracle's."""

    def __init__(self, batch: Batch, cache_size: int, *others: Any) -> None:
        super().__init__(*others)
        nodes = [len(example.graph.labels) for example in batch.examples]
        self.size += max(nodes) * cache_size
        self.steps = max(map(sum, zip(self._most_words, nodes, strict=True)))
        self._order = None  # (graphs, length) each one's pushes in turn, and then no pushes
        if self._options.oracle_order and (target := batch.target) is not None:
            self._order = target.gather(1, (target < self._words).argsort(dim=1, stable=True))

    def _count_words(self, step: int, lprobs: Tensor, ids: Tensor, graphs: Tensor) -> Tensor:
        pushed = (ids >= self._words).sum(1).view(len(graphs), -1)  # (graphs, beam)
        if self._order is not None:
            # The one push that is allowed gets the probability of them all: that the phrase ends.
            pushes = lprobs[:, :, self._words :]
            wanted = self._order[graphs].gather(1, pushed.clamp_max(self._order.size(1) - 1))
            others = wanted[..., None] != torch.arange(self._words, self.size, device=ids.device)
            pushes.copy_(pushes.logsumexp(2, keepdim=True) + PENALTY * others)
        lprobs[:, :, EOS] += PENALTY * ((pushed > 0) & (step - pushed < self._options.fewest_words))
        return step - pushed


class TransitionDriver(CopyingDriver):
    needs_links = True
    unsupported = ("prefix_size", "no_repeat_ngram_size")  # they would count the pushes

    def __init__(self, networks: Sequence[Any]) -> None:
        super().__init__(networks)
        self._cache_size, *others = {network.config.cache_size for network in networks}
        if others:
            raise AmrError("a cache_transition model can join only others of its --cache-size")

    def pairs(self, split: Split) -> TransitionPairs:
        return TransitionPairs(split, self.dictionary, self._cache_size)

    def derivation(self, said: SaidInPhrases) -> dict[str, Any]:
        assert said.part is not None
        phrases = [(choice, self.dictionary.sentence(ids)) for choice, ids in said.phrases]
        nodes = said.part.graph.nodes
        labels = {origin: nodes[node].label for origin, node in said.part.numbers().items()}
        seen = said.part.then(self.dictionary.settings.relabelled)
        return describe_run(seen.then(self.readable), labels, phrases, self._cache_size)

    def _constraints(self, batch: Batch, limits: Tensor, options: SearchOptions) -> Constraints:
        words = self.dictionary.num_words + batch.source["num_slots"]
        shared = (self.dictionary, words, limits, options)
        return TransitionConstraints(batch, self._cache_size, *shared)

    def _spelled(self, ids: list[int], batch: Batch, graph: int) -> SaidInPhrases:
        first = self.dictionary.num_words + batch.source["num_slots"]
        indexed = batch.examples[graph].graph
        phrases: list[tuple[Choice, list[int]]] = []
        for each in ids:
            if each >= first:
                phrases.append((Choice(*divmod(each - first, self._cache_size)), []))
            elif phrases:
                phrases[-1][1].extend(self._tokens([each], indexed))
        said = self._said(self._tokens([each for each in ids if each < first], indexed))
        return SaidInPhrases(**vars(said), phrases=phrases)
