"""Spells out the copy slots of a finished hypothesis, so that the dictionary can print it."""

from collections.abc import Sequence
from typing import Any

from fairseq_amr.systems.cache_transition.actions import PushIds
from fairseq_amr.tokens.dictionary import GraphDictionary


def spell_out(
    hypothesis: dict[str, Any],
    slots: Sequence[str],
    rare: Sequence[str],
    pushes: PushIds,
    dictionary: GraphDictionary,
) -> None:
    """Rewrite `tokens` in place, and move any pushes to `phrases`, each with the ids it says.

    The score of a copied word goes to the first id of its spelling, and that of a push to the next.
    A reference can have `<unk>`s, which stand for the `rare` words in turn.
    """
    tokens, scores = hypothesis["tokens"], hypothesis["positional_scores"]
    ids: list[int] = []
    id_scores: list[float] = []
    phrases = hypothesis["phrases"] = []
    owed, waiting = 0.0, iter(rare)
    for token, score in zip(tokens.tolist(), scores.tolist(), strict=True):
        owed += score
        if token >= pushes.first:
            phrases.append((pushes.choice(token), []))
            continue
        slot = token - dictionary.num_words
        spelling = [token] if slot < 0 else dictionary.spell(slots[slot])
        if token == dictionary.unk() and rare:
            spelling = dictionary.spell(next(waiting))
        ids += spelling
        id_scores += [owed] + [0.0] * (len(spelling) - 1)
        owed = 0.0
        if phrases:
            phrases[-1][1].extend(spelling)
    hypothesis["tokens"] = tokens.new_tensor(ids)
    hypothesis["positional_scores"] = scores.new_tensor(id_scores)
