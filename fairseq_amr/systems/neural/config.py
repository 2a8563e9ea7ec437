"""The options that all neural systems have."""

from collections.abc import Mapping
from dataclasses import Field, dataclass, field, fields
from typing import Any

from fairseq_amr.errors import ModelError

SEQUENCE_ENCODERS = ("bilstm", "transformer", "gcn_seq")
_ENCODERS = ("graph_transformer", "graph_lstm", "ggnn", *SEQUENCE_ENCODERS)
_CHOICES = {
    "graph_encoder": _ENCODERS,
    "child_order": ("annotated", "random"),
}
# Any other encoder would silently ignore a change to these.
_ONLY_FOR = {
    "child_order": SEQUENCE_ENCODERS,
    "split_reentrancies": ("gcn_seq",),
    "single_representation": ("graph_transformer",),
    "inseparate_attention": ("graph_transformer",),
    "global_layers": ("graph_transformer",),
}
# These leave the meaning of a model's weights as it is.
TRAINING_ONLY = (
    "state_cache",
    "propbank_only",
    "dropout",
    "encoder_embed_path",
    "shortlist",
    "int8_base",
)
# What a stored model that lacks an option was trained with, where that is not its default.
IF_NOT_STORED = {"scale_fusion_gate": False}


def option(default: Any, help: str) -> Any:
    return field(default=default, metadata={"help": help})


def count(help: str) -> Any:
    """A number of parts that a model need not have."""
    return field(default=0, metadata={"help": help, "least": 0})


def one_of(names: tuple[str, ...]) -> str:
    """
    >>> one_of(("gate", "unk", "none"))
    'gate, unk or none'
    """
    return " or ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


@dataclass
class ModelConfig:
    """The defaults are those of Wang, Wan and Jin (2020), section 5.2, but for the gate's scale."""

    graph_encoder: str = option("graph_transformer", one_of(_ENCODERS))
    encoder_embed_dim: int = option(300, "width of the shared word embeddings, d_emb")
    model_dim: int = option(256, "width of all layers, d_model")
    attention_heads: int = option(2, "heads of every Transformer attention")
    encoder_layers: int = option(8, "encoder layers, or steps of the graph LSTM or the GGNN")
    dropout: float = option(0.3, "dropout on input embeddings and after each attention or LSTM")
    encoder_embed_path: str = option("", "GloVe or word2vec file, or hf:MODEL, for the embeddings")
    share_all_embeddings: bool = option(False, "use the word embeddings as output weights")
    scale_fusion_gate: bool = option(True, "keep the gates from saturating, unlike the paper")
    child_order: str = option("annotated", "of a linearisation: annotated or random")
    split_reentrancies: bool = option(False, "convolve over a tree, as t-GCNSEQ does")
    single_representation: bool = option(False, "one state a node, not a head and a tail")
    inseparate_attention: bool = option(False, "one attention over all of a node's edges")
    global_layers: int = count("further layers, in which each node attends to all the others")


def with_default(name: str, default: Any, of: type[ModelConfig] = ModelConfig) -> Any:
    """An inherited option, for a subclass in which it has another default."""
    return option(default, of.__dataclass_fields__[name].metadata["help"])


@dataclass
class SmallConfig(ModelConfig):
    """The defaults are for a CPU and some ten thousand pairs."""

    encoder_embed_dim: int = with_default("encoder_embed_dim", 128)
    model_dim: int = with_default("model_dim", 128)
    attention_heads: int = with_default("attention_heads", 4)
    encoder_layers: int = with_default("encoder_layers", 4)
    dropout: float = with_default("dropout", 0.2)
    share_all_embeddings: bool = with_default("share_all_embeddings", True)


def options_of(config: Any) -> list[Field[Any]]:
    return list(fields(config))


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


def as_flag(name: str, value: Any) -> str:
    """Write an option as it is typed.

    >>> as_flag("model_dim", 8), as_flag("copy_feedback", False)
    ('--model-dim=8', '--no-copy-feedback')
    """
    if isinstance(value, bool):
        return flag_of(name if value else f"no_{name}")
    return f"{flag_of(name)}={value}"


def first_difference(one: Mapping[str, Any], other: Mapping[str, Any]) -> tuple[str, str] | None:
    """Find an option that both have, and with which the same weights would be another model."""
    for name, value in one.items():
        if name not in TRAINING_ONLY and other.get(name, value) != value:
            return as_flag(name, value), as_flag(name, other[name])
    return None


def check_choice(config: ModelConfig, name: str, choices: tuple[str, ...]) -> None:
    if (value := getattr(config, name)) not in choices:
        raise ModelError(f"{flag_of(name)} must be {one_of(choices)}, not {value!r}")


def check_sizes(config: Any) -> None:
    for each in options_of(config):
        least = each.metadata.get("least", 1)
        if each.type is int and (value := getattr(config, each.name)) < least:
            raise ModelError(f"{flag_of(each.name)} must be at least {least}, not {value}")


def check(config: ModelConfig) -> None:
    """Raises ModelError for a value out of range, or for options that do not go together."""
    check_sizes(config)
    for name, choices in _CHOICES.items():
        check_choice(config, name, choices)
    for name, encoders in _ONLY_FOR.items():
        changed = getattr(config, name) != getattr(ModelConfig, name)
        if changed and config.graph_encoder not in encoders:
            raise ModelError(
                f"{flag_of(name)} needs --graph-encoder {one_of(encoders)}, "
                f"not {config.graph_encoder}"
            )
    if config.inseparate_attention and not config.single_representation:
        raise ModelError("--inseparate-attention builds on --single-representation; give both")
    if config.model_dim % config.attention_heads:
        raise ModelError(
            f"--model-dim must be a multiple of --attention-heads, "
            f"but they are {config.model_dim} and {config.attention_heads}"
        )
