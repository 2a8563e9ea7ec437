"""A statistical generator as a system that proposes sentences, and its model folder."""

import gzip
import json
import math
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from fairseq_amr.errors import ModelError
from fairseq_amr.faithful.system import Attempt, Costs, Proposal, Request, System
from fairseq_amr.formats import GRAMMAR
from fairseq_amr.graph.graph import Graph
from fairseq_amr.limits import MAX_BEAM
from fairseq_amr.model_folder import read_manifest, write_folder
from fairseq_amr.systems.statistical.generator import Grammar, Search
from fairseq_amr.systems.statistical.lm.arpa import arpa_lines, read_arpa
from fairseq_amr.systems.statistical.lm.model import NgramModel
from fairseq_amr.systems.statistical.options import Options
from fairseq_amr.systems.statistical.search.derivations import Derivation, Step, best_derivations
from fairseq_amr.systems.statistical.search.scorer import Scorer
from fairseq_amr.systems.statistical.tokens import finish
from fairseq_amr.systems.statistical.tree import trees_of
from fairseq_amr.systems.table import STATISTICAL

_GRAMMAR_FILE, _LM_FILE = "grammar.json.gz", "lm.arpa.gz"
_CANDIDATES = 5  # of a faithful search
_DERIVATIONS_A_SENTENCE = 50  # many derivations say the same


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


@dataclass(frozen=True, kw_only=True)
class Derived(Proposal):
    derivations: list[Derivation]  # one for each sentence


class StatisticalSystem(System):
    costs = Costs(grave=1000.0, slight=100.0, doubt=0.0)
    attempts = (Attempt(),)

    def __init__(self, folder: Path) -> None:
        manifest = read_manifest(folder)
        self.system = manifest.system
        kind = STATISTICAL[self.system].load()
        try:
            grammar = json.loads(gzip.decompress(manifest.read(folder, _GRAMMAR_FILE)))
            GRAMMAR.check(grammar, folder)
            arpa = gzip.decompress(manifest.read(folder, _LM_FILE)).decode()
            lm = read_arpa(arpa.split("\n"), _LM_FILE)
            weights = {name: float(manifest.options["weights"][name]) for name in kind.WEIGHTS}
            self.canonical = manifest.options["trained with"].get("canonical") is True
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

    def ranked(self, search: Search, nbest: int, beam: int | None) -> list[Derivation]:
        goal = search(self._scorer, max(beam or self._beam, nbest))
        return best_derivations(goal, nbest, nbest * _DERIVATIONS_A_SENTENCE)

    def propose(
        self, graphs: Sequence[Graph], request: Request, attempt: Attempt
    ) -> Iterator[tuple[int, list[Derived]]]:
        nbest = max(request.nbest, _CANDIDATES) if request.faithful else request.nbest
        for index, graph in enumerate(graphs):
            *others, last = map(self.generator.plan, trees_of(graph))
            opening = [self.ranked(search, 1, request.beam)[0] for search in others]
            yield (
                index,
                [_derived([*opening, end]) for end in self.ranked(last, nbest, request.beam)],
            )

    def combined(self, parts: Sequence[Derived]) -> tuple[float, dict[str, Any]]:
        steps: list[Step] = []
        features: Counter[str] = Counter()
        for derivation in (each for part in parts for each in part.derivations):
            steps += derivation.steps(len(steps))
            features.update(derivation.features(self._scorer.lm))
        return sum(part.score for part in parts), {"derivation": steps, "features": dict(features)}


def _derived(derivations: list[Derivation]) -> Derived:
    sentence = " ".join(finish(each.words) for each in derivations)
    score = sum(each.score for each in derivations)
    return Derived(sentence=sentence, score=score, derivations=derivations)
