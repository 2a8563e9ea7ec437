"""What a recipe has set. `recipes/settings.sh` explains each field and gives its default."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from typing import Any

from fairseq_amr.systems.table import NEURAL, PARSERS, STATISTICAL

_GENERATORS = [name for name in NEURAL if name not in PARSERS]
_GROUPS = {"neural": _GENERATORS, "all": [*_GENERATORS, *STATISTICAL]}


@dataclass(frozen=True, kw_only=True)
class Settings:
    default_system: str
    systems: list[str]
    work_suffix: str
    takes_silver: bool
    wrong_call: str
    examples: str
    corpus: list[str]
    prepare_flags: list[str]
    data_flags: list[str]
    canonical: list[str]
    repeated: list[str]
    start_model: str
    self_train_flags: list[str]
    batch_pairs: int
    batch_tokens: int
    updates: int
    epochs: int
    batches: int
    bleu_every: int
    train_flags: list[str]
    train_inputs: list[str]
    cannot_train: str
    averaged: list[str]
    scoring: str


def read_settings(words: Sequence[str]) -> Settings:
    """Read NAME=VALUE words, one for each element of a list. A name that is left out is empty."""
    pairs = [word.split("=", 1) for word in words]
    values: dict[str, Any] = {}
    for field in fields(Settings):
        given = [value for name, value in pairs if name == field.name.upper()]
        kind = field.type
        values[field.name] = kind(*given) if kind in (str, int, bool) else given
    return Settings(**values)


def systems_in(names: Iterable[str]) -> list[str]:
    """Replace `neural` and `all` by the systems that they stand for."""
    return [system for name in names for system in _GROUPS.get(name, [name])]
