"""The tense and the number in which a sentence says each node.

The words give the forms, and the graph settles what they leave open: which words are predicates,
what their subjects are, and which clause is the main one. Deriving hints, checking them and mending
a sentence all read it here, so they cannot disagree.
"""

from collections.abc import Collection, Iterable
from functools import cached_property
from itertools import islice

from fairseq_amr.english import noun_number
from fairseq_amr.english.noun_number import Noun, Number, number_of
from fairseq_amr.english.stems import lemmas
from fairseq_amr.english.tense import UNCLEAR, Clauses, Reading
from fairseq_amr.english.tense_finite import Head, before
from fairseq_amr.english.tense_words import AUXILIARIES, MARKS, RELATIVES, is_adverb
from fairseq_amr.graph.graph import Edge
from fairseq_amr.graph.hints import main_clauses
from fairseq_amr.graph.inventory import PRONOUNS
from fairseq_amr.graph.roles import ARGUMENT, NUMBERED_ROLE, heads_a_clause, uninverted
from fairseq_amr.grounding.concepts import Kind
from fairseq_amr.grounding.evidence import Evidence
from fairseq_amr.grounding.vocabulary import FUNCTION_WORDS

_SUBJECTS = (":ARG0", ":ARG1", ":ARG2", ":domain")
_COPULAR_FRAMES = ("have-degree", "have-org-role", "have-rel-role")  # said by their :ARG2
_MODALS = ("obligate", "permit", "possible", "recommend", "seem")  # their argument has the subject
_ADVERBIAL = ("have-degree", "have-quant", "possible", "say")  # "so", "maybe", "according to"
_CONJUNCTIONS = ("and", "or", "contrast")
_MOST_BRANCHES = 12  # of one node that are read

Said = tuple[int, Reading]  # the place of a word that says a node, and how its clause reads


