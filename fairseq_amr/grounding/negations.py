"""Which word says which negation. Each negation needs a negative word or affix of its own."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import islice

from fairseq_amr.english.derivation import is_opposite
from fairseq_amr.english.negation import NEGATOR, negated_base
from fairseq_amr.english.stems import lemmas, stem
from fairseq_amr.grounding import wordings
from fairseq_amr.grounding.content import Item
from fairseq_amr.grounding.evidence import Evidence, Span
from fairseq_amr.grounding.rules import DERIVED, LIKELY
from fairseq_amr.grounding.synonyms import other_words

# Also as tokenisers and quick typists leave them.
_NEGATOR = re.compile(
    rf"{NEGATOR.pattern}|n ['’] t\b|\b(?:ha[sd]|have|were|[cw]ould|should|ai)nt\b", re.IGNORECASE
)
_BEFORE_THEIR_NEGATOR = frozenset({"possible", "recommend", "obligate"})  # "could not"
_WITH_A_TAG = frozenset({"request-confirmation", "truth-value", "amr-choice", "instead-of", "lack"})
_ABLE = ("able", "ible", "ably", "ibly", "bility")
# "Do not think that it is" says "think that it is not", and "must not" says "not permitted".
_TRANSPARENT = _BEFORE_THEIR_NEGATOR | {
    *("think", "believe", "want", "seem", "appear", "suppose", "expect", "permit", "likely"),
    *("need", "capable", "go", "do", "have"),
}
_NEGATES_THE_MODAL = {
    "possible": re.compile(r"\b(can ?not|ca ?n't|cant|could ?n[o']t|not able|not possible)\b"),
    "obligate": re.compile(r"\b(need ?n[o']t)\b|n[o']t (have|need) to\b"),
}
_NEGATES_THE_VERB = {
    "possible": re.compile(r"\bmight ?n[o']t\b"),
    "obligate": re.compile(r"\bmust ?n[o']t\b"),
}
_CONNECTIVES = ("cause", "have-condition", "have-concession")
_BEFORE_A_GAP = ("but", "and", ",")  # "I asked you to play jazz, not to order rice"
_TO_THE_VERB = 3  # words after a "not" in which its verb stands
_MOST_TRIED = 20
_NEAREST = 3  # negative words on each side of a concept that are tried for it


def is_negative_form(word: str, concept: str) -> bool:
    """Tell whether a word is a concept with a negative affix.

    >>> [is_negative_form(*pair) for pair in [("unable", "possible"), ("improved", "prove")]]
    [True, False]
    """
    base = negated_base(word)
    if not base or stem(word) == stem(concept) or concept in lemmas(word):
        return False
    if concept == "possible":  # "invisible" is "not possible to see"
        return not word.startswith(("under", "dis")) and word.endswith(_ABLE)
    is_kin = base[:3] == concept[:3] or concept in lemmas(base) or base in other_words(concept)
    if not is_kin or word.startswith(("under", "unit", "univ", "unif", "unio", "uniq")):
        return False
    is_derived = word.endswith((*_ABLE, "ent", "ence", "ency", "ity", "ily")) and word[:3] != "dis"
    prefixes = ("un", "non", "disar", "disor", "discon", "disus", "disprop")
    return is_opposite(word) or is_derived or word.startswith(prefixes)


class Negations:
    def __init__(self, evidence: Evidence, items: Sequence[Item]) -> None:
        self._evidence, self._items = evidence, items
        self._words, self._index = evidence.words, evidence.index
        self.spans: dict[Item, Span] = {}
        self._by_head: dict[int, list[Item]] = {}
        for item in items:
            self._by_head.setdefault(item.head, []).append(item)
        self._free = {span.start: span for span in self._negators()}
        self._affixed = self._negative_forms()
        for item in items:
            self._take_affix(item)
        reply = self._free.pop(0, None) if self._words.has(0, ("no", ",")) else None
        self._take_nearest(self._free)
        unmatched = (item for item in items if item not in self.spans)
        if reply and not any(item.head in evidence.spans for item in unmatched):
            self._take_nearest({0: reply})  # "No, ..." negates no word of its sentence
        weak = evidence.find(wordings.WEAK_NEGATORS, LIKELY)
        taken = {span.start for span in self.spans.values()}
        self._take_nearest(
            {s.start: s for s in weak if self._is_unclaimed(s) and s.start not in taken}
        )
        self._share_among_conjuncts()

    def added(self) -> list[Span]:
        """List the negative words that no negation of the graph accounts for."""
        spare = [span for span in self._free.values() if not self._is_empty(span)]
        tags = sum(concept.text in _WITH_A_TAG for concept in self._index.concepts)
        reversing = self._evidence.unexplained(self._evidence.find(wordings.REVERSING))
        affixed = (Span(place, place + 1) for place in self._affixed)
        return [*spare[: max(len(spare) - tags, 0)], *affixed, *reversing]

    def _negators(self) -> Iterator[Span]:
        starts = self._words.starts
        for found in _NEGATOR.finditer(self._words.sentence):
            first, last = (bisect_right(starts, n) - 1 for n in (found.start(), found.end() - 1))
            if self._is_unclaimed(span := Span(first, last + 1)):
                yield span

    def _is_unclaimed(self, span: Span) -> bool:
        """Tell whether a negative word is free, unlike the "no" of a name or of "no more than"."""
        word, index = self._words[span.start], self._index
        labels = {index.label(node) for node in self._evidence.owners.get(span.start, ())}
        if word == "without" and ":prep-without" in index.counts:
            return False
        return not any(
            label in (*wordings.BOUNDS, "0", *lemmas(word)) or word in label.split("-")
            for label in labels
        )

    def _is_empty(self, span: Span) -> bool:
        words, word = self._words, self._words[span.start]
        if word in ("nor", "neither") and self._items:
            return True
        if word == "no" and (words[span.end] == "." or self._repeats_no(span)):
            return words[span.end] != "." or words[span.end + 1].isdigit()  # "no. 3"
        # "Isn't it cold?" asks whether it is, and so does "It is cold, isn't it?"
        opens_question = span.start <= 1 or "," in (words[span.start - 1], words[span.start - 2])
        if opens_question and word.endswith("t") and word != "not" and self._index.asks:
            return True
        return any(
            words.has(span.start - phrase.index(word), phrase)
            for phrase in wordings.EMPTY_NEGATORS
            if word in phrase
        )

    def _repeats_no(self, span: Span) -> bool:
        """One negation is said twice in "has no leaves and no roots"."""
        is_listed = self._words[span.start - 1] in ("and", ",") and "and" in self._index.labels
        return is_listed and any(self._words[each.start] == "no" for each in self.spans.values())

    def _negative_forms(self) -> dict[int, set[int]]:
        """Map each word like "unhappy" to the concepts that it negates, unless a node has it."""
        forms = {}
        for place, nodes in self._evidence.owners.items():
            word = self._words[place]
            labels = [self._index.label(node) for node in nodes if negated_base(word)]
            if labels and all(is_negative_form(word, label) for label in labels):
                forms[place] = nodes
        return forms

    def _take_affix(self, item: Item) -> None:
        for span in self._evidence.spans.get(item.head, ()):
            if item.head in self._affixed.get(span.start, ()):
                del self._affixed[span.start]
                self.spans[item] = Span(span.start, span.start, DERIVED)
                return
        if item.text == "have":  # "windowless"
            owned = self._index.branch(item.head)
            for place in (n for n, nodes in self._affixed.items() if nodes & owned):
                del self._affixed[place]
                self.spans[item] = Span(place, place, DERIVED)
                return

    def _take_nearest(self, free: dict[int, Span]) -> None:
        """Pair negations with negative words, nearest first, and then in order."""
        places = sorted(free)
        pending = [item for item in self._items if item not in self.spans]
        pairs = []
        for number, item in enumerate(pending):
            for span in self._evidence.spans.get(item.head, ()):
                middle = bisect_left(places, span.start)
                for place in places[max(middle - _NEAREST, 0) : middle + _NEAREST]:
                    # "Try not to go" negates the verb that follows.
                    is_late = place > span.start and item.text not in _BEFORE_THEIR_NEGATOR
                    pairs.append((abs(place - span.start) * (4 if is_late else 1), number, place))
        for _, number, place in sorted(pairs):
            item = pending[number]
            if item not in self.spans and place in free and self._may_negate(free[place], item):
                self.spans[item] = free.pop(place)
        for item in (each for each in pending if each not in self.spans):
            for place in islice(free, _MOST_TRIED):
                if self._may_negate(free[place], item):
                    self.spans[item] = free.pop(place)
                    break

    def _may_negate(self, span: Span, item: Item) -> bool:
        """Refuse a negative word that plainly stands on another verb than the negated one."""
        evidence = self._evidence
        twins = (self.spans[each] for each in self._by_head[item.head] if each in self.spans)
        if any(twin.places for twin in twins):  # a second negation is an affix: "not unkind"
            return False
        if self._reverses_a_modal(span, item):
            return False
        own = [each.start for each in evidence.spans.get(item.head, ()) if each.strength > LIKELY]
        if not own or span.start in own:
            return True
        if span.strength <= LIKELY:
            return any(0 < start - span.start <= _TO_THE_VERB + 2 for start in own)
        if item.text in _CONNECTIVES:  # "not because he smoked", but never "because he did not"
            return any(span.start < n and self._words[n - 1] != "," for n in own)
        if self._words[span.start] == "without":
            is_echo = min(own) < span.start and self._index.counts[item.text] == 1
            return (max(own) > span.start and not is_echo) or item.text in _TRANSPARENT
        if self._words[span.start] == "not" and self._words[span.start - 1] in _BEFORE_A_GAP:
            return True
        if not self._words[span.end - 1].endswith("t") or span.end - 2 in own:  # "could not"
            return True
        for place in range(span.end, span.end + _TO_THE_VERB):
            if nodes := evidence.owners.get(place):
                return item.head in nodes or not all(self._is_rival(n, item) for n in nodes)
        return True

    def _reverses_a_modal(self, span: Span, item: Item) -> bool:
        """Tell "cannot" from "might not", and "must not" from "need not"."""
        index, words = self._index, self._words
        phrase = " ".join(words[place] for place in range(span.start - 1, span.end + 2))
        if wrong := _NEGATES_THE_VERB.get(item.text):
            return wrong.search(phrase) is not None
        modal = index.concepts[item.head].parent
        wrong = _NEGATES_THE_MODAL.get(index.label(modal))
        is_verb = index.concepts[item.head].role in (":ARG1", ":ARG2")
        return bool(wrong and is_verb and modal not in self._by_head and wrong.search(phrase))

    def _is_rival(self, node: int, item: Item) -> bool:
        """Tell whether a node is a verb whose negation would mean something else."""
        index = self._index
        return node not in self._by_head and all(
            index.label(each) not in _TRANSPARENT
            and any(edge.role in (":ARG0", ":ARG1") for edge in index.outgoing[each])
            for each in (node, item.head)
        )

    def _share_among_conjuncts(self) -> None:
        """One "not" can negate both verbs of "did not eat or sleep"."""
        if "or" not in self._words:
            return
        concepts = self._index.concepts
        said = {concepts[item.head].parent: span for item, span in self.spans.items()}
        for item in self._items:
            parent = concepts[item.head].parent
            is_conjunct = self._index.label(parent) in ("and", "or")
            if is_conjunct and item not in self.spans and parent in said:
                self.spans[item] = said[parent]._replace(strength=LIKELY)
