"""Groups the forms of a word.

>>> stem_classes(["go", "inhibit", "went", "Inhibition", "cell", "cells"])
[0, 1, 0, 1, 4, 4]
"""

from collections.abc import Sequence


def stem_classes(words: Sequence[str]) -> list[int]:
    """For each word, the index of the first word with the same stem."""
    from lemminflect import getAllLemmas
    from snowballstemmer import stemmer

    english = stemmer("english")
    first: dict[str, int] = {}
    classes = []
    for index, word in enumerate(map(str.lower, words)):
        lemmas = getAllLemmas(word)  # for irregular forms, which a stemmer does not know
        lemma, *_ = lemmas.get("VERB") or lemmas.get("NOUN") or lemmas.get("ADJ") or (word,)
        classes.append(first.setdefault(english.stemWord(lemma), index))
    return classes
