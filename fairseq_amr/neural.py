"""A fairseq model behind the `Model` interface. Its searches are those of `fairseq-generate`."""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from fairseq_amr.errors import ModelError
from fairseq_amr.graph.graph import Graph
from fairseq_amr.models.placement import place
from fairseq_amr.models.storage import read_members
from fairseq_amr.system import Hypothesis, Model, Request
from fairseq_amr.tasks.amr_graph import AmrGraphConfig, AmrGraphTask
from fairseq_amr.transitions.derivation import describe_run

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

    def _search(
        self, graphs: Sequence[Graph], request: Request
    ) -> Iterator[tuple[int, list[Hypothesis]]]:
        nbest, batch_size, networks = request.nbest, request.batch_size, self._networks
        task = AmrGraphTask(AmrGraphConfig(faithful=request.faithful), self._dictionary)
        beam = max(request.beam or self._default_search.beam, nbest)
        search = Namespace(beam=beam, nbest=nbest, lenpen=self._default_search.lenpen)
        generator = task.build_generator(networks, search)
        dataset = task.driver.inputs([task.dictionary.encode_graph(graph) for graph in graphs])
        budget = max(_NODES_TIMES_BEAM_IN_A_BATCH // beam, 1)
        for indices in dataset.batch_by_size(dataset.ordered_indices(), budget, batch_size):
            sample = dataset.sample(indices, self._device)
            results = task.search(generator, networks, sample)
            for index, found in zip(indices, results, strict=True):
                best = [self._hypothesis(task, each, graphs[index]) for each in found[:nbest]]
                yield int(index), best

    def _hypothesis(self, task: AmrGraphTask, found: dict[str, Any], graph: Graph) -> Hypothesis:
        derivation = {}
        if cache_size := self._networks[0].cache_size:
            phrases = [(choice, task.sentence(ids)) for choice, ids in found["phrases"]]
            derivation = describe_run(graph, phrases, cache_size)
        sentence = task.sentence(found["tokens"].tolist())
        return Hypothesis(sentence, float(found["score"]), found["reached_limit"], derivation)
