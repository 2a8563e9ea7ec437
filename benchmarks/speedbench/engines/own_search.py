"""Our untrained network under our own search, which is how `fairseq-amr generate` runs it.

The search is the plain one, so it scores as many hypotheses as its peers do.
"""

from typing import Any

from fairseq_amr.nn.constraints import SearchOptions
from speedbench.data import GRAPH
from speedbench.engines.generation import Generation
from speedbench.sampling import Batch, check_lengths
from speedbench.setting import BEAM, Setting


class OwnSearch(Generation):
    def __init__(self, setting: Setting) -> None:
        super().__init__(setting, GRAPH)
        self._driver = self._model.driver_type([self._model])
        self._lines = [self._dataset[index].source for index in range(len(self._dataset))]

    def _generator(self, length: int) -> Any:
        return SearchOptions(beam=BEAM, fewest_words=length, limit=(0, length))

    def _generate(self, generator: Any, batch: Batch) -> int:
        pairs = self._driver.inputs([self._lines[index] for index in batch.indices])
        found = self._driver.search(pairs.batch(range(len(pairs)), self.setting.device), generator)
        return check_lengths(batch, [len(next(each).ids) - 1 for each in found])
