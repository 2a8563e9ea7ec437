"""Whether a sentence asks what its graph asks. "Who is she?" does not ask her age."""

from fairseq_amr.graph.inventory import QUESTION
from fairseq_amr.grounding import wordings
from fairseq_amr.grounding.content import Item
from fairseq_amr.grounding.evidence import Evidence, Span
from fairseq_amr.grounding.rules import LIKELY

ASKING = (QUESTION, "amr-choice")

_INVERTED = wordings.phrases(
    "be is do have can could will would should shall may isnt arent dont doesnt didnt really"
)


def question_spans(evidence: Evidence, item: Item) -> list[Span]:
    role = evidence.outline.concepts[item.nodes[0]].role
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
