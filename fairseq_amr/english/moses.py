"""Moses tokenisation of English, through sacremoses, which is imported late because it is slow."""

import re
from functools import cache
from typing import Any

_SPLIT_CLITIC = re.compile(r"(?<=\w) (n['’]t|['’](?:s|m|d|ll|re|ve))(?![\w'’])", re.IGNORECASE)
_LONE_CLOSING_QUOTE = re.compile(r'(?<=[.,!?]) "$')


def tokenize(sentence: str) -> list[str]:
    """The same tokens whether or not a corpus has split off `n't` and `'s` already.

    >>> tokenize("I did n't go.") == tokenize("I didn't go .") == ["I", "didn", "'t", "go", "."]
    True
    """
    return _tokenizer().tokenize(_SPLIT_CLITIC.sub(r"\1", sentence), escape=False)


def detokenize(sentence: str) -> str:
    """Ordinary spacing for a tokenised sentence. It never adds a space or changes a word.

    >>> detokenize("The fox 's cub did n't come ( yet ) .")
    "The fox's cub didn't come (yet)."
    """
    tokens = _SPLIT_CLITIC.sub(r"\1", sentence).split()
    return _LONE_CLOSING_QUOTE.sub('"', _detokenizer().detokenize(tokens, unescape=False))


@cache
def _tokenizer() -> Any:
    from sacremoses import MosesTokenizer

    return MosesTokenizer("en")


@cache
def _detokenizer() -> Any:
    from sacremoses import MosesDetokenizer

    return MosesDetokenizer("en")
