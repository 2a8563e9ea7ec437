"""Who did what to whom, in the one case where words show it: a simple clause.

Subject, verb and object have to stand side by side, each said once. Any other clause passes.

>>> from fairseq_amr.graph.line import decode_line
>>> from fairseq_amr.grounding.matcher import Matcher
>>> matcher = Matcher(decode_line("( sue-02 :ARG0 ( farmer ) :ARG1 ( nurse ) )".split()))
>>> sentences = ("The nurse sued the farmer.", "The nurse was sued by the farmer.")
>>> [[each.text for each in matcher.match(sentence).added] for sentence in sentences]
[['nurse sued the farmer'], []]
"""

from collections.abc import Iterator

from fairseq_amr.english.inflection import inflections
from fairseq_amr.english.words import word_set
from fairseq_amr.graph.roles import heads_a_clause
from fairseq_amr.grounding.evidence import Evidence, Span
from fairseq_amr.grounding.rules import LIKELY

_AUXILIARIES = word_set(
    "do does did don't doesn't didn't not never will won't would can can't cannot could may might "
    "must should has have had hasn't haven't also"
)
_PASSIVE = word_set("is are was were am be been being isn't aren't wasn't weren't got")
_ARTICLES = word_set("a an the")
_MOST_BETWEEN = 4  # words between a verb and its subject or its object


def exchanged_roles(evidence: Evidence) -> Iterator[Span]:
    index, words = evidence.index, evidence.words
    for verb in range(len(index.concepts)):
        agent, patient = index.child(verb, ":ARG0"), index.child(verb, ":ARG1")
        if agent is None or patient is None or agent == patient:
            continue
        said = [only_span(evidence, node) for node in (verb, agent, patient)]
        if not (said[0] and said[1] and said[2]):
            continue
        action, (first, second) = said[0], sorted((said[1], said[2]))
        before, after = range(first.end, action.start), range(action.end, second.start)
        is_near = max(len(before), len(after)) <= _MOST_BETWEEN
        if not (is_near and first.end <= action.start < second.start):
            continue
        helpers, links = {words[n] for n in before}, {words[n] for n in after} - _ARTICLES
        word, forms = words[action.start], inflections(index.label(verb), "verb")
        if first == said[2]:
            is_finite = word in (index.label(verb), *map(forms.get, ("VBD", "VBZ", "VBN")))
            is_active = is_finite and helpers <= _AUXILIARIES and not links
            is_exchanged = is_active and is_thing(evidence, patient)
        else:
            is_passive = bool(helpers & _PASSIVE) and word == forms.get("VBN")
            is_exchanged = is_passive and helpers <= _AUXILIARIES | _PASSIVE and links == {"by"}
        if is_exchanged:
            yield Span(first.start, second.end)


def is_thing(evidence: Evidence, node: int) -> bool:
    """Tell whether a node heads no clause. One may come first: "It rained, said the farmer"."""
    return not any(heads_a_clause(edge.role) for edge in evidence.index.outgoing[node])


def only_span(evidence: Evidence, node: int) -> Span | None:
    """Return the words of a node or of its name, if they stand once and say no other node."""
    index = evidence.index
    name = index.child(node, ":name")
    parts = [node] if name is None else [edge.target for edge in index.outgoing[name]]
    spans = [{s[:2] for s in evidence.spans.get(part, ()) if s.strength > LIKELY} for part in parts]
    if not spans or any(len(each) != 1 for each in spans):
        return None
    span = Span(min(min(spans, key=min))[0], max(max(spans, key=max))[1])
    is_own = all(evidence.owners.get(place, set()) <= {node, *parts} for place in span.places)
    return span if is_own and span.places else None
