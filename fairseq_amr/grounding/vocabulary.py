"""What tells a name from an ordinary word, and which words may stand for a name."""

import re
from functools import lru_cache

from fairseq_amr.english.inflection import inflections
from fairseq_amr.english.negation import NEGATOR, negated_base
from fairseq_amr.english.stems import lemmas, name_adjectives
from fairseq_amr.english.word_tables import all_demonyms, demonyms
from fairseq_amr.english.words import word_set
from fairseq_amr.limits import REMEMBERED_WORDS

# The lexicon of inflections has few of these.
FUNCTION_WORDS = word_set("""
    a an the this that these those each every either another other any some all both such several
    i me my mine you your yours he him his she her hers it its we us our ours they them their theirs
    myself yourself himself herself itself ourselves themselves
    anybody anyone anything everybody everyone everything somebody someone something
    what which who whom whose when where why how whatever whichever whoever whenever wherever
    and or but so yet because although though while whereas whether if as since until than
    about above across after against along among amongst around at before behind below beneath
    beside besides between beyond by despite down during except for from in inside into near of off
    on onto out outside over per through throughout to toward towards under unlike up upon via with
    within can could may might must shall should will would there here please thanks
    yes yeah yep yup oh ah aha um uh hm hmm hey hi hello bye goodbye ok okay oops wow alright ha
    haha lol whoops ooh yay alrighty dang whomever
""")
# Light verbs and nouns, particles, and the words of grammar that AMR turns into roles.
_LIGHT_WORDS = word_set("""
    be have do get let make take give go come put bring become happen occur use run stand perform
    locate situate consist own belong last concern accompany call name age old include according one
    thing time way kind type sort part number fact order case place point purpose scale rate amount
    little long far much many more often like well just also too even only now then once ever same
    away back together apart else indeed thus thereby kindly single due yea s m d t re ve ll wo ca
    im ive youre youve theyre thats whats hes shes id ill o'clock am pm
    """)
# The adjectives and short names that the table of demonyms lacks.
_OTHER_NAMES = """
    england:english scotland:scottish scotland:scots wales:welsh holland:dutch britain:british
    great_britain:british uk:british us:american u_s:american usa:american america:american
    united_states:america united_states:usa united_kingdom:britain korea:korean europe:european
    czech_republic:czech turkey:turkish soviet_union:soviet soviet_union:ussr persia:persian
    argentina:argentinian spain:spaniard denmark:dane sweden:swede finland:finn poland:pole
    flanders:flemish venice:venetian naples:neapolitan cornwall:cornish islam:muslim judaism:jewish
    democratic_party:democrat republican_party:republican
    antarctica:antarctic scotland:scot troy:trojan glasgow:glaswegian
    judaism:jew christianity:christian hinduism:hindu buddhism:buddhist catholicism:catholic
"""
_OTHER_PAIRS = [pair.replace("_", " ").split(":") for pair in _OTHER_NAMES.split()]


@lru_cache(maxsize=REMEMBERED_WORDS)
def is_ordinary(word: str) -> bool:
    """Tell whether a lower-cased word is common English, and so probably not a name.

    >>> [is_ordinary(word) for word in ("whose", "didn't", "mice", "oddly", "oslo")]
    [True, True, True, True, False]
    """
    if word in FUNCTION_WORDS or NEGATOR.search(word):
        return True
    bases = {
        word,
        word.removesuffix("ly"),
        negated_base(word) or word,
        re.sub("^(over|out|pre|re)", "", word),
    }
    return any(inflections(lemma) for base in bases for lemma in (base, *lemmas(base)))


@lru_cache(maxsize=REMEMBERED_WORDS)
def is_light(word: str) -> bool:
    """Tell whether a word is one that graphs often have no node for."""
    if word in FUNCTION_WORDS or len(word) == 1 or NEGATOR.search(word):
        return True
    return not _LIGHT_WORDS.isdisjoint({word, *lemmas(word)})


@lru_cache(maxsize=REMEMBERED_WORDS)
def adjectives_of(name: str) -> frozenset[str]:
    """Return the words that may stand for a name. All are in lower case.

    >>> "french" in adjectives_of("france"), "roman" in adjectives_of("rome")
    (True, True)
    """
    listed = demonyms(name) | {other for each, other in _OTHER_PAIRS if each == name}
    root = re.sub("(ica|i?um|ism|[aeu]?s|ia|[aeoy])$", "", name)
    guesses = name_adjectives(name) | {root + end for end in ("ese", "ine", "ic", "ian", "an")}
    guesses |= {root, root + "ist"} if name.endswith("ism") else {name + "er", name + "ern"}
    # A guess must not be another country's adjective, as "Nigerian" would be for Niger.
    return listed | (guesses - all_demonyms() - {name})
