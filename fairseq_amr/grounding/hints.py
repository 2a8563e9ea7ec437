"""Derives a graph's hints from its sentence, for training and for amrlib's `use_tense`.

>>> from fairseq_amr.graph.line import decode_line, encode_line
>>> graph = decode_line("( want-01 :ARG1 ( eat-01 :ARG1 ( fig ) ) :ARG0 ( she ) )".split())
>>> print(*encode_line(hinted(graph, "She wanted to eat figs.")))
( want-01 :ARG0 ( she ) :ARG1 ( eat-01 :ARG1 ( fig :refer-number plural ) ) :tense past )
"""

from collections.abc import Iterator

from fairseq_amr.english import moses
from fairseq_amr.graph.canonical import in_fixed_order
from fairseq_amr.graph.graph import Graph
from fairseq_amr.graph.hints import NUMBER, TENSE, Hint, with_hints
from fairseq_amr.graph.inventory import DATE_ROLES
from fairseq_amr.grounding.evidence import Evidence
from fairseq_amr.grounding.inflections import Inflections
from fairseq_amr.grounding.matcher import Matcher
from fairseq_amr.grounding.report import nodes_of_words

_LITERAL_ROLES = (DATE_ROLES - {":time"}) | {":unit", ":scale", ":quant"}


def hinted(graph: Graph, sentence: str) -> Graph:
    """Return the canonical graph, with a hint wherever the sentence leaves no doubt of one."""
    matcher = Matcher(graph)
    evidence = matcher.match(moses.detokenize(sentence)).evidence
    return in_fixed_order(with_hints(matcher.index.graph, shown_hints(evidence)).graph).graph


def shown_hints(evidence: Evidence) -> Iterator[Hint]:
    """Yield the hints that a matched sentence shows."""
    forms, concepts = Inflections(evidence), evidence.index.concepts
    owners = nodes_of_words(evidence)
    claimed: set[int] = set()  # the finite verbs that have a node
    timed: set[int] = set()
    counted: set[int] = set()
    verbless = set(forms.main_clauses)
    for node, concept in enumerate(concepts):
        speaker = forms.speaker_of(node)
        place = next((n for n in forms.places(node) if owners[n] == speaker), None)
        if concept.constant or place is None or place in counted:
            continue
        reading = forms.tense(node, place)
        if reading.finite >= 0:
            verbless.discard(node)
            claimed.add(reading.finite)
        if reading.sure and place not in timed:
            timed.add(place)
            yield Hint(node, TENSE, reading.sure)
        number = forms.number(node, place).sure
        if number and concept.role not in _LITERAL_ROLES:
            counted.add(place)
            yield Hint(node, NUMBER, number)
    # "The keys were on the table" has no node for its verb.
    tenses = {each.sure for each in forms.copulas if each.finite not in claimed}
    if len(verbless) == len(tenses) == 1 and (tense := tenses.pop()):
        node = verbless.pop()
        if evidence.index.child(node, ":mode") is None:
            yield Hint(node, TENSE, tense)
