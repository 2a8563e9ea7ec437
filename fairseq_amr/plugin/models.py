"""Registers each network of the table, and each named size, as a fairseq model."""

import argparse
from dataclasses import asdict, fields, make_dataclass
from functools import partial
from typing import Any

from fairseq.dataclass import FairseqDataclass
from fairseq.models import BaseFairseqModel, register_model, register_model_architecture
from torch import Tensor

from fairseq_amr.systems.neural.config import flag_of
from fairseq_amr.systems.table import NEURAL, network_of


class _Adapter:
    """It comes before a network among a class's bases, so the weights keep their names."""

    @classmethod
    def add_args(cls: Any, parser: argparse.ArgumentParser) -> None:
        # fairseq's own parser could not switch off what a named size switches on.
        for each in fields(cls.config_type):
            kind: Any = {"type": each.type}
            if each.type is bool:
                kind = {"action": argparse.BooleanOptionalAction}
            parser.add_argument(flag_of(each.name), help=each.metadata["help"], **kind)

    @classmethod
    def build_model(cls: Any, cfg: Any, task: Any) -> Any:
        values = {each.name: getattr(cfg, each.name, None) for each in fields(cls.config_type)}
        given = {name: value for name, value in values.items() if value is not None}
        return cls(cls.config_type(**given), task.target_dictionary)

    def forward(self: Any, source: Any, previous: Any, target: Any = None, **tokens: Any) -> Any:
        """Without a target, it gives what fairseq's `cross_entropy` takes for logits."""
        if target is None:
            return self.score(source, previous), None
        return super().forward(source, previous, target)  # type: ignore[misc]

    def get_normalized_probs(self, output: Any, log_probs: bool, sample: Any = None) -> Tensor:
        return output[0].log_softmax(2) if log_probs else output[0].softmax(2)

    def get_targets(self, sample: Any, output: Any) -> Tensor:
        return sample["model_target"]

    def upgrade_state_dict(self: Any, weights: Any) -> None:
        self.check_weights(weights)

    def make_generation_fast_(self: Any, **options: Any) -> None:
        self.prepare_for_search(str(self.dictionary_fingerprint.device))


def _set_size(size: Any, usual: Any, args: Any) -> None:
    for name, value in asdict(size).items():
        if getattr(args, name, None) is None and value != getattr(usual, name):
            setattr(args, name, value)


for _name, _row in NEURAL.items():
    _kind = _row.load()
    if _row.size_of:
        _size = partial(_set_size, _kind(), network_of(_name).config_type())
        register_model_architecture(_row.size_of, _name)(_size)
    else:
        _config = make_dataclass("Config", [], bases=(_kind.config_type, FairseqDataclass))
        _model = type(_kind.__name__, (_Adapter, _kind, BaseFairseqModel), {})
        register_model(_name, dataclass=_config)(_model)
