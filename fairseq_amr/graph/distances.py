"""How far each node is from the root."""

from fairseq_amr.graph.graph import Graph


def distances_from_root(graph: Graph) -> list[int]:
    """In edges, along the shortest path that follows them as they are written.

    >>> from fairseq_amr.graph.line import decode_line
    >>> line = "( want :ARG1 ( go :ARG0 ( boy :mod ( old ) ) ) :ARG0 #2 )"
    >>> distances_from_root(decode_line(line.split()))
    [0, 1, 1, 2]
    """
    outgoing = graph.outgoing()
    distances = {0: 0}
    queue = [0]
    for node in queue:
        for _, _, child in outgoing[node]:
            if child not in distances:
                distances[child] = distances[node] + 1
                queue.append(child)
    return [distances[node] for node in range(len(graph.nodes))]
