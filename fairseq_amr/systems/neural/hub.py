"""Finds a base model in a folder or on the Hugging Face hub, and opens it. Its code never runs."""

import json
import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from fairseq_amr.errors import ModelError, needs_extra

logger = logging.getLogger(__name__)

_WEIGHTS, _INDEX = "model.safetensors", "model.safetensors.index.json"
_TOKENIZER = "tokenizer.json"
_SAFELY = {"local_files_only": True, "trust_remote_code": False}


class Families(NamedTuple):
    """The kinds of model that a system can build on."""

    described: str
    classes: Mapping[str, str]  # for each `model_type`, its class in transformers


GENERATORS = Families(
    "a T5 or a BART", {"t5": "T5ForConditionalGeneration", "bart": "BartForConditionalGeneration"}
)
ENCODERS = Families("a BERT or a RoBERTa", {"bert": "BertModel", "roberta": "RobertaModel"})


class Base(NamedTuple):
    model: Any
    tokenizer: Any
    commit: str  # empty for a folder


def open_base(name: str, revision: str, families: Families = GENERATORS) -> Base:
    local = Path(name).is_dir()
    import_transformers()  # before a long download
    with _explained(f"the base model {name}"):  # not quietly, which would hide its progress
        folder = Path(name) if local else _download(name, revision, families)
    with _opening(f"the base model {name}") as transformers:
        kind = getattr(transformers, _class_of(folder / "config.json", name, families))
        model = kind.from_pretrained(folder, use_safetensors=True, local_files_only=True)
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **_SAFELY)
    if not tokenizer.is_fast or not (folder / _TOKENIZER).is_file():
        raise ModelError(f"the base model {name} has no {_TOKENIZER}")
    return Base(model.float(), tokenizer, "" if local else folder.name)


def open_foreign(folder: Path, tokenizer_name: str) -> Base:
    """Open a generator that another program saved, with its own tokenizer or else the named one.

    Its weights may be in torch's format, of which only tensors are read.
    """
    with _opening(str(folder)) as transformers:
        kind = getattr(transformers, _class_of(folder / "config.json", str(folder), GENERATORS))
        model, found = kind.from_pretrained(
            folder, weights_only=True, local_files_only=True, output_loading_info=True
        )
    if missing := found["missing_keys"]:  # transformers would leave them random
        raise ModelError(f"{folder}: damaged model: it has no weights for {min(missing)}")
    name = str(folder) if (folder / _TOKENIZER).is_file() else tokenizer_name
    with _opening(f"{name}, the tokenizer of {folder}") as transformers:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    return Base(model.float(), tokenizer, "")


@contextmanager
def _opening(what: str) -> Iterator[Any]:
    transformers = import_transformers()
    with _explained(what), _quietly(transformers.utils.logging):
        yield transformers


@contextmanager
def _explained(what: str) -> Iterator[None]:
    try:
        yield
    except ModelError:
        raise
    except Exception as error:  # the hub, its client and the file readers each have their own
        cause = next(iter(str(error).strip().splitlines()), type(error).__name__)
        raise ModelError(f"cannot open {what}: {cause}") from None


def import_transformers() -> Any:
    try:
        import transformers
    except ImportError:
        raise ModelError(needs_extra("pretrained models need transformers", "pretrained")) from None
    return transformers


def _class_of(config: Path, name: str, families: Families) -> str:
    family = json.loads(config.read_bytes()).get("model_type")
    if family not in families.classes:
        wanted = families.described
        raise ModelError(f"the base model must be {wanted}, but {name} is of type {family}")
    return families.classes[family]


def _download(name: str, revision: str, families: Families) -> Path:
    """Give the folder of one commit. Once that is cached, naming it needs no network."""
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError, LocalEntryNotFoundError

    try:
        config = Path(hf_hub_download(name, "config.json", revision=revision or None))
    except LocalEntryNotFoundError:
        raise ModelError(
            f"cannot open the base model {name}: it has not been downloaded yet, and the Hugging "
            "Face hub cannot be reached or does not serve it. Connect once, or set HF_HOME to a "
            "copy of another machine's cache"
        ) from None
    _class_of(config, name, families)
    folder = config.parent
    fetch = partial(hf_hub_download, name, revision=folder.name)
    fetch(_TOKENIZER)
    if not ((folder / _WEIGHTS).exists() or (folder / _INDEX).exists()):
        logger.warning(f"fetching {name} from the Hugging Face hub into {folder.parents[1]}, once")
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
def _quietly(output: Any) -> Iterator[None]:
    """Hide the bar for loading weights, and the table of those that an encoder has no use for."""
    shown, verbosity = output.is_progress_bar_enabled(), output.get_verbosity()
    output.disable_progress_bar()
    output.set_verbosity_error()
    try:
        yield
    finally:
        output.set_verbosity(verbosity)
        if shown:
            output.enable_progress_bar()
