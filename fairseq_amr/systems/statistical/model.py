"""A classical system behind the `Model` interface, and its model folder."""

import gzip
import json
import math
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from importlib import import_module
from pathlib import Path
from typing import Any

from fairseq_amr.errors import ModelError
from fairseq_amr.faithful.faults import Judge
from fairseq_amr.formats import GRAMMAR
from fairseq_amr.graph.draft import Traced
from fairseq_amr.graph.graph import Graph
from fairseq_amr.model import MAX_BEAM, Hypothesis, Model, Request
from fairseq_amr.model_folder import read_manifest, write_folder
from fairseq_amr.systems.statistical.generator import Generator, Grammar, Search
from fairseq_amr.systems.statistical.lm.arpa import arpa_lines, read_arpa
from fairseq_amr.systems.statistical.lm.model import NgramModel
from fairseq_amr.systems.statistical.options import SYSTEMS, Options
from fairseq_amr.systems.statistical.search.derivations import Derivation, Step, best_derivations
from fairseq_amr.systems.statistical.search.scorer import Scorer
from fairseq_amr.systems.statistical.tokens import finish
from fairseq_amr.systems.statistical.tree import trees_of

_GRAMMAR_FILE, _LM_FILE = "grammar.json.gz", "lm.arpa.gz"
_CANDIDATES = 5  # of a faithful search
_GRAVE, _SLIGHT = 1000.0, 100.0  # what it charges for a fault
_DERIVATIONS_A_SENTENCE = 50  # many derivations say the same


def generator_class(system: str) -> type[Generator]:
    return getattr(
        import_module(f"fairseq_amr.systems.statistical.{system}.generator"), SYSTEMS[system]
    )


def write_model(
    folder: Path,
    system: str,
    options: Options,
    grammar: Grammar,
    lm: NgramModel,
    weights: Mapping[str, float],
) -> None:
    texts = {
        _GRAMMAR_FILE: json.dumps(GRAMMAR.stamp() | grammar, separators=(",", ":")),
        _LM_FILE: "\n".join(arpa_lines(lm)) + "\n",
    }
    write_folder(
        folder,
        system=system,
        options={"trained with": asdict(options), "weights": weights},
        search={"beam": options.beam},
        files={name: gzip.compress(text.encode(), 6, mtime=0) for name, text in texts.items()},
    )


def _faithful_first(graph: Graph, hypotheses: list[Hypothesis]) -> list[Hypothesis]:
    judge = Judge(graph)

    def charged(each: Hypothesis) -> Hypothesis:
        grave, slight, *_ = judge(each.sentence)
        return replace(each, score=each.score - _GRAVE * grave - _SLIGHT * slight)

    return sorted(map(charged, hypotheses), key=lambda each: -each.score)


class ClassicalModel(Model):
    def __init__(self, folder: Path) -> None:
        manifest = read_manifest(folder)
        self.system = manifest.system
        kind = generator_class(self.system)
        try:
            grammar = json.loads(gzip.decompress(manifest.read(folder, _GRAMMAR_FILE)))
            GRAMMAR.check(grammar, folder)
            arpa = gzip.decompress(manifest.read(folder, _LM_FILE)).decode()
            lm = read_arpa(arpa.split("\n"), _LM_FILE)
            weights = {name: float(manifest.options["weights"][name]) for name in kind.WEIGHTS}
            self._canonical = manifest.options["trained with"].get("canonical") is True
            self._beam = int(manifest.search["beam"])
            if not (1 <= self._beam <= MAX_BEAM and math.isfinite(sum(weights.values()))):
                raise ValueError("the beam or a weight is out of range")
            self.generator, self._scorer = kind(grammar), Scorer(lm, weights)
        except (
            OSError,
            EOFError,
            zlib.error,
            ValueError,
            TypeError,
            LookupError,
            AttributeError,
        ) as error:
            raise ModelError(f"{folder}: damaged model: {error!r}") from None

    def ranked(self, search: Search, nbest: int, beam: int | None) -> list[Hypothesis]:
        return [self._hypothesis([each]) for each in self._derivations(search, nbest, beam)]

    def _search(
        self, parts: Sequence[Traced], request: Request
    ) -> Iterator[tuple[int, list[Hypothesis]]]:
        beam = request.beam
        nbest = max(request.nbest, _CANDIDATES) if request.faithful else request.nbest
        for index, (graph, _) in enumerate(parts):
            *others, last = map(self.generator.plan, trees_of(graph))
            opening = [self._derivations(search, 1, beam)[0] for search in others]
            endings = self._derivations(last, nbest, beam)
            found = [self._hypothesis([*opening, ending]) for ending in endings]
            yield (
                index,
                _faithful_first(graph, found)[: request.nbest] if request.faithful else found,
            )

    def _combined(self, parts: list[Hypothesis]) -> tuple[float, dict[str, Any]]:
        steps: list[dict[str, Any]] = []
        features: Counter[str] = Counter()
        for part in parts:
            first = len(steps)
            for step in part.derivation["derivation"]:
                output = [x + first if isinstance(x, int) else x for x in step["output"]]
                steps.append(step | {"output": output})
            features.update(part.derivation["features"])
        return sum(part.score for part in parts), {"derivation": steps, "features": dict(features)}

    def _derivations(self, search: Search, nbest: int, beam: int | None) -> list[Derivation]:
        goal = search(self._scorer, max(beam or self._beam, nbest))
        return best_derivations(goal, nbest, nbest * _DERIVATIONS_A_SENTENCE)

    def _hypothesis(self, sentences: list[Derivation]) -> Hypothesis:
        steps: list[Step] = []
        features: Counter[str] = Counter()
        for derivation in sentences:
            steps += derivation.steps(len(steps))
            features.update(derivation.features(self._scorer.lm))
        return Hypothesis(
            " ".join(finish(derivation.words) for derivation in sentences),
            sum(derivation.score for derivation in sentences),
            derivation={"derivation": steps, "features": dict(features)},
        )
