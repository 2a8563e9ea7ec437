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
"""

from fairseq_amr.graph.branch_order import in_fixed_order
from fairseq_amr.graph.draft import Draft, Traced
from fairseq_amr.graph.graph import Graph
from fairseq_amr.graph.reifications import dereify, raise_main_clauses, spell_out_frames
from fairseq_amr.graph.umr import rename_umr, rewrite_document, rewrite_umr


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
