"""A trained model from PENMAN to finished sentences, as in `fairseq-amr generate`.

Its lengths are its own, so the report gives them beside the references'.
"""

from typing import Any

import fairseq_amr
from speedbench.data import Split
from speedbench.engines.on_torch import TorchEngine
from speedbench.engines.penman_input import Pair, penman_pairs
from speedbench.setting import Setting
from speedbench.worker import Batching, Pass, Unavailable


class Trained(TorchEngine):
    def __init__(self, setting: Setting, faithful: bool = False) -> None:
        super().__init__(setting)
        self._search: dict[str, Any] = {"beam": setting.beam, "faithful": faithful, "workers": 1}
        if not setting.model.exists():
            raise Unavailable(f"no model at {setting.model}; run the recipe or give --model")
        self._model = fairseq_amr.load(setting.model, device=setting.device, verify=faithful)
        test = Split(setting.recipe / "text", "test")
        indices = [test.median_pair(), *test.sample(setting.sizes.t5_graphs)]
        self._median, *self._sample = penman_pairs(setting, indices)

    def batchings(self) -> list[Batching]:
        return [{"batch": size} for size in (None, *self.setting.sizes.t5_batches)]

    def warm_up(self) -> None:
        self.single()

    def run(self, batching: Batching, offset: float) -> Pass:
        return self._pass(self._sample, batching["batch"])

    def single(self) -> Pass:
        return self._pass([self._median], None)

    def describe(self) -> dict[str, Any]:
        words = sum(len(pair.sentence.split()) for pair in self._sample)
        return {"graphs": len(self._sample), "reference_words": words}

    def _pass(self, pairs: list[Pair], size: int | None) -> Pass:
        graphs = [pair.graph for pair in pairs]
        start = self.now()
        results = self._model.generate_scored(graphs, batch_size=size, **self._search)
        seconds = self.now() - start
        return Pass(seconds, len(pairs), sum(len(best.sentence.split()) for (best,) in results))
