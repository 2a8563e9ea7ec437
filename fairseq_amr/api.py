"""Opens a stored model of any system."""

import os
from pathlib import Path

from fairseq_amr.errors import ModelError
from fairseq_amr.model import Model
from fairseq_amr.model_folder import locate_model, read_manifest
from fairseq_amr.registration import register
from fairseq_amr.systems.statistical.options import SYSTEMS as _CLASSICAL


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
    if not path.is_dir():
        return _load_neural(path, device)
    system = read_manifest(path).system
    if system not in _SYSTEMS:
        raise ModelError(f"{path}: unknown system {system!r}; a newer fairseq-amr may have it")
    return _SYSTEMS[system](path, device)


def _load_neural(path: Path, device: str | None) -> Model:
    register()
    from fairseq_amr.systems.neural.system import NeuralModel

    return NeuralModel(path, device)


def _load_classical(path: Path, device: str | None) -> Model:
    from fairseq_amr.systems.statistical.model import ClassicalModel

    return ClassicalModel(path)


# Fixed, so that a manifest cannot choose what gets imported.
_NEURAL = (
    *("graph_transformer", "graph_lstm", "cache_transition", "pretrained", "parser"),
    *("seq2seq", "seq2seq_anon", "linear_transformer", "ggnn", "gcn_seq"),
)
_SYSTEMS = dict.fromkeys(_NEURAL, _load_neural) | dict.fromkeys(_CLASSICAL, _load_classical)
