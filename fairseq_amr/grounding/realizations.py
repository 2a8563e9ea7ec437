"""The words with which a search can begin to say an item, from the tables that the matcher reads.

>>> from fairseq_amr.grounding.content import Item
>>> list(realizations(Item("number", "6", (1,), ":month")))
['6', 'six', 'june']
"""

from collections.abc import Iterator

from fairseq_amr.english.inflection import inflections
from fairseq_amr.english.numbers import MONTHS, leading_word
from fairseq_amr.english.stems import name_adjectives
from fairseq_amr.english.word_tables import demonyms
from fairseq_amr.grounding import wordings
from fairseq_amr.grounding.content import Item
from fairseq_amr.grounding.synonyms import other_words

_NEGATIONS = ("not", "no", "never", "without", "cannot", "don't", "doesn't", "didn't", "can't")
_MOST_PHRASES = 3  # of a row, whose commonest come first


def realizations(item: Item) -> Iterator[str]:
    """Yield words and phrases, in lower case unless they are a name as the graph has it."""
    text = item.text
    if item.kind == "negation":
        yield from _NEGATIONS
    elif item.kind == "name":
        yield from (text, *sorted(demonyms(text.lower()) or name_adjectives(text.lower())))
    elif item.kind == "number":
        yield from _numbers(item)
    elif item.kind == "concept":
        word = text.partition("-")[0]
        yield from (word, *inflections(word).values(), *other_words(text)[:_MOST_PHRASES])
    elif item.kind == "unit":
        yield from map(" ".join, wordings.PERCENT[:2])
    elif text.startswith(":prep-"):
        yield text.removeprefix(":prep-").replace("-", " ")
    elif item.kind == "bound":
        yield from map(" ".join, wordings.BOUNDS[text.lower()].sure[:1])


def _numbers(item: Item) -> Iterator[str]:
    yield item.text
    if (item.text, item.role) == ("-1", ":value"):
        yield from ("last", "final")
    elif item.text.isdecimal() and len(item.text) < 19:
        yield leading_word(value := int(item.text))
        if item.role == ":month" and 1 <= value <= len(MONTHS):
            yield MONTHS[value - 1]