class Inflections:
    """Reads the forms of one sentence's words, once the matcher has found them."""

    def __init__(self, evidence: Evidence) -> None:
        self.evidence, self.clauses = evidence, Clauses(evidence.words)
        self._index, self._words = evidence.index, evidence.words
        self._tenses: dict[tuple[int, int], Reading] = {}

    @cached_property
    def main_clauses(self) -> frozenset[int]:
        return frozenset(main_clauses(self._index.graph))

    def speaker_of(self, node: int) -> int:
        """Return the node whose word says this one too: `teach`, for a person who is a teacher."""
        index, label = self._index, self._index.label(node)
        if label in _COPULAR_FRAMES:
            return index.child(node, ":ARG2") or node
        is_unsaid = not self.evidence.spans.get(node) and index.child(node, ":name") is None
        if label in ("person", "thing") and is_unsaid:
            for _, role, target in index.outgoing[node]:
                if _is_relative(role):
                    is_frame = index.label(target) in _COPULAR_FRAMES
                    return (index.child(target, ":ARG2") or node) if is_frame else target
        return node

    def bearer_of(self, node: int) -> int:
        """Return the node whose verb shows this one's tense, which is nearly always itself.

        In "maybe she left" and "she ran so fast that she fell", the top node has no verb.
        """
        index, label = self._index, self._index.label(node)
        inner = index.child(node, ":ARG1")
        if inner is None or label not in _ADVERBIAL or node not in self._lacking_verbs:
            return node
        said = [self._words[place] for place in self.places(node)]
        if self.is_verbless(node) or any(w in AUXILIARIES or label in lemmas(w) for w in said):
            return node
        relatives = (edge.target for edge in index.outgoing[inner] if _is_relative(edge.role))
        return next((each for each in (inner, *relatives) if self._is_finite(each)), node)

    def places(self, node: int) -> list[int]:
        """List the places of the words that may head a node's phrase, the surest first."""
        spans = self.evidence.spans.get(self.speaker_of(node), ())
        ranked = sorted(spans, key=lambda span: -span.strength)
        return list(dict.fromkeys(span.start for span in ranked if span.places))

    def head_word(self, node: int) -> int | None:
        return next(iter(self.places(node)), None)

    def places_of_phrase(self, node: int) -> Collection[int]:
        """List the places of a node's own words, or else of those below it, such as its name's."""
        return self.places(node) or self._places_below([node], -1)

    def clauses_of(self, node: int) -> list[Said]:
        """Read each word that may say a node, or else the copula that stands for its verb."""
        if self.is_verbless(node):
            return self._spare_copulas
        places = self.places(node)
        worded = [each for each in places if self._words[each] not in MARKS]  # quotes say `say`
        return [(place, self.tense(node, place)) for place in worded or places]

    def is_verbless(self, node: int) -> bool:
        """Tell whether a main clause has a verb that is no node: "The keys were on the table"."""
        return node in self._lacking_verbs and bool(self._spare_copulas)

    def tense(self, node: int, place: int) -> Reading:
        """Read the clause of a node, if the word at a place says it."""
        if (node, place) not in self._tenses:
            head = self._head(node, place)
            reading = self.clauses.read(head, self._conjunct(node, place)) if head else UNCLEAR
            self._tenses[node, place] = reading
        return self._tenses[node, place]

    def is_bare_verb(self, node: int, place: int) -> bool:
        """Tell whether a main verb follows its subject with no auxiliary, in whatever form."""
        head = self._head(node, place)
        if head is None or head.tags(self._words).isdisjoint({"VB", "VBZ", "VBD"}):
            return False
        return head.is_main and before(self._words, place) in head.subjects

    def noun(self, node: int, place: int) -> Noun | None:
        """Describe the word at a place as a node's noun, or return None if it cannot be that."""
        concept, speaker = self._index.concepts[node], self.speaker_of(node)
        is_thing = concept.kind is Kind.OPEN and not _is_relative(concept.role)
        is_verb = self.tense(speaker, place).finite == place
        is_grammar = not FUNCTION_WORDS.isdisjoint({concept.text, self._words[place]})
        is_attribute = concept.role == ":mod" and place + 1 in self.places(concept.parent)
        if not is_thing or is_verb or is_grammar or is_attribute:
            return None
        following = self.evidence.owners.get(place + 1, set())
        edges = self._index.outgoing[node]
        return Noun(
            place,
            modifiers=self._places_below((edge.target for edge in edges), node),
            may_modify=any(self.tense(each, place + 1).finite < 0 for each in following),
            may_be_verb=speaker != node or any(heads_a_clause(edge.role) for edge in edges),
        )

    def number(self, node: int, place: int) -> Number:
        """Read the number of a node, if the word at a place says it."""
        noun = self.noun(node, place)
        return number_of(self._words, noun) if noun else noun_number.UNCLEAR

    def arguments(self, node: int) -> list[int]:
        """List the nodes that could be the subject of a node's clause."""
        index = self._index
        found = [edge.target for edge in self._edges(node) if edge.role in _SUBJECTS]
        if index.label(node) in _MODALS:
            found += [e.target for each in found for e in self._edges(each) if e.role in _SUBJECTS]
        return found

    def top_of_list(self, node: int) -> int:
        """Return the `and` or the `or` that a node is an item of, or else the node."""
        _, _, role, parent, _ = self._index.concepts[node]
        is_item = NUMBERED_ROLE.fullmatch(role) and self._index.label(parent) in ("and", "or")
        return parent if is_item else node

    def conjuncts(self, node: int) -> list[int]:
        """List the other nodes that "and", "or" or "but" joins a node to."""
        index, top = self._index, node
        while index.label(index.concepts[top].parent) in _CONJUNCTIONS:
            top = index.concepts[top].parent
        queue = [top]
        for each in islice(queue, _MOST_BRANCHES):
            if index.label(each) in _CONJUNCTIONS:
                edges = index.outgoing[each][:_MOST_BRANCHES]
                queue += (e.target for e in edges if e.role.startswith((":op", ":ARG")))
        return [
            n
            for n in dict.fromkeys(queue[:_MOST_BRANCHES])
            if n != node and index.label(n) not in _CONJUNCTIONS
        ]

    def _is_finite(self, node: int) -> bool:
        return any(self.tense(node, place).finite >= 0 for place in self.places(node))

    @cached_property
    def _lacking_verbs(self) -> set[int]:
        return {n for n in self.main_clauses if not (self._is_finite(n) or self._is_command(n))}

    @cached_property
    def _spare_copulas(self) -> list[Said]:
        """List the finite forms of "be" that belong to no node."""
        if not (copulas := self.clauses.copulas()):
            return []
        nodes = (n for n, concept in enumerate(self._index.concepts) if not concept.constant)
        taken = {self.tense(node, place).finite for node in nodes for place in self.places(node)}
        return [(place, reading) for place, reading in copulas if reading.finite not in taken]

    def _edges(self, node: int) -> list[Edge]:
        """List a node's edges, with those that it shares with the other items of its list."""
        outgoing, top = self._index.outgoing, self.top_of_list(node)
        return outgoing[node][:_MOST_BRANCHES] + outgoing[top][:_MOST_BRANCHES] * (top != node)

    def _is_command(self, node: int) -> bool:
        modes = (self._index.label(e.target) for e in self._edges(node) if e.role == ":mode")
        return "imperative" in modes

    def _head(self, node: int, place: int) -> Head | None:
        """Describe a node as the head of a clause, or return None if it cannot be one."""
        index, concept, word = self._index, self._index.concepts[node], self._words[place]
        arrival, is_main = index.concepts[self.top_of_list(node)], node in self.main_clauses
        has_domain = any(edge.role == ":domain" for edge in self._edges(node))
        has_arguments = any(ARGUMENT.fullmatch(edge.role) for edge in self._edges(node))
        is_clause = is_main or has_domain or has_arguments or _is_relative(arrival.role)
        is_conjunction = concept.text in ("and", "or") or (
            concept.text in ("cause", "contrast") and concept.text not in lemmas(word)
        )
        is_entity = concept.text in PRONOUNS or concept.kind is Kind.TYPE
        if is_conjunction or is_entity or self._is_command(node):
            return None
        if not (is_clause or self._follows_relative(place)):
            return None
        is_modifier = not is_main and (arrival.role == ":mod" or bool(uninverted(arrival.role)))
        outside = (":ARG0", ":domain") if concept.text in _COPULAR_FRAMES else _SUBJECTS
        inside = (edge.target for edge in index.outgoing[node] if edge.role not in outside)
        agent = index.child(node, ":ARG0")
        return Head(
            place,
            lemma=concept.text.partition("-")[0],
            is_main=is_main,
            is_modifier=is_modifier,
            is_verb=self.speaker_of(node) == node and (has_arguments or not has_domain),
            subjects=self._places_below(self.arguments(node), node),
            modifiers=self._places_below(inside, node),
            described=self.places(arrival.parent) if is_modifier else (),
            agent=() if agent is None else self.places_of_phrase(agent),
        )

    def _follows_relative(self, place: int) -> bool:
        """Tell whether a word may end "who is deaf", which a graph writes like "the deaf man"."""
        is_near = any(self._words[each] in RELATIVES for each in range(place - 4, place - 1))
        return is_near and not is_adverb(self._words[place])

    def _places_below(self, tops: Iterable[int], avoiding: int) -> set[int]:
        tops = [top for top in tops if top != avoiding][:_MOST_BRANCHES]
        nodes = {each for top in tops for each in self._index.branch(top, avoiding)}
        spans = (span for each in nodes for span in self.evidence.spans.get(each, ()))
        return {place for span in spans for place in span.places}

    def _conjunct(self, node: int, place: int) -> Said | None:
        """Read the nearest earlier word that a node's word is coordinated with."""
        earlier = [
            (n, each) for each in self.conjuncts(node) for n in self.places(each) if n < place
        ]
        if not earlier:
            return None
        first, other = max(earlier)
        return first, self.tense(other, first)


def _is_relative(role: str) -> bool:
    return ARGUMENT.fullmatch(uninverted(role) or "") is not None
