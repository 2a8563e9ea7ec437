"""Whether a graph and a sentence have the same content, judged by their words.

A generator that is trained on a pair whose sentence says more than its graph learns to invent, and
on the opposite, to leave out.

>>> from fairseq_amr.graph.line import decode_line
>>> graph = decode_line("( eat-01 :ARG0 ( mouse ) :ARG1 ( fig ) )".split())
>>> [agree(graph, s) for s in ("The mice ate figs.", "The mice ate.", "The mice ate ripe figs.")]
[True, False, False]
"""

from functools import lru_cache

from fairseq_amr.english.negation import NEGATOR
from fairseq_amr.english.stems import lemmas
from fairseq_amr.graph.graph import Graph
from fairseq_amr.grounding.matcher import Matcher
from fairseq_amr.grounding.vocabulary import FUNCTION_WORDS
from fairseq_amr.limits import REMEMBERED_WORDS

_PERSONS = frozenset({"i", "me", "my", "we", "us", "our", "you", "your"})
_AUXILIARY = frozenset({"be", "have", "do", "get", "let", "one", "away", "back", "then"})


@lru_cache(maxsize=REMEMBERED_WORDS)
def is_content(word: str) -> bool:
    """Whether a parser's graph should have a node for this word."""
    word = word.lower()
    if word in _PERSONS or NEGATOR.search(word):
        return True
    is_light = word in FUNCTION_WORDS or not _AUXILIARY.isdisjoint({word, *lemmas(word)})
    return word[0].isalnum() and not is_light


def agree(graph: Graph, sentence: str) -> bool:
    """Tell whether a sentence is faithful, with a node for every one of its content words."""
    found = Matcher(graph).match(sentence)
    if found.unsaid() or found.added:
        return False
    words, explained = found.evidence.words, found.evidence.explained
    return not any(is_content(word) and n not in explained for n, word in enumerate(words) if word)
