"""Prints the figures of the general corpus's data card."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from fairseq_amr.corpus.entry import Entry
from fairseq_amr.corpus.reader import read_entries
from fairseq_amr.evaluation.tables import table

CORPUS = Path(__file__).with_name("corpus")
PARTS = ("train", "dev", "test")
NEAR = 0.7  # the share of their words that two near copies have in common


def words_of(sentence: str) -> list[str]:
    return re.findall(r"\w+", sentence.lower())


def genre_of(entry: Entry) -> str:
    return next(line.split()[-1] for line in entry.comments if line.startswith("# ::genre"))


def figures(entries: Sequence[Entry]) -> dict[str, float]:
    lengths = [len(entry.sentences[0].split()) for entry in entries]
    texts = (words_of(entry.sentences[0]) for entry in entries)
    grams = Counter(tuple(each[n : n + 4]) for each in texts for n in range(len(each) - 3))
    concepts = {node.label for entry in entries for node in entry.graph.nodes if not node.constant}
    return {
        "pairs": len(entries),
        "genres": len(set(map(genre_of, entries))),
        "mean words": round(sum(lengths) / len(entries), 1),
        "% over 20 words": round(100 * sum(n > 20 for n in lengths) / len(entries), 1),
        "% over 35 words": round(100 * sum(n > 35 for n in lengths) / len(entries), 1),
        "distinct concepts": len(concepts),
        "% of 4-grams distinct": round(100 * len(grams) / grams.total(), 1),
    }


def near_copies(sentences: Iterable[str], others: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Yield each pair of a sentence and another whose sets of words are nearly the same."""
    sets = [set(words_of(other)) for other in others]
    places = defaultdict(list)
    for place, words in enumerate(sets):
        for word in words:
            places[word].append(place)
    for sentence in sentences:
        words = set(words_of(sentence))
        # A near copy lacks few of the words, so it has one of the rarest.
        rarest = sorted(words, key=lambda word: len(places[word]))
        for place in {n for w in rarest[: int(len(words) * (1 - NEAR)) + 1] for n in places[w]}:
            if len(words & sets[place]) >= NEAR * len(words | sets[place]):
                yield sentence, others[place]


if __name__ == "__main__":
    columns = {part: figures(list(read_entries(CORPUS / part))) for part in PARTS}
    rows = [[name, *(f"{each[name]:,}" for each in columns.values())] for name in columns["train"]]
    print(table([["", *PARTS], *rows]))
