"""A generation run as users see it, in values that JSON can hold."""

from collections.abc import Iterable, Mapping
from typing import Any

from fairseq_amr.graph.draft import Traced
from fairseq_amr.systems.cache_transition.generation import Choice, Walk
from fairseq_amr.systems.cache_transition.transitions import Configuration, Pop, neighbours_in


def describe_run(
    graph: Traced, labels: Mapping[int, str], phrases: Iterable[tuple[Choice, str]], cache_size: int
) -> dict[str, Any]:
    """`actions` and `phrases` for a run on a graph, with the numbers and labels of its origins."""
    normal, nodes = graph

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
        said.append({"node": node, "concept": labels[node], "phrase": phrase})
    return {"actions": actions, "phrases": said}
