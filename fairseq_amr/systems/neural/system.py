"""A fairseq model behind the `Model` interface. Its searches are those of `fairseq-generate`."""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from fairseq_amr.errors import ModelError
from fairseq_amr.graph.draft import Traced
from fairseq_amr.graph.graph import Graph
from fairseq_amr.model import Hypothesis, Model, Request
from fairseq_amr.plugin.drivers import driver_for
from fairseq_amr.plugin.faithful import FaithfulSearch
from fairseq_amr.plugin.task import AmrGraphConfig, AmrGraphTask
from fairseq_amr.systems.cache_transition.derivation import describe_run
from fairseq_amr.systems.neural.placement import place
from fairseq_amr.systems.neural.storage import read_members

_NODES_TIMES_BEAM_IN_A_BATCH = 12_000


class NeuralModel(Model):
    def __init__(self, path: Path, device: str | None) -> None:
        members = read_members(path)
        self._default_search = members[0].search
        self._dictionary = members[0].dictionary
        if members[0].kind.system == "parser":
            raise ModelError(
                f"{path}: is a parser, for `fairseq-amr parse`; it writes no sentences"
            )
        self._networks = [member.build() for member in members]
        for network in self._networks:
            network.make_generation_fast_()
        self._device = place(self._networks, device)
        self._driver = driver_for(self._networks[0], self._dictionary, AmrGraphConfig())
        self._canonical = self._dictionary.settings.canonical
        self._full_stop = " ." if self._dictionary.settings.lowercase else "."

    def _fits(self, graph: Graph) -> bool:
        return self._driver.fits(self._dictionary.settings.relabelled(graph).graph)

    def _search(
        self, parts: Sequence[Traced], request: Request
    ) -> Iterator[tuple[int, list[Hypothesis]]]:
        nbest, batch_size, networks = request.nbest, request.batch_size, self._networks
        task = AmrGraphTask(AmrGraphConfig(faithful=request.faithful), self._dictionary)
        beam = max(request.beam or self._default_search.beam, nbest)
        search = Namespace(beam=beam, nbest=nbest, lenpen=self._default_search.lenpen)
        generator = task.build_generator(networks, search)
        seen = [part.then(self._dictionary.settings.relabelled) for part in parts]
        dataset = task.driver.readable_inputs([each.graph for each in seen])
        budget = max(_NODES_TIMES_BEAM_IN_A_BATCH // beam, 1)
        for indices in dataset.batch_by_size(dataset.ordered_indices(), budget, batch_size):
            if isinstance(generator, FaithfulSearch):
                results = generator.search([seen[index].graph for index in indices], self._device)
            else:
                results = task.search(generator, networks, dataset.sample(indices, self._device))
            for index, found in zip(indices, results, strict=True):
                best = [self._hypothesis(each, parts[index], seen[index]) for each in found[:nbest]]
                yield int(index), best

    def _hypothesis(self, found: dict[str, Any], part: Traced, seen: Traced) -> Hypothesis:
        dictionary, derivation = self._dictionary, {}
        if cache_size := self._networks[0].cache_size:
            phrases = [(choice, dictionary.sentence(ids)) for choice, ids in found["phrases"]]
            labels = {origin: part.graph.nodes[n].label for origin, n in part.numbers().items()}
            derivation = describe_run(seen.then(self._driver.readable), labels, phrases, cache_size)
        return Hypothesis(
            dictionary.sentence(found["tokens"].tolist()),
            float(found["score"]),
            found["reached_limit"],
            derivation,
            unknown_roles=self._driver.unknown_roles(seen.graph),
        )

    def _combined(self, parts: list[Hypothesis]) -> tuple[float, dict[str, Any]]:
        keys = parts[0].derivation
        derivation = {key: [x for part in parts for x in part.derivation[key]] for key in keys}
        return fmean(part.score for part in parts), derivation
