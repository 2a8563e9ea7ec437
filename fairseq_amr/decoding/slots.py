"""Spells out the copy slots of a finished hypothesis, so that the dictionary can print it."""

from collections.abc import Sequence
from typing import Any

from fairseq_amr.data.dictionary import GraphDictionary


def spell_slots(
    hypothesis: dict[str, Any], slots: Sequence[str], dictionary: GraphDictionary
) -> None:
    """Rewrite `tokens` in place. A copied word's score goes to the first id of its spelling."""
    tokens, scores = hypothesis["tokens"], hypothesis["positional_scores"]
    ids: list[int] = []
    id_scores: list[float] = []
    for token, score in zip(tokens.tolist(), scores.tolist(), strict=True):
        slot = token - dictionary.num_words
        spelling = [token] if slot < 0 else dictionary.spell(slots[slot])
        ids += spelling
        id_scores += [score] + [0.0] * (len(spelling) - 1)
    hypothesis["tokens"] = tokens.new_tensor(ids)
    hypothesis["positional_scores"] = scores.new_tensor(id_scores)
