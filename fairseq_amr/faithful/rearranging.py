"""Rearranges a finished sentence by rule: the passive, the dative, an adjunct's place, "although".

A fine-tuned model is so sure of one order that the others are as unlikely as nonsense. The graph
shows which words are a subject, an object or an adjunct, so rules can move them. A rule passes
over any sentence that is not plainly of its pattern.

>>> from fairseq_amr.graph.line import decode_line
>>> graph = decode_line("( chase :ARG0 ( dog ) :ARG1 ( cat ) :time ( yesterday ) )".split())
>>> print(*rearrangements(graph, "The dog chased the cats yesterday."), sep="\\n")
Yesterday, the dog chased the cats.
The cats were chased by the dog yesterday.
Yesterday, the cats were chased by the dog.
"""

from collections.abc import Iterator

from fairseq_amr.english.inflection import inflections
from fairseq_amr.english.likeness import PREPOSITIONS
from fairseq_amr.english.numbers import CARDINALS, MONTHS, WEEKDAYS
from fairseq_amr.english.passive import in_the_passive
from fairseq_amr.english.tense_words import DEMONSTRATIVES
from fairseq_amr.english.words import word_set
from fairseq_amr.graph.graph import Graph
from fairseq_amr.graph.inventory import PRONOUNS
from fairseq_amr.graph.roles import heads_a_clause, uninverted
from fairseq_amr.grounding.matcher import Matcher
from fairseq_amr.grounding.report import nodes_of_words
from fairseq_amr.grounding.vocabulary import is_ordinary

# The words that may open an adjunct of each kind.
_OPENERS = {
    ":time": word_set(
        "on in at after before when whenever while during yesterday today tomorrow tonight now "
        "last next this every"
    ),
    ":condition": word_set("if unless"),
    ":concession": word_set("although though despite even"),
    ":purpose": word_set("to in"),
    "cause": word_set("because since due"),
}
_MODAL_CONCEPTS = word_set("possible obligate recommend")
_LINKS = word_set("and but or so yet then therefore however also not only just even please")
_QUANTIFIERS = word_set(
    "every each all any no some many few only both either neither nobody nothing none anyone"
)
_PARTICLES = word_set("up off out over")
_DEFINITE = word_set("the this these those my your his her its our their")
_DETERMINERS = _DEFINITE | {"a", "an"}
_NO_PASSIVE = word_set(
    """
    have get want like lack resemble fit suit cost weigh equal mean become marry meet contain
    involve include comprise consist need wish reach enter leave join fear mind last escape survive
    """
)
_DATIVE = word_set("give send show offer lend sell hand pay teach bring owe tell mail award")
_TO_A_PLACE = word_set("send bring mail")  # "sent it to Paris" is not "sent Paris it"
_ALWAYS_CAPITAL = frozenset({"i", *MONTHS, *WEEKDAYS})
# An adjunct that is put after one of these would seem to belong to what it opens.
_INNER_OPENERS = word_set(", but so who which that because to if when while before after")
_LONGEST_PHRASE, _SHORTEST_BEFORE_A_PURPOSE = 7, 4  # in words


def rearrangements(graph: Graph, sentence: str) -> list[str]:
    """List other arrangements of a statement, as far as rules can make them safely."""
    if not (sentence[:1].isupper() and sentence.endswith(".")):
        return []
    matcher = Matcher(graph)
    original = _Sentence(matcher, sentence)
    found = [*original.with_adjunct_moved(), *original.with_although()]
    for each in (*original.passive(), *original.dative()):
        found += (each, *_Sentence(matcher, each).with_adjunct_moved())
    return found


