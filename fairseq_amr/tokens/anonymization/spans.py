"""Marks, in the tokens of a prepared sentence, the words that say each entity.

No escaped word starts with `#`, so the marks cannot be taken for words.

>>> tokens = "we saw #location_0 New York # in #month_0_name ⇧ may # ￭.".split()
>>> print(*masked(tokens))
we saw location_0 in month_0_name ￭.
>>> print(*unmarked(tokens))
we saw New York in ⇧ may ￭.
"""

from collections.abc import Iterable, Iterator, Sequence

from fairseq_amr.alignment.links import Link, words_by_node
from fairseq_amr.english.escape import CAPITAL, JOINER
from fairseq_amr.tokens.anonymization.entities import Entity

_MARK = "#"
_WIDEST_GAP = 2  # unlinked words within a name, as in "Bank of the West"


def mark(tokens: Sequence[str], entities: Iterable[Entity], links: Iterable[Link]) -> list[str]:
    """`links` go from the original graph's nodes to tokens. An unlinked entity stays unmarked."""
    places = words_by_node(links)
    linked = {place for each in places.values() for place in each}
    before: dict[int, str] = {}
    after: set[int] = set()
    for placeholder, value, nodes in entities:
        own = sorted(place for node in nodes for place in places.pop(node, ()))
        if not own:
            continue
        first, last = _longest_run(own, linked, tokens)
        named = placeholder.kind in ("month", "day") and not tokens[first].isdigit()
        # A capital that only opens the sentence is the model's to say.
        is_proper = value[:1].isupper() or (named and placeholder.kind == "month")
        if is_proper and first > 0 and tokens[first - 1] == CAPITAL:
            first -= 1
        before[first] = _MARK + placeholder._replace(named=named).word
        after.add(last)
    marked = []
    for place, token in enumerate(tokens):
        marked += [before[place]] if place in before else []
        marked += [token, _MARK] if place in after else [token]
    return marked


def segments(tokens: Iterable[str]) -> Iterator[tuple[str | None, list[str]]]:
    """The runs of words, each with its placeholder if it is marked."""
    placeholder: str | None = None
    words: list[str] = []
    for token in tokens:
        if token.startswith(_MARK):
            yield placeholder, words
            placeholder, words = token.removeprefix(_MARK) or None, []
        else:
            words.append(token)
    yield placeholder, words


def masked(tokens: Iterable[str]) -> list[str]:
    """The sentence as a model learns it."""
    return [each for name, words in segments(tokens) for each in ([name] if name else words)]


def unmarked(tokens: Iterable[str]) -> list[str]:
    """The sentence as it was."""
    return [token for token in tokens if not token.startswith(_MARK)]


def _longest_run(own: list[int], linked: set[int], tokens: Sequence[str]) -> tuple[int, int]:
    """The first and last place of the most links that nothing else stands between."""
    runs = [[own[0]]]
    for place in own[1:]:
        gap = [i for i in range(runs[-1][-1] + 1, place) if tokens[i] not in (CAPITAL, JOINER)]
        if len(gap) > _WIDEST_GAP or linked.intersection(gap):
            runs.append([])
        runs[-1].append(place)
    longest = max(runs, key=len)
    return longest[0], longest[-1]
