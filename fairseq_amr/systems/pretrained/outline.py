"""A graph as an outline in English, which a pretrained model can nearly read before any tuning.

Roles are English words, numbered ones by what PropBank says of them. Dates and amounts are written
out by rule, so that the model only has to copy them. Negations and hints stand before their word.

>>> from fairseq_amr.graph.line import decode_line
>>> line = '''( buy-01 :ARG0 ( boy ) :ARG1 ( flower :quant 2 ) :ARG4 ( mother :poss #1 )
...     :ARG1-of ( cause-01 :ARG0 ( well-09 :polarity - :ARG1 #4 ) ) :tense past )'''
>>> print(*(each.text for each in outline(decode_line(line.split()))))
... # doctest: +NORMALIZE_WHITESPACE
past buy ( agent: boy object: flower ( amount: two) for: mother ( owner: same boy)
    because: not well ( subject: same mother))

Models are trained on this wording, so it is part of their format.
"""

from collections import Counter
from collections.abc import Iterator
from string import ascii_uppercase

from fairseq_amr.graph.graph import Edge, Graph
from fairseq_amr.graph.inventory import HINTS, PRONOUNS
from fairseq_amr.graph.literals import Literal, literals, nationality
from fairseq_amr.graph.normalize import without_sense
from fairseq_amr.graph.roles import NUMBERED_ROLE, in_numeric_order
from fairseq_amr.systems.pretrained.linearization import Mention, label_words, plain_names
from fairseq_amr.systems.pretrained.outline_words import CONCEPTS, link_words, role_words

# In the order in which they stand before their node.
_FEATURES = {
    (":polarity", "amr-unknown"): "question",
    (":mode", "interrogative"): "question",
    (":mode", "imperative"): "command",
    (":mode", "expressive"): "wow",
    (":polite", "+"): "please",
    **{(role, value): value for role, values in HINTS.items() for value in values},
    (":polarity", "-"): "not",
}


def outline(graph: Graph, sentence: str = "") -> list[Mention]:
    """Write a graph out. In training, a literal is worded as its `sentence` has it."""
    return _Outline(Graph.rooted(graph.nodes, in_numeric_order(graph.edges)), sentence).written()


class _Outline:
    def __init__(self, graph: Graph, sentence: str) -> None:
        self._graph, self._nodes = graph, graph.nodes
        self._mentions = Counter([0, *(edge.target for edge in graph.edges)])
        self._branches = graph.outgoing()  # each step below takes out those that it has said
        self._texts = [self._label(node) for node in range(len(graph.nodes))]
        self._named: set[int] = set()
        self._literal: set[int] = set()
        self._write_literals(sentence)
        self._write_names()
        self._tell_namesakes_apart()

    def written(self) -> list[Mention]:
        mentions: list[Mention] = []
        seen: set[int] = set()
        # What is left to write: a node with its edge and role, or None for a closing bracket.
        pending: list[tuple[int, Edge | None, str] | None] = [(0, None, "")]
        while pending:
            if (step := pending.pop()) is None:
                mentions[-1] = mentions[-1]._replace(text=mentions[-1].text + ")")
                continue
            node, edge, role = step
            if role:
                mentions.append(Mention(node, role + ":"))
            elif edge and mentions[-1].text != "(":
                mentions[-1] = mentions[-1]._replace(text=mentions[-1].text + ";")
            text, is_new = self._texts[node], node not in seen
            seen.add(node)
            if is_new and (features := self._take_features(node)):
                mentions.append(Mention(node, features))
            elif not is_new and self._needs_same(node):
                mentions.append(Mention(node, "same"))
            mentions.append(Mention(node, text, edge, in_name=node in self._named))
            if is_new and self._branches[node]:
                mentions.append(Mention(node, "("))
                pending += [None, *reversed(list(self._steps(node)))]
        return mentions

    def _label(self, node: int) -> str:
        label = without_sense(self._nodes[node])
        constant = self._nodes[node].constant
        return label if constant else CONCEPTS.get(label) or label_words(label)

    def _write_literals(self, sentence: str) -> None:
        found = literals(self._graph)
        for node in range(len(self._nodes)):
            adjective = nationality(self._graph, node)
            if adjective and self._mentions[node] == 1 and adjective in (sentence or adjective):
                names = (edge for edge in self._branches[node] if edge.role == ":name")
                found[node] = Literal((adjective,), frozenset(names))
        for node, literal in found.items():
            self._texts[node] = _wording(literal, sentence)
            self._literal.add(node)
            for edge in literal.edges:
                self._branches[edge.source] = [e for e in self._branches[edge.source] if e != edge]

    def _write_names(self) -> None:
        names = plain_names(self._graph)
        for node, branches in enumerate(self._branches):
            own = (e for e in branches if e.role == ":name" and e.target in names)
            if edge := next(own, None):
                words = (self._nodes[each.target].label for each in self._branches[edge.target])
                self._texts[node] += " named " + " ".join(words)
                self._named.add(node)
                branches.remove(edge)

    def _tell_namesakes_apart(self) -> None:
        """Give a letter to each node that is referred to by words which fit another too."""
        alike, given = Counter(self._texts), Counter[str]()
        for node, text in enumerate(self._texts):
            if self._mentions[node] > 1 and alike[text] > 1 and self._needs_same(node):
                self._texts[node] += " " + ascii_uppercase[given[text] % len(ascii_uppercase)]
                given[text] += 1

    def _needs_same(self, node: int) -> bool:
        """Tell whether it matters that a second mention is of the same thing."""
        return node not in self._literal and self._texts[node].lower() not in PRONOUNS

    def _take_features(self, node: int) -> str:
        features = {edge: self._feature(edge) for edge in self._branches[node]}
        self._branches[node] = [edge for edge in self._branches[node] if not features[edge]]
        return " ".join(sorted(filter(None, features.values()), key=[*_FEATURES.values()].index))

    def _feature(self, edge: Edge) -> str | None:
        is_leaf = not self._branches[edge.target]
        return _FEATURES.get((edge.role, self._nodes[edge.target].label)) if is_leaf else None

    def _steps(self, node: int) -> Iterator[tuple[int, Edge, str]]:
        for edge in self._branches[node]:
            source, target = self._nodes[node].label, self._nodes[edge.target].label
            onward = self._branches[edge.target]
            is_link = len(onward) == 1 and self._mentions[edge.target] == 1
            if is_link and (words := link_words(edge.role, target, onward[0].role)):
                yield onward[0].target, onward[0], words
            elif NUMBERED_ROLE.fullmatch(edge.role):
                yield edge.target, edge, ""
            else:
                yield edge.target, edge, role_words(source, edge.role, target)


def _wording(literal: Literal, sentence: str) -> str:
    """Choose the wording that a training sentence has, so that the model learns only to copy.

    A form such as "five-year" would give the grammar away, which the model must find by itself.
    """
    said = literal.written_in(sentence) or literal.wordings[0]
    if "-" not in said:
        return said
    apart = " ".join(said.rsplit("-", 1))
    return next((each for each in literal.wordings if each.startswith(apart)), said)