class _Sentence:
    """A sentence whose words know their nodes. Its places end before the full stop."""

    def __init__(self, matcher: Matcher, sentence: str) -> None:
        evidence = matcher.match(sentence).evidence
        self._index, self._words = matcher.index, evidence.words
        self._nodes = nodes_of_words(evidence)
        self._is_plain = not (self._words[0] in _LINKS or any(c in sentence for c in '";(“—?!'))
        self._is_plain &= ". " not in sentence.replace(".m. ", "") and ": " not in sentence
        self._end = len(self._words) - 1
        self._verb = 0
        if self._index.label(0) in _MODAL_CONCEPTS:
            self._verb = self._index.child(0, ":ARG2") or self._index.child(0, ":ARG1") or 0

    def with_adjunct_moved(self) -> Iterator[str]:
        """Move a closing adjunct of the main clause to the front, or an opening one to the end."""
        index, words, end = self._index, self._words, self._end
        if not (self._is_plain and self._is_clause(self._verb)):
            return
        for _, role, top in (e for n in sorted({0, self._verb}) for e in index.outgoing[n]):
            openers = _OPENERS.get(index.label(top) if role == ":ARG1-of" else role)
            inside, outside = self._places(top)
            if not (openers and inside and outside):
                continue
            if outside[-1] < inside[0] and not self._may_be_denied(role, inside):
                start = self._opening(range(outside[-1] + 1, inside[0] + 1), openers)
                stop = start - (words[start - 1] == ",")
                is_whole = stop >= (_SHORTEST_BEFORE_A_PURPOSE if role == ":purpose" else 1)
                if is_whole and not self._has_a_comma_before(stop):
                    yield self._joined(self._text(start, end) + ",", self._text(0, stop))
            elif inside[-1] < outside[0] and words[0] in openers and not self._shares_nodes(top):
                commas = [n for n in range(inside[-1], outside[0]) if words[n] == ","]
                main = [words[place] for place in range(min(commas, default=end) + 1, end)]
                is_one_clause = _INNER_OPENERS.isdisjoint(main) and not self._has_inner_clause(top)
                if main and main[0] not in _LINKS and is_one_clause:
                    yield self._joined(self._text(commas[0] + 1, end), self._text(0, commas[0]))

    def passive(self) -> Iterator[str]:
        index, words = self._index, self._words
        agent, patient = (index.child(self._verb, role) for role in (":ARG0", ":ARG1"))
        verb, subject, thing = self._verb_place(), self._phrase(agent), self._phrase(patient)
        lemma = index.label(self._verb)
        if not (verb and subject and thing and patient) or lemma in _NO_PASSIVE:
            return
        in_a_row = subject.start == 0 and subject.stop <= verb == thing.start - 1
        is_plural = self._is_plural(patient)
        if is_plural is None or not (in_a_row and self._only_adjuncts_from(thing.stop)):
            return
        # "Did not see a cat" is not "a cat was not seen".
        if self._is_negated() and (words[thing.start] not in _DEFINITE or words[0] in ("a", "an")):
            return
        if not is_plural and self._is_bare(patient, thing):  # "makes sense", "lost weight"
            return
        group = [words[place] for place in range(subject.stop, verb + 1)]
        if verbs := in_the_passive(group, lemma, is_plural=is_plural):
            agent_phrase, rest = self._text(0, subject.stop), self._text(thing.stop, self._end)
            yield self._joined(self._text(thing.start, thing.stop), verbs, "by", agent_phrase, rest)

    def with_although(self) -> Iterator[str]:
        """Turn "A, but B" into "Although A, B", if both are statements with subjects."""
        words, places = self._words, self._words.places("but")
        is_contrast = self._index.label(0) == "contrast" and ":mode" not in self._index.counts
        if not (self._is_plain and is_contrast and len(places) == 1):
            return
        (but,) = places
        stop = but - (words[but - 1] == ",")
        has_subject = words[but + 1] in _DETERMINERS | PRONOUNS or words.texts[but + 1].istitle()
        sides = (self._index.child(0, role) for role in (":ARG1", ":ARG2"))
        are_clauses = has_subject and all(side and self._is_clause(side) for side in sides)
        if are_clauses and stop and not self._has_a_comma_before(stop):
            first, second = self._text(0, stop), self._text(but + 1, self._end)
            yield self._joined("although", first + ",", second)

    def dative(self) -> Iterator[str]:
        """Turn "gave the book to the teacher" into "gave the teacher the book", or back."""
        index, verb = self._index, self._verb_place()
        gift, taker = (self._phrase(index.child(self._verb, r)) for r in (":ARG1", ":ARG2"))
        if not (verb and gift and taker and index.label(self._verb) in _DATIVE):
            return
        opening = self._text(0, verb + 1)
        given, to = self._text(gift.start, gift.stop), self._text(taker.start, taker.stop)
        rest = self._text(max(gift.stop, taker.stop), self._end)
        has_to = (gift.start, taker.start) == (verb + 1, gift.stop + 1)
        if has_to and self._words[gift.stop] == "to":
            if self._is_recipient(taker) and given not in DEMONSTRATIVES:
                yield self._joined(opening, to, given, rest)
        elif (taker.start, gift.start) == (verb + 1, taker.stop):
            yield self._joined(opening, given, "to", to, rest)

    def _is_clause(self, node: int) -> bool:
        return any(heads_a_clause(edge.role) for edge in self._index.outgoing[node])

    def _has_inner_clause(self, adjunct: int) -> bool:
        """If so, a closing adjunct seems to belong to that: "he said she left yesterday"."""
        others = self._index.branch(self._verb, avoiding=adjunct) - {0, self._verb, adjunct}
        said = others.intersection(self._nodes)
        return any(map(self._is_clause, said))

    def _is_negated(self) -> bool:
        return any(self._index.child(node, ":polarity") for node in (0, self._verb))

    def _may_be_denied(self, role: str, places: list[int]) -> bool:
        """Tell whether "not" takes in an adjunct: "not every day", "did not come to fight"."""
        is_quantified = any(self._words[place] in _QUANTIFIERS for place in places)
        return self._is_negated() and (role == ":purpose" or is_quantified)

    def _is_bare(self, node: int, phrase: range) -> bool:
        """Tell whether a phrase has no determiner, name, owner or count."""
        roles = {edge.role for edge in self._index.outgoing[node]}
        is_specific = bool(roles & {":name", ":poss", ":quant"})
        return not is_specific and self._words[phrase.start] not in _DETERMINERS | DEMONSTRATIVES

    def _is_recipient(self, phrase: range) -> bool:
        """Tell whether what follows "to" is surely no place, nor an idiom like "to charity"."""
        taker = self._index.child(self._verb, ":ARG2") or 0
        if self._index.label(self._verb) in _TO_A_PLACE:
            return self._index.label(taker) == "person"
        return bool(self._is_plural(taker)) or not self._is_bare(taker, phrase)

    def _has_a_comma_before(self, stop: int) -> bool:
        return any(place < stop for place in self._words.places(","))

    def _below(self, top: int) -> set[int]:
        """Return a node and those below it that nothing else refers to."""
        index = self._index
        branch = index.branch(top, avoiding=self._verb) - {0}
        outer = {
            n for n in branch - {top} if any(e.source not in branch for e in index.incoming[n])
        }
        return branch - set().union(*map(index.branch, outer)) | {top}

    def _shares_nodes(self, top: int) -> bool:
        """If so, a pronoun may come to stand before what it refers to."""
        return self._index.branch(top, avoiding=self._verb) - {0} != self._below(top)

    def _places(self, top: int) -> tuple[list[int], list[int]]:
        """List the places of a branch's words and those of all others. Shared nodes have none."""
        own, branch = self._below(top), self._index.branch(top, avoiding=self._verb) - {0}
        said = [(place, node) for place, node in enumerate(self._nodes) if node is not None]
        return [p for p, n in said if n in own], [p for p, n in said if n not in branch]

    def _opening(self, places: range, openers: frozenset[str]) -> int:
        """Return the place at which an adjunct opens, or 0 if a word before it may belong to it."""
        for place in places:
            if self._words[place] in openers:
                return place
            if self._nodes[place] is None and self._words[place] != ",":
                break
        return 0

    def _verb_place(self) -> int:
        """Return the place of the main verb, or 0 unless it is one word of a statement."""
        places = [place for place, node in enumerate(self._nodes) if node == self._verb]
        is_simple = self._is_plain and len(places) == 1 and ":mode" not in self._index.counts
        return places[0] if is_simple else 0

    def _phrase(self, top: int | None) -> range | None:
        """Return the places of a short noun phrase that is no pronoun and shares no node."""
        index, words = self._index, self._words
        if top is None or index.label(top) in PRONOUNS or len(index.incoming[top]) > 1:
            return None
        roles = [edge.role for node in self._below(top) for edge in index.outgoing[node]]
        inside, outside = self._places(top)
        if not inside or self._shares_nodes(top) or any(map(heads_a_clause, roles)):
            return None
        places = range(inside[0] - (words[inside[0] - 1] in _DETERMINERS), inside[-1] + 1)
        said = {words[place] for place in places}
        has_clause = any(map(uninverted, roles)) and len(places) > len(inside) + 1
        if has_clause or said & {",", *_QUANTIFIERS} or words[places[0]] in PREPOSITIONS:
            return None
        return places if len(places) <= _LONGEST_PHRASE and not {*places} & {*outside} else None

    def _only_adjuncts_from(self, place: int) -> bool:
        """Tell whether an agent may stand here, as it may not before a second object."""
        index = self._index
        others = (e for e in index.outgoing[self._verb] if e.role not in (":ARG0", ":ARG1"))
        is_bare = not any(heads_a_clause(edge.role) or edge.role == ":purpose" for edge in others)
        opens = self._words[place] in PREPOSITIONS.union(*_OPENERS.values()) - {"of", "to", "by"}
        is_particle = self._words[place] in _PARTICLES or (
            self._words[place] in PREPOSITIONS and place + 1 == self._end
        )
        return is_bare and (place == self._end or (opens and not is_particle))

    def _is_plural(self, node: int) -> bool | None:
        """None means that the words do not show it."""
        index = self._index
        if index.label(node) == "and":
            return True
        said = [self._words[place] for place, each in enumerate(self._nodes) if each == node]
        if not said:
            is_person = index.label(node) == "person" and index.child(node, ":name") is not None
            return False if is_person else None
        forms = inflections(index.label(node))
        if said == [forms.get("NNS")] != [forms.get("NN")]:
            return True
        is_counted = index.child(node, ":quant") is not None
        is_clear = said == [forms.get("NN")] and not (is_counted or said[0].endswith("s"))
        return False if is_clear and said[0] not in ("police", "people", "cattle") else None

    def _text(self, start: int, stop: int) -> str:
        """Return some words, without the capital that only opened the sentence."""
        if start >= stop:
            return ""
        text, node = self._words.surface(start, stop), self._nodes[0]
        first, concepts = self._words[0], self._index.concepts
        is_name = node is not None and concepts[node].constant and concepts[node].text[:1].isalpha()
        is_common = (is_ordinary(first) or first in CARDINALS) and first not in _ALWAYS_CAPITAL
        keeps_capital = is_name or not is_common or self._words.texts[0][1:2].isupper()
        return text if start or keeps_capital else text[0].lower() + text[1:]

    def _joined(self, *parts: str) -> str:
        text = " ".join(filter(None, parts))
        # The full stop of "4 p.m." was taken for that of the sentence.
        text = text.replace(" p.m,", " p.m.,").replace(" a.m,", " a.m.,")
        is_capitalised = not text.split()[0].islower()  # "iPhone"
        opening = text[0] if is_capitalised else text[0].upper()
        return opening + text[1:] + "." * (not text.endswith("."))
