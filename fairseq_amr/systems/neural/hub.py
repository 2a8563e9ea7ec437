"""Finds a base model in a folder or on the Hugging Face hub, and opens it. Its code never runs."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from fairseq_amr.errors import ModelError, needs_extra

_CLASSES = {"t5": "T5ForConditionalGeneration", "bart": "BartForConditionalGeneration"}
_WEIGHTS, _INDEX = "model.safetensors", "model.safetensors.index.json"
_TOKENIZER = "tokenizer.json"


class Base(NamedTuple):
    model: Any
    tokenizer: Any
    commit: str  # empty for a folder


def open_base(name: str, revision: str) -> Base:
    transformers = import_transformers()
    local = Path(name).is_dir()
    try:
        folder = Path(name) if local else _download(name, revision)
        kind = getattr(transformers, _CLASSES[_family(folder / "config.json", name)])
        safely = {"local_files_only": True, "trust_remote_code": False}
        with _without_progress_bars(transformers.utils.logging):
            model = kind.from_pretrained(folder, use_safetensors=True, local_files_only=True)
            tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **safely)
    except ModelError:
        raise
    except Exception as error:  # the hub, its client and the file readers each have their own
        cause = next(iter(str(error).strip().splitlines()), type(error).__name__)
        raise ModelError(f"cannot open the base model {name}: {cause}") from None
    if not tokenizer.is_fast or not (folder / _TOKENIZER).is_file():
        raise ModelError(f"the base model {name} has no {_TOKENIZER}")
    return Base(model.float(), tokenizer, "" if local else folder.name)


def import_transformers() -> Any:
    try:
        import transformers
    except ImportError:
        raise ModelError(needs_extra("pretrained models need transformers", "pretrained")) from None
    return transformers


def _family(config: Path, name: str) -> str:
    family = json.loads(config.read_bytes()).get("model_type")
    if family not in _CLASSES:
        raise ModelError(f"the base model must be a T5 or a BART, but {name} is of type {family}")
    return family


def _download(name: str, revision: str) -> Path:
    """The folder of one commit. Once that is cached, naming it needs no network."""
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError

    config = Path(hf_hub_download(name, "config.json", revision=revision or None))
    _family(config, name)
    folder = config.parent
    fetch = partial(hf_hub_download, name, revision=folder.name)
    fetch(_TOKENIZER)
    if not ((folder / _WEIGHTS).exists() or (folder / _INDEX).exists()):
        for file in ("tokenizer_config.json", _WEIGHTS):
            with suppress(EntryNotFoundError):
                fetch(file)
    if not (folder / _WEIGHTS).exists():
        try:
            shards = json.loads(Path(fetch(_INDEX)).read_bytes())["weight_map"].values()
        except EntryNotFoundError:
            raise ModelError(f"cannot fetch {_WEIGHTS} of the base model {name}") from None
        for shard in set(shards):
            fetch(shard)
    return folder


@contextmanager
def _without_progress_bars(logging: Any) -> Iterator[None]:
    shown = logging.is_progress_bar_enabled()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        if shown:
            logging.enable_progress_bar()
