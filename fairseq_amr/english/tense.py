"""The tense of a clause, read from its auxiliaries and the form of its verb, with no tagger.

A reading has two parts. `sure` is the tense to teach a model, and is None wherever the words leave
a doubt. `possible` holds every tense that they do not rule out, and is what a check must accept.

>>> from fairseq_amr.english.sentence import Words
>>> clauses = Clauses(Words("She has not been told that it will soon close."))
>>> told, close = clauses.read(Head(4)), clauses.read(Head(9))
>>> told.sure, sorted(told.possible), close.sure
('past', ['past', 'present'], 'future')
"""

from bisect import bisect
from functools import cached_property
from typing import NamedTuple

from fairseq_amr.english.sentence import Words
from fairseq_amr.english.tense_finite import Head, after, before, is_finite, opens_clause
from fairseq_amr.english.tense_words import (
    AUXILIARIES,
    COORDINATORS,
    DETERMINERS,
    FUTURE,
    MARKS,
    PAST,
    PRESENT,
    QUESTION_WORDS,
    RELATIVES,
    SUBJECT_PRONOUNS,
    SUBORDINATORS,
    TENSES,
    is_adverb,
    tags_of,
    takes_bare_verb,
)
from fairseq_amr.english.words import word_set


class Reading(NamedTuple):
    sure: str | None = None
    possible: frozenset[str] = frozenset(TENSES)
    finite: int = -1  # the place of the word that carries the tense, if there is one

    @classmethod
    def of(cls, tense: str, finite: int, *also: str) -> "Reading":
        return cls(tense, frozenset({tense, *also}), finite)


UNCLEAR = Reading()
_TAKES = {"be": {"VBG", "VBN"}, "get": {"VBN"}, "have": {"VBN"}, "do": {"VB"}, "modal": {"VB"}}
_NONFINITE = {"be": "be", "been": "be", "being": "be", "having": "have"}
_GET = word_set("get gets got gotten getting")
_BEFORE_IS = QUESTION_WORDS | word_set("he she it that there here everyone everything nothing")
_INVERTING = word_set("never nor neither rarely seldom")
_SIMPLE = {PAST: {"VBD"}, PRESENT: {"VB", "VBZ"}, FUTURE: set()}
_GOING = word_set("going gonna")
_SENTENCE_ENDS = word_set(". ! ? ; :") | {""}
_LONGEST_SUBJECT = 14  # words between an inverted auxiliary and its verb
_LONGEST_GAP = 9  # words between a copula and its noun


