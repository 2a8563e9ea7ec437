"""A generation run as users see it, in values that JSON can hold."""

from collections.abc import Iterable
from typing import Any

from fairseq_amr.graph.graph import Graph
from fairseq_amr.graph.normalize import normalize_numbered
from fairseq_amr.transitions.generation import Choice, Walk
from fairseq_amr.transitions.system import Configuration, Pop, neighbours_in


def describe_run(
    graph: Graph, phrases: Iterable[tuple[Choice, str]], cache_size: int
) -> dict[str, Any]:
    """`actions` and `phrases`, with nodes numbered as in `graph`, for a run on its normal form."""
    normal, numbers = normalize_numbered(graph)
    nodes = {new: old for old, new in numbers.items()}

    def cache_of(state: Configuration) -> dict[str, list[int | None]]:
        return {"cache": [None if each is None else nodes[each] for each in state.cache]}

    walk = Walk.start(neighbours_in(normal), cache_size)
    actions: list[dict[str, Any]] = []
    said = []
    for choice, phrase in phrases:
        walk, node = walk.after(choice), nodes[choice.node]
        state = walk.state
        actions.append({"action": "push", "node": node, "slot": choice.slot, **cache_of(state)})
        for _ in range(walk.pops):
            state = state.after(Pop())
            actions.append({"action": "pop", **cache_of(state)})
        said.append({"node": node, "concept": graph.nodes[node].label, "phrase": phrase})
    return {"actions": actions, "phrases": said}
