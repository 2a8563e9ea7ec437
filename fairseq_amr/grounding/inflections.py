"""The tense and the number in which a sentence says each node.

The words give the forms, and the graph settles what they leave open: which words are predicates,
what their subjects are, and which clause is the main one. Deriving hints and checking them both
read a sentence here, so they cannot disagree.
"""

from collections.abc import Iterable
from functools import cached_property

from fairseq_amr.english import noun_number
from fairseq_amr.english.noun_number import Noun, Number, number_of
from fairseq_amr.english.stems import lemmas
from fairseq_amr.english.tense import UNCLEAR, Clauses, Reading
from fairseq_amr.english.tense_finite import Head
from fairseq_amr.english.tense_words import RELATIVES, is_adverb
from fairseq_amr.graph.hints import main_clauses
from fairseq_amr.graph.inventory import PRONOUNS
from fairseq_amr.graph.roles import ARGUMENT, NUMBERED_ROLE, heads_a_clause, uninverted
from fairseq_amr.grounding.concepts import Kind
from fairseq_amr.grounding.evidence import Evidence

_SUBJECTS = (":ARG0", ":ARG1", ":ARG2", ":domain")
_COPULAR_FRAMES = ("have-degree", "have-org-role", "have-rel-role")  # said by their :ARG2
_MODALS = ("obligate", "possible", "seem")  # their subject is that of their argument
_MOST_BRANCHES = 12  # of one node that are read


class Inflections:
    """Reads the forms of one sentence's words, once the matcher has found them."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence, self._index, self._words = evidence, evidence.index, evidence.words
        self._clauses = Clauses(evidence.words)
        self._tenses: dict[tuple[int, int], Reading] = {}

    @cached_property
    def main_clauses(self) -> frozenset[int]:
        return frozenset(main_clauses(self._index.graph))

    @cached_property
    def copulas(self) -> list[Reading]:
        return self._clauses.copulas()

    def speaker_of(self, node: int) -> int:
        """Return the node whose word says this one too: `teach`, for a person who is a teacher."""
        index, label = self._index, self._index.label(node)
        if label in _COPULAR_FRAMES:
            return index.child(node, ":ARG2") or node
        is_unsaid = not self._evidence.spans.get(node) and index.child(node, ":name") is None
        if label in ("person", "thing") and is_unsaid:
            for _, role, target in index.outgoing[node]:
                if _is_relative(role):
                    is_frame = index.label(target) in _COPULAR_FRAMES
                    return (index.child(target, ":ARG2") or node) if is_frame else target
        return node

    def places(self, node: int) -> list[int]:
        """List the places of the words that may head a node's phrase."""
        spans = self._evidence.spans.get(self.speaker_of(node), ())
        return list(dict.fromkeys(span.start for span in spans if span.places))

    def tense(self, node: int, place: int) -> Reading:
        """Read the clause of a node, if the word at a place says it."""
        if (node, place) not in self._tenses:
            head = self._head(node, place)
            reading = self._clauses.read(head, self._conjunct(node, place)) if head else UNCLEAR
            self._tenses[node, place] = reading
        return self._tenses[node, place]

    def number(self, node: int, place: int) -> Number:
        """Read the number of a node, if the word at a place says it."""
        index, concept, speaker = self._index, self._index.concepts[node], self.speaker_of(node)
        is_thing = concept.kind is Kind.OPEN and not _is_relative(concept.role)
        if not is_thing or self.tense(speaker, place).finite == place:
            return noun_number.UNCLEAR
        following = self._evidence.owners.get(place + 1, set())
        edges = index.outgoing[node]
        noun = Noun(
            place,
            modifiers=self._places_below((edge.target for edge in edges), node),
            may_modify=any(self.tense(each, place + 1).finite < 0 for each in following),
            may_be_verb=speaker != node or any(heads_a_clause(edge.role) for edge in edges),
        )
        return number_of(self._words, noun)

    def _head(self, node: int, place: int) -> Head | None:
        """Describe a node as the head of a clause, or return None if it cannot be one."""
        index, concept = self._index, self._index.concepts[node]
        top = self._top_of_list(node)
        own = index.outgoing[node][:_MOST_BRANCHES]
        edges = own + (index.outgoing[top][:_MOST_BRANCHES] if top != node else [])
        role, is_main = index.concepts[top].role, node in self.main_clauses
        is_modifier = not is_main and (role == ":mod" or uninverted(role) is not None)
        has_domain = any(edge.role == ":domain" for edge in edges)
        has_arguments = any(ARGUMENT.fullmatch(edge.role) for edge in edges)
        is_command = any((e.role, index.label(e.target)) == (":mode", "imperative") for e in edges)
        is_conjunction = concept.text == "cause" and "cause" not in lemmas(self._words[place])
        if is_command or is_conjunction or concept.text in PRONOUNS or concept.kind is Kind.TYPE:
            return None
        if not (
            is_main or has_domain or has_arguments or _is_relative(role) or self._follows_who(place)
        ):
            return None
        subjects = [edge.target for edge in edges if edge.role in _SUBJECTS]
        if concept.text in _MODALS:
            subjects += [e.target for each in subjects for e in index.outgoing[each][:2]]
        is_frame = concept.text in _COPULAR_FRAMES
        outside = (":ARG0", ":domain") if is_frame else _SUBJECTS
        described = self._evidence.spans.get(index.concepts[top].parent, ()) if is_modifier else ()
        return Head(
            place,
            lemma=concept.text.partition("-")[0],
            is_main=is_main,
            is_modifier=is_modifier,
            is_verb=self.speaker_of(node) == node and (has_arguments or not has_domain),
            subjects=self._places_below(subjects, node),
            modifiers=self._places_below((e.target for e in own if e.role not in outside), node),
            described={each for span in described for each in span.places},
        )

    def _follows_who(self, place: int) -> bool:
        is_near = any(self._words[each] in RELATIVES for each in range(place - 4, place - 1))
        return is_near and not is_adverb(self._words[place])

    def _top_of_list(self, node: int) -> int:
        """Return the `and` or the `or` that a node is an item of, or else the node."""
        _, _, role, parent, _ = self._index.concepts[node]
        is_item = NUMBERED_ROLE.fullmatch(role) and self._index.label(parent) in ("and", "or")
        return parent if is_item else node

    def _places_below(self, tops: Iterable[int], avoiding: int) -> set[int]:
        tops = [top for top in tops if top != avoiding][:_MOST_BRANCHES]
        nodes = {each for top in tops for each in self._index.branch(top, avoiding)}
        spans = (span for each in nodes for span in self._evidence.spans.get(each, ()))
        return {place for span in spans for place in span.places}

    def _conjunct(self, node: int, place: int) -> tuple[int, Reading] | None:
        """Return the place and the reading of the nearest earlier item of a node's list."""
        parent = self._index.concepts[node].parent
        if self._index.label(parent) not in ("and", "or", "contrast"):
            return None
        edges = self._index.outgoing[parent][:_MOST_BRANCHES]
        items = (e.target for e in edges if e.role.startswith((":op", ":ARG")) and e.target != node)
        earlier = [(each, item) for item in items for each in self.places(item) if each < place]
        if not earlier:
            return None
        first, item = max(earlier)
        return first, self.tense(item, first)


def _is_relative(role: str) -> bool:
    return ARGUMENT.fullmatch(uninverted(role) or "") is not None
