"""A trained neural model, from a checkpoint or a model folder, and to a model folder."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from itertools import count, takewhile
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from torch import Tensor

from fairseq_amr.errors import ModelError
from fairseq_amr.limits import MAX_BEAM
from fairseq_amr.model_folder import read_manifest, write_folder
from fairseq_amr.systems.neural.checkpoint import read_checkpoint
from fairseq_amr.systems.neural.config import IF_NOT_STORED, first_difference
from fairseq_amr.systems.neural.network import Network
from fairseq_amr.systems.table import network_of
from fairseq_amr.tokens.dictionary import GraphDictionary
from fairseq_amr.tokens.settings import SETTINGS_FILE

DICTIONARY_FILE = "dictionary.txt"
_VECTORS = "encoder_embed_path"  # means nothing on another machine


@dataclass(frozen=True, kw_only=True)
class DefaultSearch:
    beam: int = 6  # as in the paper
    lenpen: float = 1.0

    def __post_init__(self) -> None:
        if not (
            isinstance(self.beam, int) and 1 <= self.beam <= MAX_BEAM and abs(self.lenpen) < 10
        ):
            raise ValueError(f"the search is out of range: {self}")


@dataclass(frozen=True, kw_only=True)
class StoredModel:
    source: Path
    kind: type[Network]
    options: dict[str, Any]
    dictionary: GraphDictionary
    weights: dict[str, Tensor]
    search: DefaultSearch = field(default_factory=DefaultSearch)

    def build(self) -> Network:
        try:
            config = self.kind.config_type(**self.options)
            with torch.random.fork_rng(devices=[]):  # leave the caller's random numbers alone
                model = self.kind(config, self.dictionary)  # type: ignore[call-arg]
        except (TypeError, ValueError, RuntimeError) as error:
            raise ModelError(f"{self.source}: damaged model: {error}") from None
        return self.load_into(model, self.weights)

    def load_into(self, model: Network, weights: dict[str, Tensor]) -> Network:
        """Load the stored `weights`, or ones that were made from them."""
        model.check_weights(weights)
        tensors = _distinct_tensors(model)
        unused = weights.keys() - model.state_dict().keys()
        misfits = [n for n, t in tensors.items() if n not in weights or weights[n].shape != t.shape]
        if misfits or unused:
            name = min([*misfits, *unused])
            raise ModelError(f"{self.source}: damaged model: {name} does not fit the architecture")
        for name, tensor in tensors.items():
            tensor.copy_(weights[name])
        return model


def read_model(path: Path) -> StoredModel:
    stored, *others = read_members(path)
    if others:
        raise ModelError(f"{path}: is an ensemble; name one of the models that it was made from")
    return stored


def read_members(path: Path) -> list[StoredModel]:
    """The models of an ensemble, or the only one."""
    try:
        return _read_folder(path) if path.is_dir() else [model_in(read_checkpoint(path), path)]
    except (KeyError, TypeError, ValueError, AttributeError, safetensors.SafetensorError) as error:
        raise ModelError(f"{path}: damaged model: {error!r}") from None


def export(
    members: Sequence[StoredModel], search: DefaultSearch, folder: Path, *, half: bool = False
) -> None:
    """Several members make an ensemble, which averages their probabilities."""
    first = members[0]
    files = {}
    for number, member in enumerate(members, 1):
        check_alike(member, first)
        tensors = _distinct_tensors(member.build())
        if half:
            tensors = {name: _halved(tensor) for name, tensor in tensors.items()}
        files[_weights_file(number)] = safetensors.torch.save(tensors)
    files[DICTIONARY_FILE] = first.dictionary.to_text().encode()
    files[SETTINGS_FILE] = first.dictionary.settings.to_json().encode()  # for `prepare --like`
    write_folder(
        folder, system=first.kind.system, options=first.options, search=asdict(search), files=files
    )


def _halved(tensor: Tensor) -> Tensor:
    """A tensor whose values 16 bits cannot reach stays as it is."""
    return (
        tensor.half() if tensor.is_floating_point() and tensor.half().isfinite().all() else tensor
    )


def check_alike(member: StoredModel, first: StoredModel) -> None:
    """Refuse two models that differ in more than their weights and how those were trained."""
    if member.kind is not first.kind:
        cause = f"is a {member.kind.system}, but {first.source} a {first.kind.system}"
        raise ModelError(f"{member.source}: {cause}")
    if differing := first_difference(member.options, first.options):
        own, other = differing
        raise ModelError(f"{member.source}: has {own}, but {first.source} has {other}")
    if member.dictionary.to_text() != first.dictionary.to_text():
        raise ModelError(
            f"{member.source}: was trained with another dictionary than {first.source}"
        )


def _weights_file(number: int) -> str:
    return "weights.safetensors" if number == 1 else f"weights-{number}.safetensors"


def _read_folder(folder: Path) -> list[StoredModel]:
    manifest = read_manifest(folder)
    manifest.read(folder, SETTINGS_FILE)
    dictionary = manifest.read(folder, DICTIONARY_FILE).decode()
    shared = StoredModel(
        source=folder,
        kind=network_of(manifest.system),
        options=_completed(manifest.options, network_of(manifest.system)),
        dictionary=GraphDictionary.from_text(dictionary, folder / DICTIONARY_FILE),
        weights={},
        search=DefaultSearch(**manifest.search),
    )
    further = takewhile(manifest.files.__contains__, map(_weights_file, count(2)))
    return [
        replace(shared, weights=safetensors.torch.load(manifest.read(folder, name)))
        for name in (_weights_file(1), *further)
    ]


def model_in(state: dict[str, Any], path: Path) -> StoredModel:
    """Take the model from a checkpoint that has been read."""
    config = state["cfg"]["model"]
    kind = network_of(config["_name"])
    names = {option.name for option in fields(kind.config_type)}
    options = _completed({name: value for name, value in config.items() if name in names}, kind)
    return StoredModel(
        source=path,
        kind=kind,
        options=kind.pinned(options, state["model"]),
        dictionary=GraphDictionary.from_text(state["task_state"]["dictionary"], path),
        weights=state["model"],
    )


def _completed(options: dict[str, Any], kind: type[Network]) -> dict[str, Any]:
    defaults = {
        each.name: IF_NOT_STORED.get(each.name, each.default) for each in fields(kind.config_type)
    }
    return {name: value for name, value in (defaults | options).items() if name != _VECTORS}


def _distinct_tensors(model: Network) -> dict[str, Tensor]:
    """The state dict with each shared tensor once, under its first name."""
    named = [*model.named_parameters(), *model.named_buffers()]
    stored = model.state_dict().keys()
    return {name: tensor.detach() for name, tensor in named if name in stored}
