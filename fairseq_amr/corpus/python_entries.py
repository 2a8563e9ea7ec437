"""The entries of the graphs that a Python caller passes: PENMAN strings, or penman's graphs."""

import math
from collections.abc import Iterable, Iterator

import penman

from fairseq_amr.corpus.entry import RawEntry
from fairseq_amr.corpus.penman_entries import single_entry
from fairseq_amr.errors import InputError

Graphs = Iterable[str | penman.Graph]


def entries_of(graphs: Graphs) -> Iterator[RawEntry]:
    """Name each entry by its index, for the messages about it."""
    if isinstance(graphs, str | penman.Graph):
        raise TypeError("graphs must be a list of graphs; put a single one in brackets")
    return (entry_of(graph, f"graphs[{index}]") for index, graph in enumerate(graphs))


def entry_of(graph: str | penman.Graph, name: str) -> RawEntry:
    """A broken graph raises its error only once it is parsed."""
    # A parser that failed gives None, and pandas gives NaN for an empty cell.
    if graph is None or (isinstance(graph, float) and math.isnan(graph)):
        return RawEntry(source=name, fault=InputError(f"there is no graph, but {graph}", name))
    if not isinstance(graph, str | penman.Graph):
        raise TypeError(f"{name} must be a str or a penman.Graph, not {type(graph).__name__}")
    try:
        if isinstance(graph, penman.Graph):
            graph = penman.format(penman.Tree(penman.configure(graph).node), indent=None)
        return single_entry(graph, name)
    except (penman.PenmanError, RecursionError) as error:
        fault = InputError(f"penman cannot write this graph: {error}", name)
    except InputError as error:
        fault = error
    return RawEntry(source=name, fault=fault)
