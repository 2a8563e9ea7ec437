"""Where a sentence says a connective, a modal, a preposition, a bound or a question.

"If the baby wakes, the dog barks" and its converse have the same words. What tells them apart is
whose words come first after the "if". Likewise "Who is she?" does not ask her age.
"""

from fairseq_amr.english.derivation import is_opposite
from fairseq_amr.graph.inventory import QUESTION
from fairseq_amr.grounding import wordings
from fairseq_amr.grounding.content import Item
from fairseq_amr.grounding.evidence import Evidence, Span
from fairseq_amr.grounding.rules import DERIVED, LIKELY
from fairseq_amr.grounding.vocabulary import FUNCTION_WORDS, is_light

_RANGES = ("between", "value-interval", "date-interval")
_CLAUSE, _PHRASE = 12, 2  # words after a connective or a preposition that show what it opens
_BEFORE_A_NUMBER, _AFTER_A_NUMBER = 3, 4  # words between a bound and its number
ASKING = (QUESTION, "amr-choice")

_INVERTED = wordings.phrases(
    "be is do have can could will would should shall may isnt arent dont doesnt didnt really"
)


def relation_spans(evidence: Evidence, item: Item) -> list[Span]:
    key = item.text.lower()
    if key.startswith(":prep-"):
        own = tuple(key.split("-")[1:])
        found = evidence.find([own, *wordings.PREPOSITIONS.get(key, wordings.Wording()).sure])
        return [span for span in found if not _precedes_a_rival(evidence, span, item)]
    if key in ASKING:
        return question_spans(evidence, item)
    spans = evidence.find_wording(wordings.RELATIONS[key])
    if key in ("possible", "obligate"):  # "washable", "payable"
        endings = (n for n, word in enumerate(evidence.words) if word.endswith(("able", "ible")))
        said = (n for n in endings if evidence.owners.get(n) or is_opposite(evidence.words[n]))
        spans += (Span(place, place + 1, DERIVED) for place in said)
    if key in _RANGES and not _is_in_order(evidence, item.nodes[0]):
        return []
    return [] if _is_converse(evidence, item, key.replace("have-", ":")) else spans


def _precedes_a_rival(evidence: Evidence, span: Span, item: Item) -> bool:
    """Tell whether a preposition stands before the object of another of its head's roles."""
    index = evidence.index
    others = (edge.target for edge in index.outgoing[item.head] if edge.target != item.nodes[0])
    own = index.branch(item.nodes[0])
    return _opens(evidence, span, own, set(others) - own, reach=_PHRASE) is False


def _is_in_order(evidence: Evidence, node: int) -> bool:
    """A range of numbers has any "between" first, then its start, and then its end."""
    ends = [_numbers_below(evidence, edge.target) for edge in evidence.index.outgoing[node][:2]]
    if len(ends) < 2 or not all(ends):
        return True
    first, last = min(ends[0]).start, max(ends[1]).start
    return first <= last and min(evidence.words.find(["between"]), default=0) <= first


def _numbers_below(evidence: Evidence, top: int) -> list[Span]:
    index = evidence.index
    numbers = (node for node in index.branch(top) if index.label(node)[:1].isdigit())
    return [span for node in numbers for span in evidence.spans.get(node, ()) if span.places]


def _is_converse(evidence: Evidence, item: Item, key: str) -> bool:
    if key not in wordings.OPENINGS or (ends := _ends(evidence, item)) is None:
        return False
    index = evidence.index
    head = index.branch(ends[0], avoiding=item.nodes[0])
    dependent = index.branch(ends[1], avoiding=ends[0])
    shared = {n for n in head | dependent if len(index.incoming[n]) > 1} | (head & dependent)
    sides = (dependent - shared, head - shared)
    verdicts = {
        _opens(evidence, span, *(sides[::-1] if opens_head else sides))
        for opens_head, phrases in enumerate(wordings.OPENINGS[key])
        for span in evidence.find(phrases)
    }
    # With two such relations in a graph, a connective may belong to the other.
    kin = {key, key.replace(":", "have-"), f"{key}-of", *wordings.SHARING_OPENINGS.get(key, ())}
    return verdicts == {False} and sum(index.counts[each] for each in kin) == 1


def _ends(evidence: Evidence, item: Item) -> tuple[int, int] | None:
    """Return the main clause and the dependent one."""
    if item.role:
        return item.head, item.nodes[0]
    index, (node,) = evidence.index, item.nodes
    ends = {edge.role: edge.target for edge in index.outgoing[node]}
    inverse = (edge for edge in index.incoming[node] if edge.role.endswith("-of"))
    ends |= {edge.role.removesuffix("-of"): edge.source for edge in inverse}
    dependent = ":ARG0" if index.label(node) == "cause" else ":ARG2"
    return (ends[":ARG1"], ends[dependent]) if {":ARG1", dependent} <= ends.keys() else None


def _opens(
    evidence: Evidence, span: Span, wanted: set[int], other: set[int], reach: int = _CLAUSE
) -> bool | None:
    """Tell whether the wanted side comes first after a span. None means that nothing shows."""
    for place in range(span.end, span.end + reach):
        nodes = evidence.owners.get(place, set())
        if nodes and nodes <= other and evidence.words[place] not in FUNCTION_WORDS:
            return False
        if nodes & wanted:
            return True
    return None


def bound_spans(evidence: Evidence, item: Item) -> list[Span]:
    """A bound stands beside its number. "More than" inside "no more than" is no bound."""
    words = evidence.words
    numbers = _numbers_below(evidence, item.nodes[0])

    def is_beside(span: Span, number: Span) -> bool:
        if 0 <= number.start - span.end <= _BEFORE_A_NUMBER:
            between = (words[place] for place in range(span.end, number.start))
            return all(is_light(word) or not word.isalpha() for word in between)
        may_follow = span.strength > LIKELY or words[span.start] == "+"
        return may_follow and 0 <= span.start - number.end <= _AFTER_A_NUMBER

    return [
        span
        for span in evidence.find_wording(wordings.BOUNDS[item.text.lower()])
        if words[span.start - 1] != "no" and not words.has(span.start - 2, ("no", "more"))
        if not numbers or any(is_beside(span, number) for number in numbers)
    ]


def question_spans(evidence: Evidence, item: Item) -> list[Span]:
    role = evidence.index.concepts[item.nodes[0]].role
    if item.text == "amr-choice":
        choices = evidence.find_wording(wordings.RELATIONS[item.text])
        return _marks(evidence, also=wordings.phrases("which whether")) if choices else []
    if role in (":polarity", ":mode"):
        opens_with_who = any(s.start == 0 for s in evidence.find(wordings.phrases("who where")))
        return [] if opens_with_who else _marks(evidence, also=wordings.phrases("whether if"))
    if role in wordings.QUESTIONS:
        return evidence.find_wording(wordings.QUESTIONS[role])
    return _marks(evidence, also=wordings.RELATIONS[QUESTION].sure)


def _marks(evidence: Evidence, also: tuple[wordings.Phrase, ...]) -> list[Span]:
    """Typed dialogue often has no final mark. Then a question shows only in its first words."""
    words = evidence.words
    spans = list(evidence.find([("?",), *also]))
    if not spans and words[len(words) - 1].isalnum() and words[0] not in ("what", "who"):
        return [span for span in evidence.find(_INVERTED, LIKELY) if span.start <= 1]
    return spans
