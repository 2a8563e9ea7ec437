"""The tense of a clause, read from its auxiliaries and the form of its verb, with no tagger.

A reading has two parts. `sure` is the tense to teach a model, and is None wherever the words leave
a doubt. `possible` holds every tense that they do not rule out, and is what a check must accept.

>>> from fairseq_amr.english.sentence import Words
>>> clauses = Clauses(Words("She has not been told that it will soon close."))
>>> told, close = clauses.read(Head(4)), clauses.read(Head(9))
>>> told.sure, sorted(told.possible), close.sure
('past', ['past', 'present'], 'future')
"""

from typing import NamedTuple

from fairseq_amr.english.sentence import Words
from fairseq_amr.english.tense_finite import Head, before, is_finite, opens_clause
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
_SENTENCE_ENDS = word_set(". ! ? ; :") | {""}
_LONGEST_SUBJECT = 14  # words between an inverted auxiliary and its verb
_LONGEST_GAP = 9  # words between a copula and its noun


class Clauses:
    """Reads the clauses of one sentence."""

    def __init__(self, words: Words) -> None:
        self._words = words

    def read(self, head: Head, conjunct: tuple[int, Reading] | None = None) -> Reading:
        """Read the clause of a verb, a modal, or the complement of a copula.

        `conjunct` is the place and the reading of an earlier head that it is coordinated with.
        """
        if self._lemma(head.place) == "modal":
            reading = self._of_auxiliary(head.place)
        elif grouped := self._after_auxiliary(head) or self._after_copula(head):
            reading = grouped if self._is_own(grouped, head) else UNCLEAR
        else:
            shared = conjunct and self._coordinated(head, *conjunct)
            reading = self._inverted(head) or shared or self._simple(head)
        if PRESENT in reading.possible and not head.is_main:  # "when it rains" may be tomorrow
            return reading._replace(possible=reading.possible | {FUTURE})
        return reading

    def copulas(self) -> list[Reading]:
        """Read each finite clause whose last auxiliary is a form of "be"."""
        readings = (
            self._of_group(place)
            for place in range(len(self._words))
            if self._lemma(place) == "be" and self._lemma(self._after(place)) != "be"
        )
        return [each for each in readings if each.finite >= 0]

    def _after(self, place: int) -> int:
        later = range(place + 1, place + _LONGEST_GAP)
        return next((each for each in later if not is_adverb(self._words[each])), place + 1)

    def _lemma(self, place: int) -> str | None:
        """Return the kind of auxiliary that a word could be, as a key of `_TAKES`."""
        words, word = self._words, self._words[place]
        if word in ("'s", "'d"):
            verb = words[self._after(place)]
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
        words, (lemma, tense, also) = self._words, AUXILIARIES[self._words[place]]
        after = self._after(place)
        is_perfect = words[after] in ("have", "'ve") and "VBN" in tags_of(words[self._after(after)])
        if lemma == "modal" and tense != FUTURE and is_perfect:  # "must have gone"
            return Reading(finite=place)
        if words[place] == "'s" and self._lemma(place) == "be" and "VBN" in tags_of(words[after]):
            return Reading(None, frozenset({PAST, PRESENT}), place)  # "is" or "has"
        if words[place] in ("could", "couldn't") and self._tells_a_story(place):
            tense = PAST
        if words[place] in ("shall", "shan't") and words[place - 1] in ("i", "we"):
            tense = FUTURE
        return Reading(tense, frozenset({tense, *also} if tense else also), place)

    def _tells_a_story(self, could: int) -> bool:
        """Tell whether "could" is a past, and neither polite nor unreal."""
        words = self._words
        if any(word in words for word in ("?", "if", "would", "wish")):
            return False
        is_denied = words[could] == "couldn't" or words[could + 1] == "not"
        tenses = {AUXILIARIES[word].tense for word in words if word in AUXILIARIES}
        has_past = PAST in tenses or any(tags_of(word) & {"VBD", "VB"} == {"VBD"} for word in words)
        return is_denied or (has_past and tenses <= {PAST, None})

    def _of_group(self, place: int) -> Reading:
        """Read the auxiliaries that end at a place, as "will have been" does."""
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
        lemma = self._lemma(previous)
        if lemma is None or tags.isdisjoint(_TAKES[lemma]):
            return None
        return self._under(lemma, self._of_group(previous), head.place)

    def _under(self, lemma: str, reading: Reading, verb: int) -> Reading:
        """Turn the reading of an auxiliary into that of its verb."""
        words = self._words
        if lemma == "modal" and reading.sure != FUTURE:  # the tense is the modal's own
            return reading._replace(sure=None)
        if lemma == "have" and reading.sure == PRESENT:  # a present in form, it tells of a past
            goes_on = words[verb] == "been" and "VBG" in tags_of(words[self._after(verb)])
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
            if self._lemma(earlier) == "be":
                return self._of_group(earlier)
            is_own = word in DETERMINERS or word in ("-", "'s") or earlier in head.modifiers
            if not (is_adverb(word) or (is_own and not head.is_modifier)):
                break
        return None

    def _is_own(self, reading: Reading, head: Head) -> bool:
        """A modifier may follow an auxiliary that is not its own: "these are painted doors"."""
        subject = before(self._words, reading.finite)
        word = self._words[subject]
        is_noun_next = not tags_of(self._words[head.place + 1]).isdisjoint({"NN", "NNS"})
        has_pronoun = word in SUBJECT_PRONOUNS | RELATIVES | QUESTION_WORDS
        may_be_attribute = self._lemma(before(self._words, head.place)) in ("be", "have")
        if not head.is_modifier or subject in head.subjects:
            return True
        return has_pronoun and not (
            may_be_attribute and is_noun_next and head.place + 1 in head.described
        )

    def _inverted(self, head: Head) -> Reading | None:
        """Read a word whose auxiliary stands before the subject: "Why did the old man go?"."""
        words, place, tags = self._words, head.place, head.tags(self._words)
        if head.is_modifier:
            return None
        for earlier in range(place - 2, place - _LONGEST_SUBJECT, -1):
            if words[earlier] in _SENTENCE_ENDS:
                break
            lemma = self._lemma(earlier)
            if lemma is None or words[earlier] not in AUXILIARIES or not self._asks(earlier):
                continue
            is_complement = lemma == "be" and tags.isdisjoint({"VBZ", "VBD"})
            is_next = before(words, place) in head.subjects or before(words, place) == earlier + 1
            if (is_complement or tags & _TAKES[lemma]) and (head.is_main or is_next):
                return self._under(lemma, self._of_auxiliary(earlier), place)
        return None

    def _asks(self, auxiliary: int) -> bool:
        """Tell whether an auxiliary stands before its subject."""
        words = self._words
        if words[auxiliary - 1] in _INVERTING and opens_clause(words, auxiliary):
            return True
        if words[auxiliary - 1] in SUBJECT_PRONOUNS or words[auxiliary + 1] in MARKS:
            return False
        later = (words[each] for each in range(auxiliary, len(words)))
        if next((word for word in later if word in (".", "!", "?")), "") != "?":
            return False
        for earlier in range(auxiliary - 1, auxiliary - _LONGEST_GAP, -1):
            if words[earlier] in QUESTION_WORDS:
                return True
            if words[earlier] in AUXILIARIES or words[earlier] in MARKS | SUBORDINATORS:
                break
        return opens_clause(words, auxiliary)

    def _coordinated(self, head: Head, first: int, reading: Reading) -> Reading | None:
        """Read a word that may share the auxiliary of an earlier one: "will come and see"."""
        words, place, tags = self._words, head.place, head.tags(self._words)
        if words[before(words, place)] not in COORDINATORS | {","}:
            return None
        if reading.finite < 0:
            return UNCLEAR
        has_auxiliary = reading.finite != first
        if tags & {"VBD", "VB"} == {"VBD"} and not (has_auxiliary and "VBN" in tags):
            return Reading.of(PAST, place)
        if "VBZ" in tags:
            return Reading.of(PRESENT, place)
        if tags & tags_of(words[first]) or tags <= {"NN", "JJ"}:
            # In "is old and cracked" and "will pay and want a receipt" it may have its own tense.
            own = {PAST} if "VBD" in tags else {PRESENT} if "VB" in tags else set()
            return reading._replace(possible=reading.possible | own) if has_auxiliary else reading
        return UNCLEAR

    def _simple(self, head: Head) -> Reading:
        """Read a verb that has no auxiliary."""
        tags = head.tags(self._words)
        if not is_finite(self._words, head):
            return UNCLEAR
        if {"VB", "VBD"} <= tags:  # "put"
            if self._words[before(self._words, head.place)] in ("he", "she", "it"):
                return Reading.of(PAST, head.place)
            return Reading(None, frozenset({PAST, PRESENT}), head.place)
        return Reading.of(PAST if "VBD" in tags else PRESENT, head.place)
