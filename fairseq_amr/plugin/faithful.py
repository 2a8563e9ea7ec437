"""Faithful generation for any neural system: search, rank by faults, and search again if need be.

A graph whose best sentence still has a fault gets a wider beam and a stronger guide. No word
is ever added to a finished sentence.
"""

from bisect import insort
from collections.abc import Sequence
from copy import copy
from typing import Any

import torch

from fairseq_amr.faithful.faults import Judge
from fairseq_amr.graph.graph import Graph
from fairseq_amr.plugin.search import Hypotheses
from fairseq_amr.systems.neural.driver import Driver

_ATTEMPTS = ((1, 1.0), (2, 4.0))  # times the beam, and times the guide's usual strength
_WIDEST_RETRY = 32
# For a grave fault and for a slight one. A larger graph is slow, and nearly always has one.
_MOST_NODES_RETRIED, _MOST_FOR_A_SLIGHT_FAULT = 300, 25
_GRAVE = 10.0  # off the score, which is a mean over tokens and rarely below -3
_SLIGHT, _DOUBT = 6.0, 2.0  # nats off the sentence's log-probability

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
        groups = max(getattr(args, "diverse_beam_groups", 1), 1)  # they share the beam evenly
        for width, strength in _ATTEMPTS:
            flags = copy(args)
            flags.beam = max(min(beam * width, _WIDEST_RETRY) // groups * groups, beam)
            generator = driver.generator(models, flags, **options)
            self._generators.append(driver.guided(generator, strength))

    def search(self, graphs: Sequence[Graph], device: torch.device | str) -> Hypotheses:
        """Search graphs whose labels are as the model sees them. None is parted."""
        driver = self._driver
        dataset = driver.readable_inputs(graphs)
        judges = [Judge(graph, driver.dictionary.insistence) for graph in graphs]
        results: Hypotheses = [[] for _ in graphs]
        pending = list(range(len(graphs)))
        for attempt, generator in enumerate(self._generators):
            size = max(len(graphs) // _ATTEMPTS[attempt][0], 1)  # as much memory as the first
            for start in range(0, len(pending), size):
                batch = pending[start : start + size]
                found = driver.search(generator, self._models, dataset.sample(batch, device))
                for index, new in zip(batch, found, strict=True):
                    results[index] = self._ranked(results[index], new, judges[index])
            pending = [n for n in pending if _deserves_retry(graphs[n], results[n][0])]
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
                grave, slight, doubts, total = judge(sentence)
                grave += each["reached_limit"] + (not sentence)
                cost = _GRAVE * grave + (_SLIGHT * slight + _DOUBT * doubts) / len(each["tokens"])
                found = {"sentence": sentence, "grave": grave, "slight": slight, "faults": total}
                judged = each | found | {"score": each["score"] - cost}
                insort(best, judged, key=lambda each: -float(each["score"]))
        return best[: self._wanted]


def _deserves_retry(graph: Graph, best: Hypothesis) -> bool:
    if best["grave"]:
        return len(graph.nodes) <= _MOST_NODES_RETRIED
    return best["slight"] > 0.5 and len(graph.nodes) <= _MOST_FOR_A_SLIGHT_FAULT
