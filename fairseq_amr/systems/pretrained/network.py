"""A pretrained T5 or BART, fine-tuned whole, through adapters or with LoRA."""

import hashlib
import logging
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import torch
from torch import Tensor, nn

from fairseq_amr.errors import ModelError
from fairseq_amr.graph.line import is_word
from fairseq_amr.nn import int8
from fairseq_amr.nn.dropout import Dropout
from fairseq_amr.nn.lora import LowRank, replace_layers
from fairseq_amr.systems.neural.base_record import check_base, pinned_base, record_base
from fairseq_amr.systems.neural.config import check_choice, one_of, option
from fairseq_amr.systems.neural.hub import Base, open_base
from fairseq_amr.systems.neural.network import Network, chosen_device
from fairseq_amr.systems.pretrained.adapter import GRAPH_HEADS, Adapter, Messages
from fairseq_amr.systems.pretrained.driver import PretrainedDriver
from fairseq_amr.systems.pretrained.halves import SubwordDecoder, SubwordEncoder
from fairseq_amr.systems.pretrained.layers import T5FeedForward
from fairseq_amr.systems.pretrained.pairs import LINEARIZATIONS
from fairseq_amr.systems.pretrained.parts import Parts
from fairseq_amr.systems.pretrained.subwords import Subwords
from fairseq_amr.tokens.dictionary import GraphDictionary

logger = logging.getLogger(__name__)

_TUNINGS = ("adapters", "graph_adapters", "lora", "full")
_STYLES = tuple(LINEARIZATIONS)
_SHORTLISTED_WORDS = 3000
_SAMPLED_WEIGHTS = 256  # of each tensor, for the base's fingerprint


@dataclass
class PretrainedConfig:
    base_model: str = option("google-t5/t5-small", "a T5 or BART: its name on the hub, or a folder")
    base_revision: str = option("", "its branch, tag or commit (default: the latest)")
    tuning: str = option("adapters", f"what is trained: {one_of(_TUNINGS)}")
    linearization: str = option("marks", f"how a graph is written: {one_of(_STYLES)}")
    lora_rank: int = option(16, "rank of what LoRA adds to each matrix")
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

    def __init__(
        self, config: PretrainedConfig, dictionary: GraphDictionary, base: Base | None = None
    ) -> None:
        _check(config, dictionary)
        base = base or open_base(config.base_model, config.base_revision)
        subwords = Subwords(base.tokenizer, base.model.config.vocab_size)
        parts = Parts(base.model, subwords)
        fingerprint = _fingerprint(parts, subwords)
        for module in parts.modules():
            if isinstance(module, Dropout):
                module.p = config.dropout
        graph_dim = config.graph_adapter_dim if config.tuning == "graph_adapters" else 0
        if config.tuning != "full":
            _freeze(parts, in_8_bits=config.int8_base and int8.is_fast())
        if config.tuning == "lora":
            replace_layers(parts, nn.Linear, lambda frozen: LowRank(frozen, config.lora_rank))
        elif config.tuning != "full":
            _add_adapters(parts, config.adapter_dim, graph_dim, config.dropout)
        if config.shortlist:
            parts.output.shortlist = _subwords_of(dictionary, subwords)

        encoder = SubwordEncoder(dictionary, parts, graph_dim, config.linearization == "marks")
        super().__init__(config, encoder, SubwordDecoder(dictionary, parts))
        self.subwords = subwords
        record_base(self, fingerprint, base.commit)
        self.train()

    def start_from_scratch(self) -> None:
        if self.config.int8_base and not int8.is_fast():
            logger.info("--int8-base has no effect here: it needs an x86 CPU with AVX2")

    def check_weights(self, weights: dict[str, Tensor]) -> None:
        super().check_weights(weights)
        check_base(self, weights)

    def prepare_for_search(self, device: str | None = None) -> str:
        """LoRA is merged. A model that learned it over 8-bit weights searches in 8 bits too."""
        replace_layers(self, LowRank, LowRank.merged)
        learned_rounded = self.config.tuning == "lora" and self.config.int8_base
        in_32_bits = self.decoder.words.weight.dtype == torch.float32
        if learned_rounded and in_32_bits and chosen_device(device) == "cpu" and int8.is_fast():
            self._round()
        return super().prepare_for_search(device)

    def _round(self) -> None:
        # In Flan-T5-base, these few matrices would make half of all the error.
        spiky = [each.wo for each in self.decoder.modules() if isinstance(each, T5FeedForward)]
        replace_layers(self, nn.Linear, lambda e: int8.Rounded(e.weight, e.bias, spiky=e in spiky))
        self.decoder.output.round()

    @classmethod
    def pinned(cls, options: dict[str, Any], weights: Mapping[str, Tensor]) -> dict[str, Any]:
        return pinned_base(options, weights)


def _check(config: Any, dictionary: GraphDictionary) -> None:
    check_choice(config, "tuning", _TUNINGS)
    check_choice(config, "linearization", _STYLES)
    if config.lora_rank < 1:
        raise ModelError(f"--lora-rank must be at least 1, not {config.lora_rank}")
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
    if in_8_bits:
        replace_layers(parts, nn.Linear, int8.Int8Linear)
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
