"""Between the aligner's links and the habits of ISI's and JAMR's files.

The aligner gives a word to the one node that says it. Those files also link the structure around
that node, each in its own way.

>>> from fairseq_amr.graph.line import decode_line
>>> graph = decode_line("( city :name ( name :op1 Oslo ) )".split())
>>> as_jamr(graph, ["Oslo"], [Link(2, 0)])
[Link(node=0, word=0), Link(node=1, word=0), Link(node=2, word=0)]
>>> as_said(graph, ["Oslo"], _)
[Link(node=2, word=0)]
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from fairseq_amr.alignment.links import Link, words_by_node
from fairseq_amr.alignment.notation import runs
from fairseq_amr.english.negation import negated_base
from fairseq_amr.english.sentence import pieces, plain
from fairseq_amr.graph.graph import Graph
from fairseq_amr.graph.inventory import PRONOUNS
from fairseq_amr.grounding import rules
from fairseq_amr.grounding.concepts import Concept, Kind, concepts_of

_NOMINAL = re.compile(r":ARG[0-9]-of")
_Words = dict[int, list[int]]  # of each linked node


def as_said(graph: Graph, words: Sequence[str], links: Iterable[Link]) -> list[Link]:
    """Of the nodes that share a word, keep the one that says it."""
    concepts = concepts_of(graph)
    evidence: dict[tuple[int, int], float] = defaultdict(float)
    for node, start, end, strength in rules.matches(concepts, words):
        for word in range(start, end):
            evidence[node, word] = max(evidence[node, word], strength)
    claims = defaultdict(list)
    for node, word in links:
        kind = concepts[node].kind
        if kind is not Kind.SILENT or evidence[node, word]:
            # Failing all else the later node, which is the verb of `person :ARG0-of teach-01`.
            claims[word].append((evidence[node, word], kind is not Kind.TYPE, node))
    return sorted(Link(max(rivals)[-1], word) for word, rivals in claims.items())


def as_isi(graph: Graph, words: Sequence[str], links: Iterable[Link]) -> list[Link]:
    """Add the fragments that one word says, a pronoun's further mentions, and elided repeats."""
    concepts, said = concepts_of(graph), words_by_node(links)
    _share_within_fragments(graph, concepts, words, said)
    taken = {word for each in said.values() for word in each}
    speakers = {(concepts[node].text, word) for node in said for word in said[node]}
    for node, start, end, strength in rules.matches(concepts, words):
        text, span = concepts[node].text, list(range(start, end))
        if text in PRONOUNS:
            if node in said and start not in taken:
                said[node].append(start)
                taken.add(start)
        elif node not in said and strength > rules.LIKELY and (text, start) in speakers:
            said[node] = span  # "Figures 1 and 2" has two `figure` nodes
    for node, each in said.items():  # not the hyphen of `RT @-@ PCR`
        said[node] = [word for word in each if pieces(plain(words[word]))] or each
    return _links(said)


def as_jamr(graph: Graph, words: Sequence[str], links: Iterable[Link]) -> list[Link]:
    """One span a node, and one span for the whole of a name, a date or another fragment."""
    concepts = concepts_of(graph)
    said = {node: list(next(runs(each))) for node, each in words_by_node(links).items()}
    _share_within_fragments(graph, concepts, words, said)
    for node, concept in enumerate(concepts):
        if concept.kind is Kind.SILENT and concept.text in ("name", "date-entity"):
            parts = [n for n in said if concepts[n].parent == node and concepts[n].constant]
            covered = sorted(word for part in parts for word in said[part])
            span = range(covered[0], covered[-1] + 1) if covered else range(0)
            if span and all(w in covered or not pieces(words[w]) for w in span):
                owner = [concept.parent] if concept.role == ":name" else []
                said.update({each: list(span) for each in (node, *parts, *owner)})
    return _links(said)


def _share_within_fragments(
    graph: Graph, concepts: Sequence[Concept], words: Sequence[str], said: _Words
) -> None:
    for source, role, target in graph.edges:
        head, child = concepts[source], concepts[target]
        if source in said and target not in said:
            is_affix = (role, child.text) == (":polarity", "-") and negated_base(
                plain(words[said[source][0]])
            )
            if is_affix or (role == ":degree" and child.text in ("more", "most")):
                said[target] = said[source][:1]
        elif target in said and head.text in ("person", "thing") and _NOMINAL.fullmatch(role):
            said.setdefault(source, list(said[target]))


def _links(said: _Words) -> list[Link]:
    return sorted(Link(node, word) for node, words in said.items() for word in words)
