"""Ways to keep a beam search from saying a sentence again, so that it finds a paraphrase.

Sampling buys variety with fluency. A search that is barred from some of the first sentence's
words still finds the likeliest sentence that is left. A word is held back for some steps, which
moves it (a passive, a fronted clause), or for good, which replaces it.

>>> from random import Random
>>> found = detours(["the", "dog", "bit", "the", "man"], [4, 5, 6, 4, 7], 2, Random(0))
>>> found[0]  # "dog" may not come before step 4
(Delay(word=5, until=4),)
"""

from collections.abc import Sequence
from random import Random

from fairseq_amr.english.likeness import PREPOSITIONS
from fairseq_amr.grounding.vocabulary import is_light
from fairseq_amr.nn.constraints import Delay, Detour

_FOR_GOOD = 10**6
_SHORTEST_DELAY = 3  # steps. A shorter one is sat out with a word of filling
_STEPS_FOR_A_DELAY = 16  # a longer sentence is changed in more places
_ARTICLES = ("a", "an", "the")


def detours(texts: Sequence[str], ids: Sequence[int], count: int, chance: Random) -> list[Detour]:
    """Choose up to `count` detours round a sentence, from the text and the id of each step."""
    moves: list[Delay] = []
    bans: list[Delay] = []
    for step, (text, word) in enumerate(zip(map(str.lower, texts), ids, strict=True)):
        if ids.index(word) < step or not text[:1].isalnum() or text in _ARTICLES:
            continue
        if text[0].isalpha() and text not in PREPOSITIONS:
            bans.append(Delay(word, _FOR_GOOD))
        if not moves or not is_light(text):
            middle = (step + len(ids)) // 2
            ends = sorted({step + _SHORTEST_DELAY, max(step + _SHORTEST_DELAY, middle)})
            moves += (Delay(word, end) for end in ends if end < len(ids) or not moves)
    # A new opening changes the most, so it is always tried.
    found: list[Detour] = [(each,) for each in moves if each.word == moves[0].word]
    others = moves[len(found) :] + bans
    chance.shuffle(others)
    size = 1 + len(ids) // _STEPS_FOR_A_DELAY
    found += (tuple(others[start : start + size]) for start in range(0, len(others), size))
    return found[:count]
