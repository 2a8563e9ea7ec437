"""What the clients ask for."""

import random
from itertools import islice, product
from pathlib import Path

from fairseq_amr.corpus.reader import read_entries
from fairseq_amr.graph.writer import to_penman
from fairseq_amr.web import limits

AGENTS = ("boy", "girl", "king", "fox", "pilot", "doctor", "child", "man")
VERBS = ("see-01", "want-01", "find-01", "buy-01", "draw-01", "count-01")
THINGS = ("star", "flower", "block", "book", "tree", "house")


def small_graphs(count: int) -> list[str]:
    """Each has four nodes and its own number, so that an answer to another request would show."""
    chance = random.Random(1)
    frames = chance.choices(list(product(VERBS, AGENTS, THINGS)), k=count)
    return [
        f"(v / {verb} :ARG0 (a / {agent}) :ARG1 (t / {thing} :quant {number}))"
        for number, (verb, agent, thing) in enumerate(frames, 21)
    ]


def corpus_graphs(path: Path, most: int) -> list[str]:
    """A file's first graphs, as many as one request may hold."""
    graphs, work = [], 0
    for entry in islice(read_entries(path), most):
        work += limits.size_of(entry.graph) * limits.USUAL_BEAM
        if work > limits.MAX_WORK:
            break
        graphs.append(to_penman(entry.graph))
    return graphs


def large_graph(nodes: int) -> str:
    """A binary tree of arguments. It has no conjunction, so no search can divide it."""
    chance = random.Random(1)

    def subtree(node: int) -> str:
        children = [each for each in (2 * node + 1, 2 * node + 2) if each < nodes]
        roles = "".join(f" :ARG{place} {subtree(each)}" for place, each in enumerate(children))
        return f"(n{node} / {chance.choice(VERBS if children else AGENTS + THINGS)}{roles})"

    return subtree(0)
