"""amrlib's way of calling a generator, so that its users change one import.

from fairseq_amr import amrlib

gtos = amrlib.load_gtos_model("my/model")
sents, clips = gtos.generate(graphs)
"""

import os
from collections.abc import Iterable

import penman

from fairseq_amr.api import load
from fairseq_amr.model import Model

__all__ = ["GtosModel", "load_gtos_model"]


class GtosModel:
    """What `load_gtos_model` returns."""

    def __init__(
        self, model: Model, *, batch_size: int | None, num_beams: int | None, num_ret_seq: int
    ) -> None:
        self._model = model
        self._batch_size = batch_size
        self._num_beams = num_beams
        self._num_ret_seq = num_ret_seq

    def generate(
        self, graphs: Iterable[str | penman.Graph], disable_progress: bool = True
    ) -> tuple[list[str], list[bool]]:
        """A flat list of `num_ret_seq` sentences for each graph, and one flag for each graph.

        Graphs are never clipped. The flag says that a sentence reached the length limit.
        """
        count = self._num_ret_seq
        results = self._model.generate_scored(
            graphs,
            nbest=count,
            beam=self._num_beams,
            batch_size=self._batch_size,
            progress=not disable_progress,
        )
        # Callers find a graph's sentences by position, so a short list repeats its last one.
        sents = [found[min(i, len(found) - 1)].sentence for found in results for i in range(count)]
        return sents, [any(each.reached_limit for each in found) for found in results]


def load_gtos_model(
    model_dir: str | os.PathLike[str] | None = None,
    *,
    device: str | None = None,
    batch_size: int | None = None,
    num_beams: int | None = None,
    num_ret_seq: int = 1,
) -> GtosModel:
    """Load a fairseq-amr model. `num_beams` defaults to the beam that is stored with it."""
    model = load(model_dir, device=device)
    return GtosModel(model, batch_size=batch_size, num_beams=num_beams, num_ret_seq=num_ret_seq)
