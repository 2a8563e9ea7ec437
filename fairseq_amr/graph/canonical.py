"""The canonical graph: one form for all the ways of writing the same meaning.

Editors, parsers and language models order branches as they like, reify roles or not, and write
UMR or docAMR. A model that has seen only one of those forms says the others wrongly.

>>> from fairseq_amr.graph.line import decode_line, encode_line
>>> line = "( have-polarity-91 :ARG2 - :ARG1 ( sue-02 :ARG1 ( nurse ) :ARG0 ( farmer ) ) )"
>>> graph, origins = canonical(decode_line(line.split()))
>>> print(*encode_line(graph))
( sue-02 :polarity - :ARG0 ( farmer ) :ARG1 ( nurse ) )
>>> origins
(2, 1, 4, 3)

Branches go by their roles, in the order that annotators most often choose, and then by their
labels. Branches that still tie are told apart by colour refinement (Weisfeiler and Leman 1968):
a node's colour stands for all that surrounds it, so it does not depend on the written order.

>>> line = "( see :time ( now ) :ARG1 ( cat :mod ( old ) :mod ( big ) ) :ARG0 ( i ) )"
>>> print(*encode_line(in_fixed_order(decode_line(line.split())).graph))
( see :ARG0 ( i ) :ARG1 ( cat :mod ( big ) :mod ( old ) ) :time ( now ) )
"""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from fairseq_amr.graph.draft import Draft, Traced
from fairseq_amr.graph.graph import Edge, Graph
from fairseq_amr.graph.reifications import dereify, raise_main_clauses, spell_out_frames
from fairseq_amr.graph.umr import rename_umr, rewrite_document, rewrite_umr
from fairseq_amr.limits import REMEMBERED_WORDS

# Models are trained on this order, so it is part of their format. `*` is any other role.
_ORDER = """
    :wiki :li :value :polarity :ARG :op :snt :name :quant :unit :weekday :month :day :quarter :year
    :path :direction :degree :extent :color :destination :ARG0-of :medium :mod :ord :size :part
    :consist-of :poss :ARG2-of * :source :duration :manner :instrument :location :condition :purpose
    :ARG1-of :part-of :beneficiary :location-of :domain :accompanier :time :compared-to :concession
    :frequency :topic :refer-number :tense :mode :polite
"""
_RANKS = {role: rank for rank, role in enumerate(_ORDER.split())}
_NUMBERED = re.compile(r"(:ARG|:op|:snt)([0-9]{1,9})")
_MOST_WORK = 1_000_000  # in edges visited; past it, branches that still tie stay as written


def canonical(graph: Graph) -> Traced:
    """Return the canonical form of a graph, with the node of the graph behind each of its own."""
    # Sorted first too, so that no rewriting can depend on the written order.
    ordered = in_fixed_order(graph)
    plain = ordered.then(_as_plain_amr)
    return plain if plain == ordered else plain.then(in_fixed_order)


def _as_plain_amr(graph: Graph) -> Traced:
    draft = Draft(graph)
    # Twice, because a UMR role may be reified, and may also keep a frame from becoming a role.
    steps = (rewrite_document, rename_umr, dereify, rewrite_umr, rename_umr, spell_out_frames)
    for step in (*steps, dereify, raise_main_clauses):
        step(draft)
    return draft.finish()


def in_fixed_order(graph: Graph) -> Traced:
    """Sort every node's branches."""
    colours = _Colouring(graph).settled()
    edges = sorted(graph.edges, key=lambda edge: (_rank(edge.role), colours[edge.target]))
    return Traced.renumbered(*Graph.renumbered(graph.nodes, edges))


@lru_cache(maxsize=REMEMBERED_WORDS)
def _rank(role: str) -> tuple[int, int, str]:
    if numbered := _NUMBERED.fullmatch(role):
        return _RANKS[numbered[1]], int(numbered[2]), role
    return _RANKS.get(role, _RANKS["*"]), 0, role


class _Colouring:
    def __init__(self, graph: Graph) -> None:
        self._edges = graph.edges
        self._colours = _ranks([(*node, place > 0) for place, node in enumerate(graph.nodes)])
        self._rounds_left = _MOST_WORK // (len(graph.edges) + 1)

    def settled(self) -> list[int]:
        """Refine until no siblings tie. Ones that nothing tells apart can go in either order."""
        while (tied := self._tied()) and self._rounds_left:
            if not self._refine():
                first = min(tied, key=self._colours.__getitem__)
                self._colours = _ranks([(c, n != first) for n, c in enumerate(self._colours)])
        return self._colours

    def _tied(self) -> list[int]:
        def kind(edge: Edge) -> tuple[int, str, int]:
            return edge.source, edge.role, self._colours[edge.target]

        edges = dict.fromkeys(self._edges)
        counts = Counter(map(kind, edges))
        return [edge.target for edge in edges if counts[kind(edge)] > 1]

    def _refine(self) -> bool:
        """Add its neighbours' colours to each node's own, and tell whether that split a colour."""
        self._rounds_left -= 1
        colours = self._colours
        around: list[list[tuple[bool, str, int]]] = [[] for _ in colours]
        for source, role, target in self._edges:
            around[source].append((False, role, colours[target]))
            around[target].append((True, role, colours[source]))
        self._colours = _ranks([(c, *sorted(a)) for c, a in zip(colours, around, strict=True)])
        return max(self._colours) > max(colours)


def _ranks(keys: Sequence[Any]) -> list[int]:
    ranks = {key: rank for rank, key in enumerate(sorted(set(keys)))}
    return [ranks[key] for key in keys]
