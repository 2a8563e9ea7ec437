"""Opens the folder of one of amrlib's generators, to run it under this project's search.

Such a folder has a Hugging Face `config.json` with amrlib's settings among its
`task_specific_params`, and weights. Its model reads PENMAN on one line, with senses and variables.
The tokenizer is the base model's, unless it was saved too. No other file is opened.
"""

import json
from pathlib import Path
from typing import Any

from fairseq_amr.errors import ModelError
from fairseq_amr.nn.constraints import SearchOptions
from fairseq_amr.systems.neural.hub import open_foreign
from fairseq_amr.systems.neural.system import NeuralSystem
from fairseq_amr.systems.pretrained.network import Pretrained, PretrainedConfig
from fairseq_amr.tokens.dictionary import GraphDictionary
from fairseq_amr.tokens.settings import Settings

_TASK = "translation_amr_to_text"
_BEAM = 4  # amrlib's own search is greedy, which would leave nothing to rank


def load_amrlib(folder: Path, device: str | None) -> NeuralSystem:
    """Open the generator. Raises ModelError for a parser, or any other model of Hugging Face's."""
    task = (_read(folder / "config.json").get("task_specific_params") or {}).get(_TASK)
    meta = folder / "amrlib_meta.json"
    # The settings of amrlib's first parser have the generator's name.
    if not isinstance(task, dict) or (meta.exists() and _read(meta).get("model_type") == "stog"):
        raise ModelError(
            f"{folder}: is a Hugging Face model, but not one of amrlib's generators; "
            "to train on it, name it as --base-model"
        )
    tokenizer = str(task.get("tok_name_or_path") or task.get("model_name_or_path"))
    base = open_foreign(folder, tokenizer)
    config = PretrainedConfig(base_model=str(folder), tuning="full", linearization="penman")
    dictionary = GraphDictionary.build(Settings(keep_senses=True, canonical=True), {}, {})
    network = Pretrained(config, dictionary, base)
    network.subwords.stand_in_ids.clear()  # it was never taught to copy them
    device = network.prepare_for_search(device)
    return NeuralSystem(network.driver_type([network]), SearchOptions(beam=_BEAM), device)


def _read(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError, RecursionError) as error:
        raise ModelError(f"{path.parent}: damaged model: {path.name}: {error}") from None
