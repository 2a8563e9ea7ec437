"""A sentence cut down to its key words and the grammar that relates them.

Key words become their symbols, and a passive participle gets a `~`. Articles, auxiliaries, pronouns
and modifiers go, and words that do the same work become one. Any other noun or verb is a `_`.

>>> skeleton("The old cat wasn't being chased by a dog.", {"dog": "X", "cat": "Y", "chase": "V"})
'Y not V~ by X'
"""

import re
from collections.abc import Mapping

from fairseq_amr.english.inflection import inflections, word_classes
from fairseq_amr.english.stems import lemmas
from fairseq_amr.grounding.vocabulary import FUNCTION_WORDS

Keys = Mapping[str, str]  # from a lemma to its symbol

_REWRITES = (
    (r"’", "'"),
    (r"\b(can ?not|can ?'t|ca n't)", "can not"),
    (r"\bwo ?n't", "will not"),
    (r" ?n't\b", " not"),
    (r"\b(it|that|there|who|he|she) ?'s\b", r"\1 is"),
    (r" ?'s\b", " 's"),
    (r"\b(have|has|had)( got)?(?=( not)? to\b)", "obliged"),
    (r"\b(because of|due to|owing to|thanks to|as a result of)\b", "because"),
    (r"\b((that|which|this) (is|was) why|as a result|so that)\b", "so"),
    (r"\b((lead|leads|led) to|(result|results|resulted) in)\b", "cause"),
    (r"\b(compared (to|with)|in comparison (to|with))\b", "than"),
    (r"\b(out of|away from)\b", "from"),
    (r"\bin front of\b", "ahead"),
    (r"\bon top of\b", "above"),
    (r"\b(as long as|provided that|in case)\b", "if"),
    (r"\bprior to\b", "before"),
    (r"\b(fail|fails|failed) to\b", "not"),
    (r"\bthe one\b", ""),
)
# The first word of each group stands for all of it.
_GRAMMAR = """
    not never; no; nobody nothing none neither nor without hardly; 's; of; by; for; at; in on; with;
    against; to into onto toward towards; from; that who whom which what whether; than; or; as;
    and but while whereas yet though although; because since; so therefore thus hence consequently;
    cause make; if; unless; when once; then later afterwards; before; after; more; less; belong;
    behind; ahead; above over; below under beneath underneath; can could; possible; able capable;
    may might maybe perhaps possibly; must; should; allowed allow permit; forbidden forbid prohibit;
    obliged obligated oblige obligate obligation require necessary need
"""
_SAME_WORK = {word: group[0] for group in map(str.split, _GRAMMAR.split(";")) for word in group}
_SAME_WORK |= {"impossible": "not possible", "unable": "not able", "unnecessary": "not obliged"}
_PASSIVE_AUXILIARIES = {"be", "get"}
_AUXILIARIES = {*_PASSIVE_AUXILIARIES, "do", "have"}


def skeleton(sentence: str, keys: Keys) -> str:
    text = sentence.lower()
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    words = re.findall(r"'s\b|\w+", text)
    symbols, after_auxiliary = [], False
    for place, word in enumerate(words):
        bases = [word, *sorted(lemmas(word))]
        if key := next((base for base in bases if base in keys), None):
            may_be_passive = after_auxiliary or "by" in words[place:]
            symbols.append(_symbol(word, key, keys[key], may_be_passive))
            after_auxiliary = False
        elif grammar := next((_SAME_WORK[base] for base in bases if base in _SAME_WORK), None):
            symbols.append(grammar)
            after_auxiliary &= grammar == "not"
        elif word in FUNCTION_WORDS or _AUXILIARIES.intersection(bases):
            after_auxiliary |= bool(_PASSIVE_AUXILIARIES.intersection(bases))
        elif (classes := set().union(*map(word_classes, bases))) and classes <= {"noun", "verb"}:
            symbols.append("_")
    return " ".join(symbols)


def _symbol(word: str, lemma: str, symbol: str, may_be_passive: bool) -> str:
    forms = inflections(lemma)
    if symbol in ("V", "W") and may_be_passive and word == forms.get("VBN"):
        return symbol + "~"
    return f"more {symbol}" if word == forms.get("JJR") else symbol
