"""Whether a graph and a sentence have the same content, judged by their words.

A generator that is trained on a pair whose sentence says more than its graph learns to invent, and
on the opposite, to leave out.

>>> from fairseq_amr.graph.line import decode_line
>>> graph = decode_line("( eat-01 :ARG0 ( mouse ) :ARG1 ( fig ) )".split())
>>> [agree(graph, s) for s in ("The mice ate figs.", "The mice ate.", "The mice ate ripe figs.")]
[True, False, False]
"""

from functools import lru_cache

from fairseq_amr.alignment.concepts import concepts_of
from fairseq_amr.alignment.rules import LIKELY, matches
from fairseq_amr.evaluation.content import content_with_nodes
from fairseq_amr.evaluation.coverage import are_said
from fairseq_amr.evaluation.vocabulary import FUNCTION_WORDS
from fairseq_amr.graph.graph import Graph
from fairseq_amr.limits import REMEMBERED_WORDS
from fairseq_amr.text.negation import NEGATOR
from fairseq_amr.text.stems import lemmas
from fairseq_amr.text.word_cues import read_words

_PERSONS = frozenset({"i", "me", "my", "we", "us", "our", "you", "your"})
_OFTEN_SILENT = frozenset({"be", "have", "do", "get", "let", "one", "away", "back", "then"})


@lru_cache(maxsize=REMEMBERED_WORDS)
def is_content(word: str) -> bool:
    """Whether a graph should have a node for this word."""
    word = word.lower()
    if word in _PERSONS or NEGATOR.search(word):
        return True
    is_light = word in FUNCTION_WORDS or not _OFTEN_SILENT.isdisjoint({word, *lemmas(word)})
    return word[0].isalnum() and not is_light


def agree(graph: Graph, sentence: str) -> bool:
    words = read_words(sentence)
    found = matches(concepts_of(graph), [word.text for word in words])
    found = [match for match in found if match.strength >= LIKELY]
    explained = {place for match in found for place in range(match.start, match.end)}
    if any(is_content(word.text) and n not in explained for n, word in enumerate(words)):
        return False
    content = content_with_nodes(graph)
    # A parser that cannot place a word tends to add it to a name.
    names = [item.text for item, nodes in content if item.kind == "name" and len(nodes) > 1]
    if any(_letters(name) not in _letters(sentence) for name in names):
        return False
    negations = sum(item.kind == "negation" for item, _ in content)
    if sum(bool(NEGATOR.search(word.text.lower())) for word in words) > negations:
        return False
    matched = {match.node for match in found if match.is_sure}
    verdicts = are_said((item for item, _ in content), sentence)
    return all(
        is_said or (item.kind == "concept" and nodes[0] in matched)
        for (item, nodes), is_said in zip(content, verdicts, strict=True)
    )


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
