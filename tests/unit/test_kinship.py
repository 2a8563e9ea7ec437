from itertools import product

import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from support.graphs import graphs, parse
from support.models import DICTIONARY

from fairseq_amr.graph.line import encode_line
from fairseq_amr.nn.graph_batch import IndexedGraph, pack
from fairseq_amr.nn.kinship import KINDS, kinship
from fairseq_amr.nn.memory import Memory
from fairseq_amr.systems.graph_transformer.focus import Focus


def packed(some):
    return pack([IndexedGraph(DICTIONARY.encode_tokens(encode_line(g)), DICTIONARY) for g in some])


def described(graph):
    """Walk from each node to the root, and say in words how each pair is related."""
    paths = {0: []}  # the place of each node on the way among its siblings
    children = dict.fromkeys(range(len(graph.nodes)), 0)
    for source, _, target in graph.edges:
        if target not in paths:
            paths[target] = [*paths[source], children[source]]
            children[source] += 1
    joined = {(source, target) for source, _, target in graph.edges}
    for (one, up), (other, down) in product(paths.items(), repeat=2):
        while up and down and up[0] == down[0]:
            up, down = up[1:], down[1:]
        apart = abs((up or [-1])[0] - (down or [-1])[0]) > 1
        kind = (min(len(up), 4), min(len(down), 4), other > one, apart)
        if len(up) + len(down) > 1 and joined & {(one, other), (other, one)}:
            kind = "from" if (other, one) in joined else "to"
        yield one, other, kind


@settings(max_examples=60)
@given(st.lists(graphs(), min_size=1, max_size=3))
def test_two_pairs_have_the_same_kind_just_if_their_paths_are_alike(some):
    batch = packed(some)
    kinds = kinship(batch["depths"], batch["edges"])
    assert 0 <= kinds.min() <= kinds.max() < KINDS
    found = {
        (kind, int(table[one, other]))
        for graph, table in zip(some, kinds, strict=True)
        for one, other, kind in described(graph)
    }
    assert len(found) == len(dict(found)) == len({number for _, number in found})


def test_the_focus_stays_on_the_last_node_that_was_named():
    batch = packed([parse("(a / and :op1 (b / boy) :op2 (e / echo))")])
    kinds = kinship(batch["depths"], batch["edges"])
    memory = Memory(torch.zeros(1, 3, 2), None, None, None, 0, kinship=kinds)
    focus = Focus(heads=1, layers=1)
    torch.nn.init.normal_(focus.bias.table)
    named = torch.tensor([[[0.0, 0, 0], [0, 1, 0], [0, 0, 0], [0, 0, 1]]])
    biases, last = focus(named, memory, None)
    torch.testing.assert_close(biases[0], focus.bias(kinds)[0, [0, 1, 1, 2]].permute(2, 0, 1))
    assert last.tolist() == [[0, 0, 1]]
