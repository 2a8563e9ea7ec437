"""The only list of systems. A system's code is imported when it is first asked for.

The list is fixed, so that a model's manifest cannot choose what gets imported.
"""

from collections.abc import Mapping
from importlib import import_module
from typing import Any, NamedTuple


class Row(NamedTuple):
    module: str  # in `fairseq_amr.systems`
    name: str  # of its class
    size_of: str = ""  # for a named size of a system, that system

    def load(self) -> Any:
        return getattr(import_module(f"fairseq_amr.systems.{self.module}"), self.name)


_TRANSFORMER = "graph_transformer.network"

# By the name for `fairseq-train --arch`. A size has a config for its class, and others a network.
NEURAL: Mapping[str, Row] = {
    "graph_transformer": Row(_TRANSFORMER, "GraphTransformer"),
    "graph_transformer_small": Row(_TRANSFORMER, "SmallTransformerConfig", "graph_transformer"),
    "graph_transformer_large": Row(_TRANSFORMER, "LargeTransformerConfig", "graph_transformer"),
    "graph_transformer_faithful": Row(_TRANSFORMER, "FaithfulConfig", "graph_transformer"),
    "graph_transformer_global": Row(_TRANSFORMER, "GlobalConfig", "graph_transformer"),
    "graph_lstm": Row("baselines.networks", "GraphLstm"),
    "cache_transition": Row("cache_transition.network", "CacheTransition"),
    "seq2seq": Row("baselines.networks", "Seq2Seq"),
    "seq2seq_anon": Row("baselines.networks", "Seq2SeqAnon"),
    "linear_transformer": Row("baselines.networks", "LinearTransformer"),
    "ggnn": Row("baselines.networks", "Ggnn"),
    "gcn_seq": Row("baselines.networks", "GcnSeq"),
    "pretrained": Row("pretrained.network", "Pretrained"),
    "parser": Row("parser.network", "Parser"),
    "biaffine_parser": Row("parser.biaffine.network", "BiaffineParser"),
}
PARSERS = ("parser", "biaffine_parser")  # they read sentences, and all others graphs
STATISTICAL: Mapping[str, Row] = {
    "phrase_based": Row("statistical.phrase_based.generator", "PhraseBased"),
    "snrg": Row("statistical.snrg.generator", "Snrg"),
    "tree_to_string": Row("statistical.tree_to_string.generator", "TreeToString"),
    "tsp": Row("statistical.tsp.generator", "Tsp"),
    "lattice": Row("statistical.lattice.generator", "Nitrogen"),
    "ltag": Row("statistical.ltag.generator", "Fergus"),
}


def network_of(architecture: str) -> Any:
    """Give the class of a neural system, or of the system that has a size of this name."""
    return NEURAL[NEURAL[architecture].size_of or architecture].load()
