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
from fairseq_amr.grounding.matcher import Grounding, Matcher
from fairseq_amr.grounding.report import nodes_of_words

_LITERAL_ROLES = (DATE_ROLES - {":time"}) | {":unit", ":scale", ":quant"}


def hinted(graph: Graph, sentence: str) -> Graph:
    """Return the canonical graph, with a hint wherever the sentence leaves no doubt of one."""
    matcher = Matcher(graph)
    hints = (hint for hint, _ in shown_hints(matcher.match(moses.detokenize(sentence))))
    return in_fixed_order(with_hints(matcher.index.graph, hints).graph).graph


def shown_hints(found: Grounding) -> Iterator[tuple[Hint, int]]:
    """Yield each hint that a matched sentence shows, with the place of the word that shows it."""
    forms, owners = found.forms, nodes_of_words(found.evidence)
    # A word may say two nodes, as "teachers" does. Its hints go to the upper one.
    counted: set[int] = set()
    timed: set[int] = set()

    def own_word(node: int) -> int | None:
        return next((n for n in forms.places(node) if owners[n] == forms.speaker_of(node)), None)

    for node, concept in enumerate(found.evidence.index.concepts):
        place = own_word(node)
        if concept.constant or place in counted:
            continue
        is_literal = concept.role in _LITERAL_ROLES
        if place is not None and not is_literal and (number := forms.number(node, place).sure):
            counted.add(place)
            yield Hint(node, NUMBER, number), place
        bearer = forms.bearer_of(node)
        clauses = forms.clauses_of(bearer)
        if not forms.is_verbless(bearer):
            clauses = [each for each in clauses if each[0] == own_word(bearer)]
        tenses = {reading.sure for _, reading in clauses}
        if len(tenses) == 1 and (tense := tenses.pop()) and clauses[0][0] not in timed:
            if bearer == node:
                timed.add(clauses[0][0])
            yield Hint(node, TENSE, tense), clauses[0][0]
