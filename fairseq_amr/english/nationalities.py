"""The adjective of a country.

>>> [adjective_of(name) for name in ("France", "Sri Lanka", "U.S.", "New Zealand", "Narnia")]
['French', 'Sri Lankan', 'American', None, None]
"""

import re

from fairseq_amr.english.word_tables import demonyms

# Names that the table of demonyms lacks.
_ADJECTIVES = {
    **dict.fromkeys(("us", "usa", "america"), "American"),
    **dict.fromkeys(("uk", "britain", "great britain"), "British"),
    **dict.fromkeys(("ussr", "soviet union"), "Soviet"),
    **{"england": "English", "scotland": "Scottish", "wales": "Welsh", "holland": "Dutch"},
    **{"korea": "Korean", "turkey": "Turkish", "czech republic": "Czech"},
}
# Its entries that are nouns for a person, or rare spellings, each with the usual adjective.
_CORRECTED = {
    **{"icelander": "icelandic", "surinamer": "surinamese", "slovene": "slovenian"},
    **{"maldivan": "maldivian", "cape verdian": "cape verdean", "ecuadorean": "ecuadorian"},
    **{"kirghiz": "kyrgyz", "tadzhik": "tajik", "antarctican": "antarctic"},
}
_NO_ADJECTIVE = re.compile(".*er|.* or .*|mosotho|motswana")  # "New Zealander"


def adjective_of(country: str) -> str | None:
    """Return a country's adjective, or None where its name itself is the usual modifier."""
    name = country.lower().removeprefix("the ")
    if adjective := _ADJECTIVES.get(name.replace(".", "")):
        return adjective
    found = [_CORRECTED.get(each, each) for each in demonyms(name)]
    if len(found) != 1 or "territor" in name or _NO_ADJECTIVE.fullmatch(found[0]):
        return None
    return found[0].title()
