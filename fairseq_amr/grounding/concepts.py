"""What matching needs to know of each node: its text, and how freely it may be linked.

>>> from fairseq_amr.graph.line import decode_line
>>> graph = decode_line("( visit-01 :ARG1 ( city :name ( name :op1 Oslo ) ) )".split())
>>> [(concept.text, concept.kind.name) for concept in concepts_of(graph)]
[('visit', 'OPEN'), ('city', 'TYPE'), ('name', 'SILENT'), ('oslo', 'NAME')]
"""

import re
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from fairseq_amr.english.sentence import pieces, plain
from fairseq_amr.english.stems import stem
from fairseq_amr.graph.graph import Graph, Node
from fairseq_amr.graph.inventory import FEATURE_ROLES, PRONOUNS, is_structure
from fairseq_amr.graph.normalize import without_sense
from fairseq_amr.grounding.wordings import RELATIONS

_QUESTION = (":mode", "interrogative")  # the one mode with a word of its own: "whether"
_REACH = 4  # words from a verb to its particle


class Kind(Enum):
    OPEN = auto()  # any word may say it
    CLOSED = auto()  # only a word that a rule offers: pronouns, numbers, negation
    NAME = auto()  # a part of a name
    TYPE = auto()  # the type of a named entity, said by its own word or not at all
    SILENT = auto()  # structure, which no word says


class Concept(NamedTuple):
    text: str  # lower-cased, without its sense
    kind: Kind
    role: str  # of the edge that first reaches the node; empty for the root
    parent: int  # that edge's source; -1 for the root
    constant: bool


def concepts_of(graph: Graph) -> list[Concept]:
    arrivals = {edge.target: edge for edge in reversed(graph.edges) if edge.target}
    named = {edge.source for edge in graph.edges if edge.role == ":name"}
    inner = {edge.source for edge in graph.edges}
    concepts: list[Concept] = []
    for index, node in enumerate(graph.nodes):
        parent, role, _ = arrivals.get(index, (-1, "", 0))
        text = without_sense(node).lower()
        is_frame = index in inner and (_is_frame(text) or (text, role) == ("name", ":name"))
        is_grammar = node.constant and role in FEATURE_ROLES and (role, text) != _QUESTION
        if is_frame or is_grammar:
            kind = Kind.SILENT
        elif index in named:
            kind = Kind.TYPE
        elif role.startswith(":op") and node.constant and concepts[parent].text == "name":
            kind = Kind.NAME
        else:
            kind = Kind.CLOSED if _is_closed(node, text) else Kind.OPEN
        concepts.append(Concept(text, kind, role, parent, node.constant))
    return concepts


def _is_frame(text: str) -> bool:
    """Tell whether a concept is structure that no word says, as "if" says `have-condition`."""
    return is_structure(text) and text not in RELATIONS


def _is_closed(node: Node, text: str) -> bool:
    is_number = node.constant and re.fullmatch(r"-|-?[0-9.]+", text) is not None
    return is_number or text in PRONOUNS or text in ("amr-unknown", "interrogative")


def add_particles(
    concept: Concept, words: Sequence[str], span: range, owners: dict[int, int]
) -> None:
    """Link the further words of a concept such as `give-up`, which may stand apart from `span`.

    `owners` holds the node of each linked word, and is changed.
    """
    parts = [stem(part) for part in pieces(concept.text)]
    if concept.kind is not Kind.OPEN or len(parts) < 2 or len(span) > 1:
        return

    def stem_at(word: int) -> str:
        return stem(plain(words[word]))

    if stem_at(span.start) not in parts:
        return
    head = parts.index(stem_at(span.start))
    before = range(span.start - 1, max(span.start - head - 2, -1), -1)
    after = range(span.stop, min(span.stop + _REACH, len(words)))
    for others, near in ((parts[:head], before), (parts[head + 1 :], after)):
        for part in others:
            free = [word for word in near if stem_at(word) == part and word not in owners]
            owners.update(dict.fromkeys(free[:1], owners[span.start]))
