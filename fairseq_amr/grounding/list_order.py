"""Whether a long list keeps the order of its items.

Only a list of things is held to it, and only by the items whose own words stand once.

>>> from fairseq_amr.graph.line import decode_line
>>> from fairseq_amr.grounding.matcher import Matcher
>>> line = "( and :op1 ( oak ) :op2 ( elm ) :op3 ( ash ) :op4 ( yew ) )"
>>> matcher = Matcher(decode_line(line.split()))
>>> sentences = ("Oak, elm, ash and yew.", "Oak, ash, elm and yew.")
>>> [[each.text for each in matcher.match(sentence).added] for sentence in sentences]
[[], ['ash, elm']]
"""

from collections.abc import Iterator
from itertools import pairwise

from fairseq_amr.grounding.evidence import Evidence, Span
from fairseq_amr.grounding.word_order import is_thing, only_span

_LONG = 4  # items


def misplaced_items(evidence: Evidence) -> Iterator[Span]:
    """Yield, for each list that is out of order, the words from one item to an earlier one."""
    index = evidence.index  # of a canonical graph, whose items are in order
    for node, edges in enumerate(index.outgoing):
        if len(edges) < _LONG or index.label(node) not in ("and", "or"):
            continue
        items = [edge.target for edge in edges if edge.role.startswith(":op")]
        if len(items) >= _LONG and all(is_thing(evidence, item) for item in items):
            own = (item for item in items if len(index.incoming[item]) == 1)
            spans = filter(None, (only_span(evidence, item) for item in own))
            for first, second in pairwise(spans):
                if second.end <= first.start:
                    yield Span(second.start, first.end)
                    break
