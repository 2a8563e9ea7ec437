"""Says graphs in parts with any search: where they are large, and again where a sentence fails.

Nothing is ever cut. A graph that is too large for its model and cannot be parted is an error.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Generic, TypeVar

from fairseq_amr.errors import InputError
from fairseq_amr.faithful import parts
from fairseq_amr.graph.draft import Traced
from fairseq_amr.graph.graph import Graph
from fairseq_amr.graph.hints import hints_of

Result = TypeVar("Result")

# A faithful search parts a graph at once from these sizes on. They were chosen on dev.
MANY_CLAUSES, _MANY_ITEMS, _MANY_NODES = 4, 9, 60
_ITEMS_IN_A_PART = 4


def plan(
    graph: Traced, fits: Callable[[Graph], bool], *, freely: bool, many_clauses: int = MANY_CLAUSES
) -> list[Traced]:
    """Part a graph until each part fits, and if `freely`, until each is of a comfortable size."""
    done, pending = [], [graph]
    while pending:
        part = pending.pop()
        pieces = _where_large(part.graph, many_clauses) if freely else []
        if not (pieces or fits(part.graph)):
            pieces = parts.at_sentences(part.graph) or _anywhere(part.graph)
            if not pieces:
                raise InputError(
                    f"the graph is too large for this model: a part of {len(part.origins):,} nodes "
                    "cannot be divided without changing its meaning; write it as several sentences"
                )
        pending += (part.through(piece) for piece in reversed(pieces))
        if not pieces:
            done.append(part)
    return done


def size_of(graph: Graph) -> int:
    """Count a graph's nodes without its hints, which add no words."""
    return len(graph.nodes) - len(hints_of(graph))


def _where_large(graph: Graph, many_clauses: int) -> list[Traced]:
    is_large = size_of(graph) >= _MANY_NODES
    return (
        parts.at_sentences(graph)
        or parts.at_conjunction(graph, fewest=2 if is_large else many_clauses)
        or parts.at_list(graph, fewest=_MANY_ITEMS, size=_ITEMS_IN_A_PART)
        or (_anywhere(graph) if size_of(graph) >= 2 * _MANY_NODES else [])
    )


def _anywhere(graph: Graph, fewest_items: int = 2) -> list[Traced]:
    return (
        parts.at_conjunction(graph)
        or parts.at_contrast(graph)
        or parts.at_list(graph, fewest=fewest_items, size=_ITEMS_IN_A_PART)
    )


def lacks_stop(sentence: str) -> bool:
    """Tell whether a part needs a full stop before the next one."""
    return bool(sentence) and sentence.rstrip("\"'”’) ")[-1:] not in (
        ".",
        "!",
        "?",
        "…",
        ",",
        ":",
        ";",
    )


class InParts(Generic[Result]):
    """Searches the parts of many graphs together.

    Args:
        search: yields each part's index with its result, in any order.
        faults: how many faults a result has. A part with any is tried in smaller parts,
            which are kept if they have fewer.
    """

    def __init__(
        self,
        search: Callable[[Sequence[Traced]], Iterator[tuple[int, Result]]],
        faults: Callable[[Result], int],
    ) -> None:
        self._search, self._faults = search, faults

    def __call__(self, plans: Sequence[Sequence[Traced]]) -> Iterator[tuple[int, list[Result]]]:
        """Yield each graph's index with the results of its parts, as soon as it is done."""
        said: dict[int, list[list[Result]]] = {}
        retries: list[tuple[int, int, int, list[Traced]]] = []
        for graph, results in self._round(plans):
            earlier = len(retries)
            for place, (part, result) in enumerate(zip(plans[graph], results, strict=True)):
                faults = self._faults(result)
                if faults and (pieces := _anywhere(part.graph, fewest_items=_ITEMS_IN_A_PART)):
                    retries.append((graph, place, faults, list(map(part.through, pieces))))
            if len(retries) == earlier:
                yield graph, results
            else:
                said[graph] = [[each] for each in results]
        for retry, results in self._round([pieces for *_, pieces in retries]):
            graph, place, faults, _ = retries[retry]
            if sum(map(self._faults, results)) < faults:
                said[graph][place] = results
        for graph, places in said.items():
            yield graph, [each for results in places for each in results]

    def _round(self, plans: Sequence[Sequence[Traced]]) -> Iterator[tuple[int, list[Result]]]:
        owners = [(graph, place) for graph, each in enumerate(plans) for place in range(len(each))]
        found: dict[int, dict[int, Result]] = defaultdict(dict)
        for index, result in self._search([p for each in plans for p in each]) if owners else ():
            graph, place = owners[index]
            found[graph][place] = result
            if len(found[graph]) == len(plans[graph]):
                results = found.pop(graph)
                yield graph, [results[place] for place in range(len(results))]
