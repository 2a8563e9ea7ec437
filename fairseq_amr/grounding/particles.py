"""The further words of a concept such as `give-up` or `on-top`, which may stand apart."""

from collections.abc import Sequence

from fairseq_amr.english.sentence import pieces, plain
from fairseq_amr.english.stems import stem
from fairseq_amr.grounding.concepts import Concept, Kind

_REACH = 4


def add_particles(
    concept: Concept, words: Sequence[str], span: range, owners: dict[int, int]
) -> None:
    """Give them to the node that has `span`. `owners` holds the node of each linked word."""
    parts = [stem(part) for part in pieces(concept.text)]
    if concept.kind is not Kind.OPEN or len(parts) < 2 or len(span) > 1:
        return

    def stem_at(word: int) -> str:
        return stem(plain(words[word]))

    if stem_at(span.start) not in parts:
        return
    head = parts.index(stem_at(span.start))
    before = range(span.start - 1, max(span.start - head - 2, -1), -1)
    after = range(span.stop, min(span.stop + _REACH, len(words)))
    for others, near in ((parts[:head], before), (parts[head + 1 :], after)):
        for part in others:
            free = [word for word in near if stem_at(word) == part and word not in owners]
            owners.update(dict.fromkeys(free[:1], owners[span.start]))
