"""A pretrained T5 or BART, fine-tuned whole or through adapters."""

import hashlib
import logging
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import torch
from torch import Tensor, nn

from fairseq_amr.errors import ModelError
from fairseq_amr.graph.line import is_word
from fairseq_amr.nn.dropout import Dropout
from fairseq_amr.systems.neural.config import check_choice, one_of, option
from fairseq_amr.systems.neural.hub import open_base
from fairseq_amr.systems.neural.network import Network
from fairseq_amr.systems.pretrained import int8
from fairseq_amr.systems.pretrained.adapter import GRAPH_HEADS, Adapter, Messages
from fairseq_amr.systems.pretrained.driver import PretrainedDriver
from fairseq_amr.systems.pretrained.halves import SubwordDecoder, SubwordEncoder
from fairseq_amr.systems.pretrained.parts import Parts
from fairseq_amr.systems.pretrained.subwords import Subwords
from fairseq_amr.tokens.dictionary import GraphDictionary

logger = logging.getLogger(__name__)

_TUNINGS = ("adapters", "graph_adapters", "full")
_COMMIT_LENGTH = 40
_SHORTLISTED_WORDS = 3000
_SAMPLED_WEIGHTS = 256  # of each tensor, for the base's fingerprint


@dataclass
class PretrainedConfig:
    base_model: str = option("google-t5/t5-small", "a T5 or BART: its name on the hub, or a folder")
    base_revision: str = option("", "its branch, tag or commit (default: the latest)")
    tuning: str = option("adapters", f"what is trained: {one_of(_TUNINGS)}")
    adapter_dim: int = option(128, "width of an adapter's bottleneck")
    graph_adapter_dim: int = option(64, "width of a graph adapter's node states")
    dropout: float = option(0.1, "dropout on embeddings and on each block's output")
    shortlist: bool = option(False, "train on the common subwords and a sample of the others")
    int8_base: bool = option(False, "train with the frozen weights in 8 bits, if this CPU gains")


class Pretrained(Network):
    """Frozen weights are buffers outside the state dict, so no checkpoint or folder holds them."""

    system = "pretrained"
    config_type: ClassVar[Any] = PretrainedConfig
    driver_type = PretrainedDriver
    base_fingerprint: Tensor

    def __init__(self, config: PretrainedConfig, dictionary: GraphDictionary) -> None:
        _check(config, dictionary)
        base = open_base(config.base_model, config.base_revision)
        subwords = Subwords(base.tokenizer, base.model.config.vocab_size)
        parts = Parts(base.model, subwords)
        fingerprint = _fingerprint(parts, subwords)
        for module in parts.modules():
            if isinstance(module, Dropout):
                module.p = config.dropout
        graph_dim = config.graph_adapter_dim if config.tuning == "graph_adapters" else 0
        if config.tuning != "full":
            _freeze(parts, in_8_bits=config.int8_base and int8.is_fast())
            _add_adapters(parts, config.adapter_dim, graph_dim, config.dropout)
        if config.shortlist:
            parts.output.shortlist = _subwords_of(dictionary, subwords)

        encoder = SubwordEncoder(dictionary, parts, graph_dim)
        super().__init__(config, encoder, SubwordDecoder(dictionary, parts))
        self.subwords = subwords
        for name, value in (
            ("base_fingerprint", fingerprint),
            # fairseq stores the options as they were typed, so the commit goes with the weights.
            ("base_commit", base.commit.ljust(_COMMIT_LENGTH).encode()),
        ):
            self.register_buffer(name, torch.tensor(list(value)))
        self.train()

    def start_from_scratch(self) -> None:
        if self.config.int8_base and not int8.is_fast():
            logger.info("--int8-base has no effect here: it needs a CPU with AVX-512 VNNI")

    def check_weights(self, weights: dict[str, Tensor]) -> None:
        super().check_weights(weights)
        stored = weights.get("base_fingerprint")
        if stored is None or stored.tolist() != self.base_fingerprint.tolist():
            commit = _commit_in(weights)
            raise ModelError(
                f"these weights were trained on another base model than {self.config.base_model}"
                + (f" as it is now; theirs has --base-revision {commit}" if commit else "")
            )

    @classmethod
    def pinned(cls, options: dict[str, Any], weights: Mapping[str, Tensor]) -> dict[str, Any]:
        if commit := _commit_in(weights):
            return {**options, "base_revision": commit}
        return {**options, "base_model": str(Path(options["base_model"]).resolve())}


def _commit_in(weights: Mapping[str, Tensor]) -> str:
    commit = weights.get("base_commit")
    return "" if commit is None else bytes(commit.tolist()).decode().strip()


def _check(config: Any, dictionary: GraphDictionary) -> None:
    check_choice(config, "tuning", _TUNINGS)
    if config.adapter_dim < 1:
        raise ModelError(f"--adapter-dim must be at least 1, not {config.adapter_dim}")
    if (dim := config.graph_adapter_dim) < 1 or dim % GRAPH_HEADS:
        raise ModelError(f"--graph-adapter-dim must be a multiple of {GRAPH_HEADS}, not {dim}")
    if not 0 <= config.dropout < 1:
        raise ModelError(f"--dropout must be in [0, 1), not {config.dropout}")
    if dictionary.settings.anonymize or dictionary.settings.normalize_inverses:
        raise ModelError(
            "the pretrained system reads names and roles as they are written; "
            "prepare the data without --anonymize and --normalize-inverses"
        )


def _fingerprint(parts: Parts, subwords: Subwords) -> bytes:
    digest = hashlib.sha256(subwords.fingerprint)
    for _, weight in sorted(parts.named_parameters()):
        sample = weight.detach().flatten()[:: max(weight.numel() // _SAMPLED_WEIGHTS, 1)]
        digest.update(sample.numpy().astype("<f4").tobytes())
    return digest.digest()


def _freeze(parts: Parts, *, in_8_bits: bool) -> None:
    for module in list(parts.modules()):
        for name, child in module.named_children():
            if in_8_bits and isinstance(child, nn.Linear):
                setattr(module, name, int8.Int8Linear(child))
    for module in parts.modules():
        for name, weight in list(module._parameters.items()):
            delattr(module, name)
            module.register_buffer(name, None if weight is None else weight.data, persistent=False)


def _add_adapters(parts: Parts, inner: int, graph_dim: int, dropout: float) -> None:
    for stack in (parts.encoder, parts.decoder):
        for layer in stack.layers:
            passes_messages = graph_dim and stack is parts.encoder
            messages = Messages(inner, graph_dim, dropout) if passes_messages else None
            layer.own.adapter = Adapter(parts.dim, inner, messages)
            layer.feed_forward.adapter = Adapter(parts.dim, inner)


def _subwords_of(dictionary: GraphDictionary, subwords: Subwords) -> Tensor:
    """(subwords,) True for those in the dictionary's commonest words."""
    words = filter(is_word, dictionary.tokens(range(dictionary.num_words))[:_SHORTLISTED_WORDS])
    text = " ".join(dictionary.settings.finish([word]) for word in words)
    ids = torch.tensor(subwords.encode(text, {}), dtype=torch.long)
    return torch.zeros(subwords.num_words, dtype=torch.bool).index_fill_(0, ids, True)
