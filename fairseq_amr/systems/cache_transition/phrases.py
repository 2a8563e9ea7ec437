"""Cuts a sentence into one phrase for each concept, which also puts the concepts in order.

- A concept stands where its first word does, and says its words up to the next concept's first.
- Words with no concept open the next phrase ("the", "to"), or close the last.
- Of several concepts that start at one word, the deepest says it, and the others say nothing.
- A concept with no word says nothing. It comes just before the first of its descendants that has
  one, or else just after its parent.

>>> from fairseq_amr.graph.line import decode_line
>>> graph = decode_line("( sing :ARG0 ( person :name ( name :op1 Ada ) ) )".split())
>>> words = "Ada is singing .".split()
>>> phrases = cut(graph, [(3, 0), (0, 2)], len(words))
>>> [(graph.nodes[node].label, words[start:end]) for node, start, end in phrases]
[('person', []), ('name', []), ('Ada', ['Ada']), ('sing', ['is', 'singing', '.'])]
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from fairseq_amr.graph.graph import Graph


class Phrase(NamedTuple):
    node: int
    start: int
    end: int


def cut(graph: Graph, links: Iterable[tuple[int, int]], num_words: int) -> list[Phrase]:
    """links: (node, word). Raises ValueError for one that is out of range."""
    words: dict[int, list[int]] = defaultdict(list)
    for node, word in links:
        if not (0 <= node < len(graph.nodes) and 0 <= word < num_words):
            raise ValueError(f"{node}-{word} links no node to a word")
        words[node].append(word)
    firsts = {node: min(own) for node, own in words.items()}
    order = _order(graph, firsts)

    ends, following = {}, num_words
    for node in reversed(order):
        if node in firsts:
            if own := [word for word in words[node] if word < following]:
                ends[node] = max(own) + 1
            following = firsts[node]
    ends[order[-1]] = num_words
    phrases, start = [], 0
    for node in order:
        phrases.append(Phrase(node, start, ends.get(node, start)))
        start = phrases[-1].end
    return phrases


def _order(graph: Graph, firsts: dict[int, int]) -> list[int]:
    # Nodes are numbered depth first, so among equal places a parent comes before its children.
    parents = {edge.target: edge.source for _, edge, new in graph.walk() if new}
    places = dict(firsts)
    for node in range(len(graph.nodes) - 1, 0, -1):
        parent = parents[node]
        if node in places and parent not in firsts:
            places[parent] = min(places[node], places.get(parent, places[node]))
    places.setdefault(0, 0)
    for node, parent in parents.items():
        places.setdefault(node, places[parent])
    return sorted(places, key=lambda node: (places[node], node))
