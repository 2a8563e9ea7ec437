"""A sentence that is too long for a parser is parsed in pieces, whose graphs are then joined.

>>> pieces_of("Owls hunt at night; mice hide, and voles run.", 7)
['Owls hunt at night;', 'mice hide, and voles run.']
"""

from collections.abc import Sequence
from itertools import pairwise

from fairseq_amr.english.words import word_set
from fairseq_amr.graph.graph import Edge, Graph, Node
from fairseq_amr.graph.inventory import SENTENCES
from fairseq_amr.systems.parser.biaffine.words import Token, plain_text, tokens_of

_STOPS, _PAUSES = word_set(". ! ? ;"), word_set(", : – — --")
_CONJUNCTIONS = word_set("and but or because so while although whereas yet then")


def pieces_of(sentence: str, most_words: int) -> list[str]:
    """Cut it at its strongest breaks into pieces that have at most so many words and marks."""
    if (
        len(sentence) <= most_words
        or len(tokens := tokens_of(text := plain_text(sentence))) <= most_words
    ):
        return [sentence]
    starts = [0]
    while len(tokens) - starts[-1] > most_words:
        places = range(starts[-1] + most_words // 4 + 1, starts[-1] + most_words + 1)
        starts.append(
            max(places, key=lambda place: (_strength(*tokens[place - 1 : place + 1]), place))
        )
    bounds = [*(tokens[place].start for place in starts), len(text)]
    return [text[start:end].strip() for start, end in pairwise(bounds)]


def joined_graph(graphs: Sequence[Graph]) -> Graph:
    """Make the graphs of a sentence's pieces the sentences of one graph."""
    if len(graphs) == 1:
        return graphs[0]
    nodes, edges = [Node(SENTENCES)], []
    for number, graph in enumerate(graphs, 1):
        shift = len(nodes)
        nodes += graph.nodes
        edges.append(Edge(0, f":snt{number}", shift))
        edges += (Edge(one + shift, role, other + shift) for one, role, other in graph.edges)
    return Graph.rooted(nodes, edges)


def _strength(before: Token, after: Token) -> int:
    if before.end == after.start:
        return 0
    if before.text in _STOPS:
        return 5
    return 1 + 2 * (before.text in _PAUSES) + (after.text in _CONJUNCTIONS)
