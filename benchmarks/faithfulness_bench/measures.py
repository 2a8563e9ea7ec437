"""How much of their graphs some sentences keep, and what they add."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from fairseq_amr import Hypothesis
from fairseq_amr.corpus.entry import Entry
from fairseq_amr.english.words import surface_words
from fairseq_amr.evaluation.bleu import tokenized_bleu
from fairseq_amr.evaluation.references import References
from fairseq_amr.grounding.matcher import Matcher
from fairseq_amr.grounding.report import report_on

KINDS = ("name", "number", "negation", "concept")
FAULTS = ("invented", "loops", "refused")
Row = dict[str, float | None]  # None where a corpus has nothing of a kind


def measure(entries: Sequence[Entry], outputs: Sequence[Hypothesis], seconds: float) -> Row:
    sentences = [output.sentence for output in outputs]
    references = References("", [entry.sentences for entry in entries], None)
    bleu = tokenized_bleu().corpus_score(sentences, references.streams())  # type: ignore[arg-type]
    own = ((entry.sentences[0], report_on(entry.graph, entry.sentences[0])) for entry in entries)
    theirs = _shares(entries, [Hypothesis(text, 0.0, report=report) for text, report in own])
    return {
        "graphs": len(entries),
        "bleu": bleu.score,
        "length_ratio": bleu.sys_len / bleu.ref_len,
        **_shares(entries, outputs),
        **{f"reference_{key}": share for key, share in theirs.items()},
        "seconds": seconds,
        "graphs_per_second": len(entries) / seconds,
    }


def mean(rows: Sequence[Row]) -> Row:
    """The plain mean of the corpora, but the speed is that over all their graphs."""
    columns = {key: [value for row in rows if (value := row[key]) is not None] for key in rows[0]}
    graphs, seconds = sum(columns["graphs"]), sum(columns["seconds"])
    means = {key: fmean(values) if values else None for key, values in columns.items()}
    return means | {"graphs": graphs, "seconds": seconds, "graphs_per_second": graphs / seconds}


def loops(sentence: str) -> bool:
    """Whether a word or two stand three times in a row, a longer run twice, or four words thrice.

    >>> loops("Go up, up, up!"), loops("It is very very far."), loops("I am a cat I am a cat")
    (True, False, True)
    """
    words = [word for word in surface_words(sentence.lower()) if word[0].isalnum()]
    for period in range(1, min(len(words) // 2, 20) + 1):
        needed, run = period * (2 if period < 3 else 1), 0
        for word, later in zip(words, words[period:], strict=False):
            run = run + 1 if word == later else 0
            if run >= needed:
                return True
    grams = Counter(tuple(words[start : start + 4]) for start in range(len(words) - 3))
    return any(times >= 3 for times in grams.values())


def _shares(entries: Sequence[Entry], outputs: Sequence[Hypothesis]) -> Row:
    """In percent: of each kind's items that are surely said, and of the sentences with a fault."""
    total: Counter[str] = Counter()
    faults: Counter[str] = Counter()
    for entry, output in zip(entries, outputs, strict=True):
        found = Matcher(entry.graph).match(output.sentence)
        total.update(item.kind for item in found.strengths)
        faults.update(item.kind for item in found.unsaid(strict=True))
        faults.update(
            invented=int(any(each.kind in KINDS[:3] for each in output.report.added)),
            loops=int(loops(output.sentence)),
            refused=int(not output.report.faithful),
        )
    kept = {k: 100 - 100 * faults[k] / total[k] if total[k] else None for k in KINDS}
    return kept | {fault: 100 * faults[fault] / len(entries) for fault in FAULTS}
