"""Chooses between "a" and "an". A model that copies a word cannot hear how it begins.

>>> with_fitting_articles("A otter took an rest for a hour, as a unit or an FBI agent would.")
'An otter took a rest for an hour, as a unit or an FBI agent would.'
"""

import re

_VOWEL_SOUND = re.compile(
    "(?!eu|ew|once|one|oui)[aeio]|heir|honest|hono|hour|u(?:[^n][^aeiou]|n[^ai])"
)
# Spelling does not tell "a unit" from "an unimportant one", and both "an herb" and "a herb" stand.
_IN_DOUBT = re.compile("un[ai]|url|herb|histor|homage|oner|[^aeiou][^aeiouylrh]|x|y[^aeiou]")
# After "type a" or "vitamin a" comes one of these, and the German ones in names of towns.
_NO_NOUN = "and|are|as|at|equals|if|in|into|is|it|of|on|or|de[mnr]"
_ARTICLE = re.compile(rf"(?:^(An?)|(?<= )(an?)) (?!(?:{_NO_NOUN})\b)([A-Za-z][a-z]{{2,}})\b")
_CLUSTERS = ("sc", "sk", "sm", "sn", "sp", "sq", "st", "sw", "tw", "kn", "ps", "gn", "dw")


def starts_with_a_vowel_sound(word: str) -> bool:
    return bool(_VOWEL_SOUND.match(word))


def with_fitting_articles(sentence: str) -> str:
    """Correct each article before a word, but no abbreviation, whose first sound is certain."""

    def fitted(found: re.Match[str]) -> str:
        article, word = found[1] or found[2], found[3]
        plain = word.lower()
        if (word[0] in "UH" or _IN_DOUBT.match(plain)) and not plain.startswith(_CLUSTERS):
            return found[0]
        return f"{article[0]}{'n' * starts_with_a_vowel_sound(plain)} {word}"

    return _ARTICLE.sub(fitted, sentence)
