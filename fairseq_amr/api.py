"""Opens a stored model of any system."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager

from fairseq_amr._startup import share_cores
from fairseq_amr.errors import ModelError
from fairseq_amr.model import Model
from fairseq_amr.model_folder import locate_model, read_manifest
from fairseq_amr.streaming.origin import Origin
from fairseq_amr.systems.table import NEURAL, STATISTICAL


def load(model: str | os.PathLike[str] | None = None, *, device: str | None = None) -> Model:
    """Load a built-in model, a model folder or a fairseq checkpoint. No stored code is ever run.

    Args:
        model: a path, or the name of a built-in model: "default", which None stands for too, or
            "best", which fetches its base model from the Hugging Face hub on first use. A folder
            of such a name is "./default", or `Path("default")`: a path object is always a path.
        device: a torch device such as "cpu" or "cuda:1". By default a GPU, if there is one.
            The statistical and grammar-based systems always run on the CPU.

    Raises:
        ModelError: the model is missing, damaged, foreign, or from a newer release.
    """
    path = locate_model(model)
    system = read_manifest(path).system if path.is_dir() else None
    if system in STATISTICAL:
        from fairseq_amr.systems.statistical.model import StatisticalSystem

        return Model(StatisticalSystem(path), Origin.of(load, path, "cpu"))
    if system and system not in NEURAL:
        raise ModelError(f"{path}: unknown system {system!r}; a newer fairseq-amr may have it")
    share_cores()
    origin = Origin.of(load, path, device)
    with _collector_paused():
        from fairseq_amr.systems.neural.system import NeuralSystem

        return Model(NeuralSystem.load(path, device), origin)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """torch makes a million objects and no garbage, which the collector would walk many times."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if not gc.get_freeze_count():  # this counts them all as old, without a walk
            gc.freeze()
            gc.unfreeze()
        if was_on:
            gc.enable()
