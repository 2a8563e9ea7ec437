"""Loads the models that a server offers, under names that give no path away."""

from collections.abc import Sequence
from pathlib import PurePath

from fairseq_amr.api import load
from fairseq_amr.model import Model
from fairseq_amr.web.schema import EXAMPLE


def load_models(
    sources: Sequence[str], device: str | None, verify: bool | None = None
) -> dict[str, Model]:
    models = {
        name: load(source, device=device, verify=verify)
        for name, source in zip(served_names(sources), sources, strict=True)
    } or {"default": load(device=device, verify=verify)}
    for model in models.values():
        model.generate_scored([EXAMPLE])  # so that slow or missing imports show before any request
    return models


def served_names(sources: Sequence[str]) -> list[str]:
    """
    >>> served_names(["best", "work/tsp/model", "old/tsp/", "work/big/checkpoint_best.pt", "."])
    ['best', 'tsp', 'tsp-2', 'big-checkpoint_best', 'model']
    """
    names: list[str] = []
    for source in sources:
        name = base = _name(PurePath(source))
        copies = 1
        while name in names:
            copies += 1
            name = f"{base}-{copies}"
        names.append(name)
    return names


def _name(path: PurePath) -> str:
    folder, name = (part.strip(".~") for part in (path.parent.name, path.name.removesuffix(".pt")))
    if folder and name.startswith("checkpoint"):
        return f"{folder}-{name}"
    return (folder if name == "model" else name) or "model"  # every recipe leaves <work>/model
