"""How English negates: with a word of its own, or with an affix."""

import re

NEGATOR = re.compile(
    r"n ?['’]t\b|\b(?:no|not|never|none|nothing|nobody|nowhere|neither|nor|without|cannot|non|nope"
    r"|unless|(?:do|does|did|is|are|was|ca|wo)nt)\b"
)
_AFFIX = re.compile(r"(?:un|in|im|il|ir|dis|non)(.{3,})|(.{3,})less(?:ly|ness)?")


def negated_base(word: str) -> str | None:
    """What is left of a word without what looks like a negative affix.

    >>> negated_base("unhappy"), negated_base("careless"), negated_base("otter")
    ('happy', 'care', None)
    """
    found = _AFFIX.fullmatch(word)
    return found and (found[1] or found[2])