class Clauses:
    """Reads the clauses of one sentence."""

    def __init__(self, words: Words) -> None:
        self._words = words
        self._groups: list[Reading] = []
        self._stops = [place for place, word in enumerate(words) if word in (".", "!", "?")]

    def read(self, head: Head, conjunct: tuple[int, Reading] | None = None) -> Reading:
        """Read the clause of a verb, a modal, or the complement of a copula.

        `conjunct` is the place and the reading of an earlier head that it is coordinated with.
        """
        if self.kind_of_auxiliary(head.place) == "modal":
            reading = self._of_auxiliary(head.place)
        elif grouped := self._after_auxiliary(head) or self._after_copula(head):
            reading = grouped if self._is_own(grouped, head) else UNCLEAR
        else:
            shared = conjunct and self._coordinated(head, *conjunct)
            reading = self._inverted(head) or shared or self._simple(head)
        if PRESENT in reading.possible and not head.is_main:  # "when it rains" may be tomorrow
            return reading._replace(possible=reading.possible | {FUTURE})
        return reading

    def copulas(self) -> list[tuple[int, Reading]]:
        """Find each "be" that is the last auxiliary of a finite clause, and read that clause."""
        words, kind = self._words, self.kind_of_auxiliary
        places = (n for n in range(len(words)) if kind(n) == "be" and kind(after(words, n)) != "be")
        readings = ((place, self._of_group(place)) for place in places)
        return [(place, reading) for place, reading in readings if reading.finite >= 0]

    def may_have(self, tense: str) -> bool:
        """Tell whether any word of the sentence could be a verb in this tense."""
        for word in self._words:
            if word in AUXILIARIES:
                lemma, own, also = AUXILIARIES[word]
                is_perfect = tense == PAST and (lemma == "have" or word == "'s")
                if tense in (own, *also) or is_perfect:
                    return True
            elif tags_of(word) & _SIMPLE[tense] or (tense == FUTURE and word in _GOING):
                return True
        return False

    def kind_of_auxiliary(self, place: int) -> str | None:
        """Return the kind of auxiliary that a word could be, as a key of `_TAKES`."""
        words, word = self._words, self._words[place]
        if word in ("'s", "'d"):
            verb = words[after(words, place)]
            if word == "'d":
                return "modal"
            if verb in ("been", "got"):
                return "have"
            is_clear = tags_of(verb) == {"VBG"} or words[place + 1] in ("a", "an", "the", "not")
            return "be" if is_clear or words[place - 1] in _BEFORE_IS else None
        if word in AUXILIARIES:
            is_noun = word in ("will", "can", "may", "might") and (
                words[place - 1] in DETERMINERS - {"this", "that", "these", "those", "each"}
                or (words.texts[place].istitle() and not opens_clause(words, place))
            )
            return None if is_noun else AUXILIARIES[word].lemma
        return "get" if word in _GET else _NONFINITE.get(word)

    def _of_auxiliary(self, place: int) -> Reading:
        words, word = self._words, self._words[place]
        (lemma, tense, also), verb = AUXILIARIES[word], after(words, place)
        has_perfect = words[verb] in ("have", "'ve") and "VBN" in tags_of(words[after(words, verb)])
        if lemma == "modal" and tense != FUTURE and has_perfect:  # "must have gone"
            return Reading(finite=place)
        if self.may_be_has(place):
            return Reading(None, frozenset({PAST, PRESENT}), place)
        is_denied = word == "couldn't" or words[place + 1] == "not"
        if word in ("could", "couldn't") and self._is_real and (is_denied or self._is_story):
            tense = PAST
        if word in ("shall", "shan't") and words[place - 1] in ("i", "we"):
            tense = FUTURE
        return Reading(tense, frozenset({tense, *also} if tense else also), place)

    def may_be_has(self, place: int) -> bool:
        """Tell whether a word is a "'s" that could be either, as in "she's eaten"."""
        is_before_participle = "VBN" in tags_of(self._words[after(self._words, place)])
        is_be = self.kind_of_auxiliary(place) == "be"
        return self._words[place] == "'s" and is_be and is_before_participle

    @cached_property
    def _is_real(self) -> bool:
        """Tell whether the sentence is no request, condition or wish, where "could" is no past."""
        return not any(word in self._words for word in ("?", "if", "would", "wish"))

    @cached_property
    def _is_story(self) -> bool:
        tenses = {AUXILIARIES[word].tense for word in self._words if word in AUXILIARIES}
        has_verb = any(tags_of(word) & {"VBD", "VB"} == {"VBD"} for word in self._words)
        return (PAST in tenses or has_verb) and tenses <= {PAST, None}

    def _of_group(self, place: int) -> Reading:
        """Read the auxiliaries that end at a place, as "will have been" does."""
        while len(self._groups) <= place:  # from the left, so that no chain of them recurses
            self._groups.append(self._read_group(len(self._groups)))
        return self._groups[place]

    def _read_group(self, place: int) -> Reading:
        word = self._words[place]
        if word in _NONFINITE or word in _GET or word in ("have", "had", "do"):
            head = Head(place, subjects=[before(self._words, place)])
            if reading := self._after_auxiliary(head) or self._inverted(head):
                return reading
            if word in _GET:
                return self._simple(head)
        if word in ("do", "don't") and opens_clause(self._words, place):
            return UNCLEAR  # an imperative
        return self._of_auxiliary(place) if word in AUXILIARIES else UNCLEAR

    def _after_auxiliary(self, head: Head) -> Reading | None:
        """Read a verb that follows its auxiliary or "to". Return None if it follows neither."""
        previous, tags = before(self._words, head.place), head.tags(self._words)
        if self._words[previous] in ("to", "gonna") and "VB" in tags:
            return self._of_infinitive(previous)
        lemma = self.kind_of_auxiliary(previous)
        if lemma is None or tags.isdisjoint(_TAKES[lemma]):
            return None
        return self._under(lemma, self._of_group(previous), head.place)

    def _under(self, lemma: str, reading: Reading, verb: int) -> Reading:
        """Turn the reading of an auxiliary into that of its verb."""
        words = self._words
        if lemma == "modal" and reading.sure != FUTURE:  # the tense is the modal's own
            return reading._replace(sure=None)
        if lemma == "have" and reading.sure == PRESENT:  # a present in form, it tells of a past
            goes_on = words[verb] == "been" and "VBG" in tags_of(words[after(words, verb)])
            sure = None if goes_on or words[verb] == "got" else PAST
            return Reading(sure, frozenset({PAST, PRESENT}), reading.finite)
        return reading

    def _of_infinitive(self, to: int) -> Reading:
        words = self._words
        verb = to if words[to] == "gonna" else to - 1
        previous = before(words, verb)
        if words[verb] in ("going", "gonna"):
            reading = self._after_auxiliary(Head(verb, "go")) or self._inverted(Head(verb, "go"))
            if reading and reading.sure == PRESENT:
                return Reading.of(FUTURE, reading.finite, PRESENT)
        elif words[verb] == "used" and words[previous] in SUBJECT_PRONOUNS:
            return Reading.of(PAST, verb)
        return UNCLEAR

    def _after_copula(self, head: Head) -> Reading | None:
        for earlier in range(head.place - 1, head.place - _LONGEST_GAP, -1):
            word = self._words[earlier]
            if self.kind_of_auxiliary(earlier) == "be":
                return self._of_group(earlier)
            is_own = word in DETERMINERS or word in ("-", "'s") or earlier in head.modifiers
            if not (is_adverb(word) or (is_own and not head.is_modifier)):
                break
        return None

    def _is_own(self, reading: Reading, head: Head) -> bool:
        """A modifier may follow an auxiliary that is not its own: "they are painted doors"."""
        subject = before(self._words, reading.finite)
        if not head.is_modifier or subject in head.subjects:
            return True
        has_pronoun = self._words[subject] in SUBJECT_PRONOUNS | RELATIVES | QUESTION_WORDS
        return has_pronoun and all(each < head.place for each in head.described)

    def _inverted(self, head: Head) -> Reading | None:
        """Read a word whose auxiliary stands before the subject: "Why did the old man go?"."""
        words, place, tags = self._words, head.place, head.tags(self._words)
        if head.is_modifier:
            return None
        for earlier in range(place - 2, place - _LONGEST_SUBJECT, -1):
            is_governed = takes_bare_verb(words[earlier]) and words[earlier] not in AUXILIARIES
            if words[earlier] in _SENTENCE_ENDS or (is_governed and not head.is_main):
                break
            lemma = self.kind_of_auxiliary(earlier)
            if lemma is None or not self.stands_first(earlier):
                continue
            is_complement = lemma == "be" and tags.isdisjoint({"VBZ", "VBD"})
            is_next = before(words, place) in head.subjects or before(words, place) == earlier + 1
            if (is_complement or tags & _TAKES[lemma]) and (head.is_main or is_next):
                return self._under(lemma, self._of_auxiliary(earlier), place)
        return None

    def stands_first(self, auxiliary: int) -> bool:
        """Tell whether an auxiliary stands before its subject."""
        words = self._words
        if words[auxiliary] not in AUXILIARIES:
            return False
        if words[auxiliary - 1] in _INVERTING and opens_clause(words, auxiliary):
            return True
        if words[auxiliary - 1] in SUBJECT_PRONOUNS or words[auxiliary + 1] in MARKS:
            return False
        stop = bisect(self._stops, auxiliary)
        end = words[self._stops[stop]] if stop < len(self._stops) else ""
        has_pronoun = words[auxiliary + 1] in SUBJECT_PRONOUNS - {"it"}
        if end in (".", "!") and not has_pronoun:
            return False
        if opens_clause(words, auxiliary):  # with no mark at all, it may be "don't go"
            is_command = words[auxiliary] in ("do", "don't", "have")
            return end == "?" or has_pronoun or (words[auxiliary - 1] == "" and not is_command)
        for earlier in range(auxiliary - 1, auxiliary - _LONGEST_GAP, -1):
            word = words[earlier]
            if word in QUESTION_WORDS:
                return end == "?" or opens_clause(words, earlier)
            if word in AUXILIARIES or word in MARKS | SUBORDINATORS | SUBJECT_PRONOUNS:
                break
        return end == "?" and has_pronoun

    def _coordinated(self, head: Head, first: int, reading: Reading) -> Reading | None:
        """Read a word that may share the auxiliary of an earlier one: "will come and see"."""
        words, place, tags = self._words, head.place, head.tags(self._words)
        if words[before(words, place)] not in COORDINATORS | {","}:
            return None
        if reading.finite < 0:
            return UNCLEAR
        has_auxiliary = reading.finite != first
        may_be_participle = has_auxiliary and self._may_be_participle(head, first, reading.finite)
        if tags & {"VBD", "VB"} == {"VBD"} and not may_be_participle:
            return Reading.of(PAST, place)
        if "VBZ" in tags:
            return Reading.of(PRESENT, place)
        if not has_auxiliary and tags & {"VBD", "VB"} == {"VB"} and PRESENT in reading.possible:
            return Reading.of(PRESENT, first)
        if tags & tags_of(words[first]) or tags <= {"NN", "JJ"}:
            # In "is old and cracked" and "will pay and want a receipt" it may have its own tense.
            own = {PAST} if "VBD" in tags else {PRESENT} if "VB" in tags else set()
            return reading._replace(possible=reading.possible | own) if has_auxiliary else reading
        return UNCLEAR

    def _may_be_participle(self, head: Head, first: int, finite: int) -> bool:
        """It is none in "will open it and entered", nor in "Ada is tired and slept"."""
        words, tags = self._words, head.tags(self._words)
        governor = self.kind_of_auxiliary(before(words, first))
        is_plain_verb = tags_of(words[first]) & {"VB", "VBN", "JJ"} == {"VB"}
        is_active = governor == "be" and before(words, finite) in head.agent and "JJ" not in tags
        is_ruled_out = governor in ("modal", "do") or is_plain_verb or is_active
        return "VBN" in tags and not is_ruled_out

    def _simple(self, head: Head) -> Reading:
        """Read a verb that has no auxiliary."""
        tags = head.tags(self._words)
        if not is_finite(self._words, head):
            return UNCLEAR
        if {"VB", "VBD"} <= tags:  # "put"
            subject = before(self._words, head.place)
            word = self._words[subject]
            is_one = subject in head.subjects and tags_of(word) == {"NN"} and not head.is_modifier
            if word in ("he", "she", "it") or (is_one and self._words[subject - 2] in MARKS):
                return Reading.of(PAST, head.place)
            return Reading(None, frozenset({PAST, PRESENT}), head.place)
        return Reading.of(PAST if "VBD" in tags else PRESENT, head.place)
