"""Faithful generation for any neural system: search, rank by faults, and search again if need be.

A graph whose best sentence still has a grave fault gets a wider beam and a stronger guide. No word
is ever added to a finished sentence.
"""

from bisect import insort
from collections.abc import Sequence
from copy import copy
from itertools import islice
from typing import Any

import torch

from fairseq_amr.decoding.generator import Hypotheses
from fairseq_amr.drivers.base import Driver
from fairseq_amr.faithful.faults import Judge
from fairseq_amr.faithful.parts import parts_of
from fairseq_amr.graph.graph import Graph
from fairseq_amr.graph.line import decode_line, encode_line
from fairseq_amr.text.escape import JOINER

_ATTEMPTS = ((1, 1.0), (2, 4.0))  # times the beam, and times the guide's usual strength
_WIDEST_RETRY = 32
_MOST_NODES_RETRIED = 300  # a larger graph is slow to search, and nearly always has a fault
_GRAVE = 10.0  # off the score, which is a mean over tokens and rarely below -3
_CONCEPT = 2.0  # nats off the sentence's log-probability

Hypothesis = dict[str, Any]


class FaithfulSearch:
    def __init__(
        self, driver: Driver, models: list[Any], args: Any, options: dict[str, Any]
    ) -> None:
        """`args` holds fairseq's generation flags, and `options` go to the driver's generator."""
        self._driver, self._models = driver, models
        beam = getattr(args, "beam", 5)
        self._wanted = min(getattr(args, "nbest", beam), beam)
        self.eos = driver.dictionary.eos()  # the stock commands strip it
        self._generators = []
        for width, strength in _ATTEMPTS:
            flags = copy(args)
            flags.beam = max(min(beam * width, _WIDEST_RETRY), beam)
            generator = driver.generator(models, flags, **options)
            self._generators.append(driver.guided(generator, strength))

    def __call__(self, sample: dict[str, Any]) -> Hypotheses:
        sources, dictionary = sample["net_input"]["src_tokens"], self._driver.dictionary
        graphs = [decode_line(dictionary.tokens(ids)) for ids in sources.tolist()]
        # A cache-transition run is over a whole graph.
        split = [[g] if self._models[0].cache_size else parts_of(g) for g in graphs]
        found = iter(self._search([part for parts in split for part in parts], sources.device))
        return [self._joined(list(islice(found, len(parts)))) for parts in split]

    def _search(self, graphs: Sequence[Graph], device: torch.device) -> Hypotheses:
        driver, dictionary = self._driver, self._driver.dictionary
        lines = [dictionary.encode_tokens(encode_line(graph)) for graph in graphs]
        dataset, judges = driver.inputs(lines), list(map(Judge, graphs))
        results: Hypotheses = [[] for _ in graphs]
        pending = list(range(len(graphs)))
        for attempt, generator in enumerate(self._generators):
            size = max(len(graphs) // _ATTEMPTS[attempt][0], 1)  # as much memory as the first
            for start in range(0, len(pending), size):
                batch = pending[start : start + size]
                found = driver.search(generator, self._models, dataset.sample(batch, device))
                for index, new in zip(batch, found, strict=True):
                    results[index] = self._ranked(results[index], new, judges[index])
            faulty = (index for index in pending if results[index][0]["grave"])
            pending = [each for each in faulty if len(graphs[each].nodes) <= _MOST_NODES_RETRIED]
        return results

    def _ranked(
        self, old: list[Hypothesis], new: list[Hypothesis], judge: Judge
    ) -> list[Hypothesis]:
        """The best of both lists, which are in order. Only `old` has been judged."""
        dictionary, best = self._driver.dictionary, list(old)
        for each in new:
            if len(best) >= self._wanted and best[self._wanted - 1]["score"] >= each["score"]:
                break  # judging is slow, and can only lower a score
            sentence = dictionary.sentence(each["tokens"].tolist())
            if all(sentence != other["sentence"] for other in best):
                grave, concepts = judge(sentence)
                grave += each["reached_limit"] + (not sentence)
                missed = sum(map(dictionary.insistence, concepts))
                cost = _GRAVE * grave + _CONCEPT * missed / len(each["tokens"])
                found = {"sentence": sentence, "grave": grave}
                judged = each | found | {"score": each["score"] - cost}
                insort(best, judged, key=lambda each: -float(each["score"]))
        return best[: self._wanted]

    def _joined(self, parts: Hypotheses) -> list[Hypothesis]:
        """The best sentence of each part, with the alternatives for the last."""
        if len(parts) == 1:
            return parts[0]
        opening = [self._closed(best) for best, *_ in parts[:-1]]
        return [_concatenated([*opening, last]) for last in parts[-1]]

    def _closed(self, hypothesis: Hypothesis) -> Hypothesis:
        """With a full stop in place of `</s>`, unless it has its own."""
        dictionary, tokens = self._driver.dictionary, hypothesis["tokens"]
        stop = "." if dictionary.settings.lowercase else JOINER + "."
        ending = dictionary.spell(stop) if hypothesis["sentence"][-1:].isalnum() else []
        scores = hypothesis["positional_scores"]
        return hypothesis | {
            "tokens": torch.cat([tokens[:-1], tokens.new_tensor(ending)]),
            "positional_scores": torch.cat([scores[:-1], scores.new_zeros(len(ending))]),
        }


def _concatenated(parts: list[Hypothesis]) -> Hypothesis:
    return parts[-1] | {
        **{
            key: torch.cat([each[key] for each in parts]) for key in ("tokens", "positional_scores")
        },
        "score": sum(each["score"] for each in parts) / len(parts),
        "reached_limit": any(each["reached_limit"] for each in parts),
    }
