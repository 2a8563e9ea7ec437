"""The closed classes of English that show a clause's tense or a noun's number, and the tags that
an open word can have.

>>> sorted(tags_of("leaves")), sorted(tags_of("put")), AUXILIARIES["won't"].tense
(['NNS', 'VBZ'], ['VB', 'VBD', 'VBN'], 'future')
"""

from functools import lru_cache
from typing import NamedTuple

from fairseq_amr.english.stems import lemmas
from fairseq_amr.english.words import word_set
from fairseq_amr.limits import REMEMBERED_WORDS

PAST, PRESENT, FUTURE = TENSES = ("past", "present", "future")


class Auxiliary(NamedTuple):
    lemma: str  # be, have, do or modal
    tense: str | None  # None if it depends on the context
    also: tuple[str, ...] = ()  # further tenses that it does not rule out


_FORMS = {
    "am 'm is isn't 's are aren't 're": Auxiliary("be", PRESENT),
    "was wasn't were weren't": Auxiliary("be", PAST),
    "have haven't 've has hasn't": Auxiliary("have", PRESENT),
    "had hadn't": Auxiliary("have", PAST),
    "do don't does doesn't": Auxiliary("do", PRESENT),
    "did didn't": Auxiliary("do", PAST),
    "will won't wo 'll": Auxiliary("modal", FUTURE),
    "shall shan't": Auxiliary("modal", None, (PRESENT, FUTURE)),
    "can can't cannot ca must mustn't": Auxiliary("modal", PRESENT),
    "may": Auxiliary("modal", PRESENT, (FUTURE,)),
    "should shouldn't": Auxiliary("modal", None, (PRESENT, FUTURE)),
    "could couldn't would wouldn't 'd might ought": Auxiliary("modal", None, TENSES),
}
AUXILIARIES = {word: each for words, each in _FORMS.items() for word in words.split()}

SUBJECT_PRONOUNS = word_set("i you he she it we they")
OBJECT_PRONOUNS = word_set("me you him her it us them")
RELATIVES = word_set("who whom which that")
QUESTION_WORDS = word_set("what who whom whose which where when why how")
COORDINATORS = word_set("and or but yet so nor")
SUBORDINATORS = word_set("""
    after although as because before if once since than that though unless until when whenever
    where whereas whether while
""")
DEMONSTRATIVES = word_set("this that these those")
DETERMINERS = DEMONSTRATIVES | word_set("""
    a an the each every another no my your his her its our their whose
""")
PREPOSITIONS = word_set("""
    about above across against along among around at behind below beneath beside between beyond by
    despite during for from in inside into near of on onto outside over per through throughout to
    toward towards under underneath upon via with within without
""")
MARKS = word_set(', ; : . ! ? ( ) " “ ” - -- — – ... …') | {""}
_ADVERBS = word_set("""
    not n't never also just still already always often ever even now then soon only again almost
    sometimes seldom rather quite very too so well once first long later both all therefore thus
    however indeed perhaps maybe longer far much more most less least somewhat instead yet further
    otherwise nevertheless somehow
""")
_CLOSED = (
    frozenset()
    .union(
        OBJECT_PRONOUNS, SUBJECT_PRONOUNS, QUESTION_WORDS, COORDINATORS, SUBORDINATORS, DETERMINERS
    )
    .union(PREPOSITIONS, _ADVERBS - {"long", "well"})
)
_SUFFIX_TAGS = {"ed": "VBD VBN", "ing": "VBG", "ly": "RB"} | dict.fromkeys(("ss", "us", "is"), "NN")
_SUFFIX_TAGS |= {"s": "NNS VBZ", "": "NN VB"}
# Each takes an object and then a verb with no tense: "let it go", "had the car repaired".
_GOVERNORS = word_set("let make help have get see hear watch feel keep leave want need with")


@lru_cache(maxsize=REMEMBERED_WORDS)
def tags_of(word: str, lemma: str = "") -> frozenset[str]:
    """Return the Penn Treebank tags that a lower-case word can have. VB stands for VBP too.

    If the word is a form of `lemma`, it is no other verb.

    >>> sorted(tags_of("found")), sorted(tags_of("found", "find")), sorted(tags_of("zorbed"))
    (['VB', 'VBD', 'VBN'], ['VBD', 'VBN'], ['VBD', 'VBN'])
    """
    from lemminflect import getAllInflections, getAllLemmas

    if word in _CLOSED or not word.isalpha():
        return frozenset()
    tags = set()
    known = getAllLemmas(word)
    if lemma in known.get("VERB", ()):
        known["VERB"] = (lemma,)
    for kind, bases in known.items():
        for base in bases:
            forms = getAllInflections(base, kind)
            if "VBD" in forms:
                forms.setdefault("VBN", forms["VBD"])
            tags |= {tag for tag, spellings in forms.items() if word in spellings}
    if "NN" in tags:  # the lexicon lists "water" as a plural of itself
        tags.discard("NNS")
    if not tags and len(word) > 3:
        tags = set(next(each for end, each in _SUFFIX_TAGS.items() if word.endswith(end)).split())
    return frozenset("VB" if tag == "VBP" else tag for tag in tags)


def is_adverb(word: str) -> bool:
    """Tell whether a word may stand between an auxiliary and its verb."""
    return word in _ADVERBS or (word.endswith("ly") and "RB" in tags_of(word))


@lru_cache(maxsize=REMEMBERED_WORDS)
def takes_bare_verb(word: str) -> bool:
    """Tell whether a verb after this word's object has no tense of its own."""
    return not _GOVERNORS.isdisjoint({word, *lemmas(word)})
