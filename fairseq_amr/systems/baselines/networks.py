"""The systems that Wang, Wan and Jin (2020) compare with, at a size for a CPU.

Each is one of the two decoders with another default encoder.
"""

from dataclasses import dataclass

from fairseq.models import register_model

from fairseq_amr.errors import ModelError
from fairseq_amr.systems.baselines.graph_lstm import GraphLstm, GraphLstmConfig
from fairseq_amr.systems.graph_transformer.network import GraphTransformer, SmallTransformerConfig
from fairseq_amr.systems.neural.config import with_default
from fairseq_amr.tokens.dictionary import GraphDictionary


@dataclass
class Seq2SeqConfig(GraphLstmConfig):
    graph_encoder: str = with_default("graph_encoder", "bilstm")
    encoder_layers: int = with_default("encoder_layers", 1)


@register_model("seq2seq", dataclass=Seq2SeqConfig)
class Seq2Seq(GraphLstm):
    """S2S+Copy, the baseline of Song et al. (2018)."""

    system = "seq2seq"
    config_type = Seq2SeqConfig


@dataclass
class Seq2SeqAnonConfig(Seq2SeqConfig):
    encoder_layers: int = with_default("encoder_layers", 2)
    coverage: bool = with_default("coverage", False, GraphLstmConfig)
    copying: str = with_default("copying", "unk", GraphLstmConfig)


@register_model("seq2seq_anon", dataclass=Seq2SeqAnonConfig)
class Seq2SeqAnon(GraphLstm):
    """S2S+Anon, the generator of Konstas et al. (2017)."""

    system = "seq2seq_anon"
    config_type = Seq2SeqAnonConfig

    def __init__(self, config: Seq2SeqAnonConfig, dictionary: GraphDictionary) -> None:
        if not dictionary.settings.anonymize:
            raise ModelError("seq2seq_anon needs data from `fairseq-amr prepare --anonymize`")
        super().__init__(config, dictionary)


@dataclass
class GgnnConfig(GraphLstmConfig):
    graph_encoder: str = with_default("graph_encoder", "ggnn")
    encoder_layers: int = with_default("encoder_layers", 8)  # an edge is two steps long


@register_model("ggnn", dataclass=GgnnConfig)
class Ggnn(GraphLstm):
    """Beck, Haffari and Cohn (2018)."""

    system = "ggnn"
    config_type = GgnnConfig


@dataclass
class GcnSeqConfig(GraphLstmConfig):
    graph_encoder: str = with_default("graph_encoder", "gcn_seq")
    encoder_layers: int = with_default("encoder_layers", 2)


@register_model("gcn_seq", dataclass=GcnSeqConfig)
class GcnSeq(GraphLstm):
    """Damonte and Cohen (2019)."""

    system = "gcn_seq"
    config_type = GcnSeqConfig


@dataclass
class LinearTransformerConfig(SmallTransformerConfig):
    graph_encoder: str = with_default("graph_encoder", "transformer")


@register_model("linear_transformer", dataclass=LinearTransformerConfig)
class LinearTransformer(GraphTransformer):
    """The original Transformer on the linearisation: the paper's direct baseline."""

    system = "linear_transformer"
    config_type = LinearTransformerConfig


BASELINES = (Seq2Seq, Seq2SeqAnon, Ggnn, GcnSeq, LinearTransformer)
