"""A trained model with its faithful search or its plain one, on graphs of everyday sentences."""

from typing import Any

import fairseq_amr
from fairseq_amr.corpus.reader import read_entries
from speedbench.engines.on_torch import TorchEngine
from speedbench.sampling import evenly
from speedbench.setting import Setting
from speedbench.worker import Batching, Pass, Unavailable

_CORPORA = ("little_prince", "wiser")
_TIMES_THE_USUAL_SAMPLE = 3  # which on a CPU is all of their test graphs


class EitherSearch(TorchEngine):
    def __init__(self, setting: Setting, faithful: bool) -> None:
        super().__init__(setting)
        if not setting.model.exists():
            raise Unavailable(f"no model at {setting.model}; run the recipe or give --model")
        self._model = fairseq_amr.load(setting.model, device=setting.device, verify=False)
        files = (setting.recipe / "corpus/test" / f"{name}.amr" for name in _CORPORA)
        entries = [entry for path in files for entry in read_entries(path)]
        self._sample = evenly(entries, _TIMES_THE_USUAL_SAMPLE * setting.sizes.graphs)
        self._faithful = faithful

    def batchings(self) -> list[Batching]:
        return [{"batch": None}]

    def warm_up(self) -> None:
        self._pass(self._sample[:1])

    def run(self, batching: Batching, offset: float) -> Pass:
        return self._pass(self._sample)

    def describe(self) -> dict[str, Any]:
        words = sum(len(entry.sentences[0].split()) for entry in self._sample)
        return {"graphs": len(self._sample), "reference_words": words}

    def _pass(self, entries: list[Any]) -> Pass:
        graphs, start = [entry.penman for entry in entries], self.now()
        results = self._model.generate_scored(graphs, faithful=self._faithful, workers=1)
        seconds = self.now() - start
        return Pass(seconds, len(graphs), sum(len(best.sentence.split()) for (best,) in results))
