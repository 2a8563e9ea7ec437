"""What tells a name from an ordinary word, and a name's adjective from another name."""

import re
from collections.abc import Set
from functools import lru_cache

from fairseq_amr.limits import REMEMBERED_WORDS
from fairseq_amr.text.inflection import inflections
from fairseq_amr.text.negation import NEGATOR, negated_base
from fairseq_amr.text.stems import lemmas

# The lexicon of inflections has few of these.
_UNINFLECTED = """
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
"""
FUNCTION_WORDS = frozenset(_UNINFLECTED.split())
_IRREGULAR = """
    french:france dutch:netherlands dutch:holland british:britain british:kingdom british:uk
    english:england irish:ireland scottish:scotland welsh:wales swiss:switzerland spanish:spain
    danish:denmark polish:poland finnish:finland greek:greece thai:thailand norwegian:norway
    american:states american:us american:usa filipino:philippines
"""
_IRREGULAR_ADJECTIVES = [pair.split(":") for pair in _IRREGULAR.split()]
_ADJECTIVE = re.compile(r"(.{3,}?)(i?ans?|ese|ish|ic|is?)")


@lru_cache(maxsize=REMEMBERED_WORDS)
def is_ordinary(word: str) -> bool:
    """
    >>> [is_ordinary(word) for word in ("whose", "didn't", "mice", "oddly", "oslo")]
    [True, True, True, True, False]
    """
    if word in FUNCTION_WORDS or NEGATOR.search(word):
        return True
    bases = {word, word.removesuffix("ly"), negated_base(word) or word}
    return any(inflections(lemma) for base in bases for lemma in (base, *lemmas(base)))


def is_adjective_of(word: str, names: Set[str]) -> bool:
    """All in lower case.

    >>> [is_adjective_of(word, {"mexico", "france"}) for word in ("mexicans", "french", "mexx")]
    [True, True, False]
    """
    if any(word == adjective and name in names for adjective, name in _IRREGULAR_ADJECTIVES):
        return True
    found = _ADJECTIVE.fullmatch(word)
    return found is not None and any(name.startswith(found[1][:5]) for name in names)
