"""Puts names, dates and quantities back into a finished hypothesis."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from fairseq_amr.tokens.anonymization.restoration import restore
from fairseq_amr.tokens.dictionary import GraphDictionary


def restore_entities(
    hypothesis: dict[str, Any], values: Mapping[str, str], dictionary: GraphDictionary
) -> None:
    """Rewrite `tokens`, whose slots are spelled out already, in place.

    The score of a placeholder goes to the next id: the first of its words, if it has any.
    """
    tokens, scores = hypothesis["tokens"], hypothesis["positional_scores"]
    old, old_scores = tokens.tolist(), scores.tolist()
    starts = [i for i, index in enumerate(old) if i == 0 or not dictionary.continues[index]]
    lowercase = dictionary.settings.lowercase
    ids: list[int] = []
    id_scores: list[float] = []
    owed = 0.0
    for start, end in pairwise([*starts, len(old)]):
        word = "".join(dictionary.tokens(old[start:end]))
        spelling, own = old[start:end], old_scores[start:end]
        if (words := restore(word, values, dictionary.wordings, lowercase=lowercase)) != [word]:
            spelling = [index for each in words for index in dictionary.spell(each)]
            owed, own = owed + sum(own), [0.0] * len(spelling)
        if spelling:
            own[0], owed = own[0] + owed, 0.0
        ids += spelling
        id_scores += own
    hypothesis["tokens"] = tokens.new_tensor(ids)
    hypothesis["positional_scores"] = scores.new_tensor(id_scores)
