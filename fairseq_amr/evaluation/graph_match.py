"""Smatch (Cai and Knight 2013), as the `smatch` package finds it."""

from collections.abc import Iterable
from importlib import import_module
from types import ModuleType
from typing import NamedTuple

from fairseq_amr.errors import AmrError, needs_extra
from fairseq_amr.graph.graph import Graph, Node
from fairseq_amr.graph.lexer import is_symbol
from fairseq_amr.graph.normalize import normalize
from fairseq_amr.graph.writer import to_penman


class Smatch(NamedTuple):
    precision: float
    recall: float
    smatch: float


def smatch_package() -> ModuleType:
    try:
        return import_module("smatch")
    except ImportError:
        raise AmrError(needs_extra("Smatch needs its package", "smatch")) from None


def smatch_of(pairs: Iterable[tuple[Graph, Graph]]) -> Smatch:
    """Over all triples of the parses and their references, without `:wiki` links.

    The package seeds its own hill climbing from the clock, so the third digit can vary.
    """
    package, counts = smatch_package(), [0, 0, 0]
    for parse, reference in pairs:
        package.match_triple_dict.clear()  # its cache is valid for one pair only
        found = package.get_amr_match(_readable(parse), _readable(reference))
        counts = [total + each for total, each in zip(counts, found, strict=True)]
    return Smatch(*package.compute_f(*counts))


def _readable(graph: Graph) -> str:
    """The package's reader knows no escapes, and no quotes round a concept."""
    graph = normalize(graph, keep_senses=True)
    nodes = (
        Node(label if is_symbol(label) else label.encode().hex() or "_", constant)
        for label, constant in ((each.replace("\\", "/"), x) for each, x in graph.nodes)
    )
    return to_penman(Graph(tuple(nodes), graph.edges))
