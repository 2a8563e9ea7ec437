"""Words made from others by an affix. A guess counts only if the lexicon has it.

>>> noun_of("arrive"), noun_of("decide"), noun_of("ubiquitinate"), noun_of("devour")
('arrival', 'decision', 'ubiquitination', 'devouring')
>>> adjective_of("beauty"), agent_of("inhibit"), opposite_of("possible")
('beautiful', 'inhibitor', 'impossible')
"""

import re

from fairseq_amr.english.inflection import inflections
from fairseq_amr.english.negation import negated_base

# Each is an ending and what replaces it, the likeliest first.
_NOUNS = (
    *("e?>ion", "e?>ation", "y>ication", "de?>sion", "it>ission", "e>tion", "e>ition"),
    *("e?>ance", "e?>ence", "nt>nce", ">ment", "y>iness", ">ness", "le>ility", "e?>ity"),
    *("e?>al", "e?>ure", ">y"),
)
_ADJECTIVES = (
    *("y>iful", ">ful", "e?>ous", "y>ious", "e?>ent", "e?>ant", "e?>ive", "e?>ic", "y>ic"),
    *("e?>al", "er>ry", "e?>y", "e?>able"),
)
_TAKES_UN = re.compile("..(ed|en|wn|ing|ly|able|ful|al|ate|ain|ar|ic|ive|ous|ant|ent|y)$")
_TAKE_DIS = re.compile("agree|allow|approv|believ|honest|lik|loyal|obe|pleas|respect|satisf|trust")
_NO_OPPOSITES = {"invaluable", "inflammable", "infamous", "indifferent", "intense", "inward"}


def noun_of(word: str) -> str:
    regular = word[:-1] + "ion" if word.endswith("ate") else None
    return _listed(word, _NOUNS, "NN") or regular or inflections(word, "verb").get("VBG", word)


def adjective_of(word: str) -> str:
    return _listed(word, _ADJECTIVES, "JJ") or inflections(word).get("VBN", word)


def agent_of(verb: str) -> str:
    stem = inflections(verb, "verb").get("VBG", verb).removesuffix("ing")
    stem = re.sub("(?<=[^aeiou])y$", "i", stem)
    latin = re.search("([^e]at|ibit|ct|ess)$", stem)
    return _listed(stem, (">or",), "NN") or stem + ("or" if latin else "er")


def opposite_of(word: str) -> str:
    """The word itself, if no affix negates it."""
    guesses = [prefix + word for prefix in ("un", "im", "in", "il", "ir", "dis")] + [word + "less"]
    if listed := next((each for each in guesses if inflections(each) and is_opposite(each)), None):
        return listed
    return "un" + word if _TAKES_UN.search(word) else word


def is_opposite(word: str) -> bool:
    """Whether what looks like a negative affix is one.

    >>> [is_opposite(word) for word in ("unhappy", "disliked", "improve", "invaluable", "uncle")]
    [True, True, False, False, False]
    """
    base = negated_base(word)
    if base is None or word in _NO_OPPOSITES or word.startswith(("under", "uni")):
        return False
    if word.startswith("non") or (word.startswith("un") and _TAKES_UN.search(base)):
        return True
    if word.startswith("dis"):
        return bool(_TAKE_DIS.match(base))
    plain = (word.removesuffix("ly"), base.removesuffix("ly"))
    return not word.endswith(base) or all("JJ" in inflections(each) for each in plain)


def _listed(word: str, rules: tuple[str, ...], tag: str) -> str | None:
    for rule in rules:
        ending, replacement = rule.split(">")
        guess, changed = re.subn(f"{ending}$", replacement, word, count=1)
        if changed and inflections(guess).get(tag) == guess:
            return guess
    return None
