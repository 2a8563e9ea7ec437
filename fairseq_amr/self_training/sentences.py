"""Plain text made to look like the sentences of an AMR corpus, without those that are held out."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from fairseq_amr.corpus.fields import USUAL_FIELDS, Fields
from fairseq_amr.corpus.plain_text import plain_sentences, split_sentences
from fairseq_amr.corpus.reader import read_entries

_STRAIGHTENED = (
    (r"[“”]|(?<![\w.,;!?])‘|(?<=[.,;:!?-])’", '"'),
    ("’", "'"),
    ("[—–]", "--"),
    ("_", ""),  # italics
    (r"\s+", " "),
)
# Markup, a lone single quote (which is dialect, or speech within speech), and front matter.
_UNUSABLE = re.compile(r"""[][*|<>{}‘]|""|(?<![\ws])'(?![a-z]{1,2}\b)|[^\Ws]'(?!\w)|Gutenberg""")
_HEADING = re.compile(
    r"(?i:chapter|part|book) [0-9IVXLC]+\b(?! [a-z])"
    r"""|("?[A-Z]\S* |(of|the|in|a|and) )*[0-9]{1,2}\.$"""  # a table of contents, run together
)
_ENDING = re.compile(r'[.!?] ?"?$')
_CLAUSE_BREAK = re.compile(r'(?<=\w)[;:] (?="?\w)')
_OPENING_QUOTE = re.compile(r'(?<![^\s(])"(?=\S)')


class HeldOut:
    """Knows a sentence whatever its case, spacing and punctuation."""

    def __init__(self, paths: Sequence[str | Path], fields: Fields = USUAL_FIELDS) -> None:
        entries = read_entries(*paths, fields=fields)
        whole = [sentence for entry in entries for sentence in entry.sentences]
        self._keys = {_key(part) for each in whole for part in (each, *split_sentences(each))}

    def __contains__(self, sentence: str) -> bool:
        return _key(sentence) in self._keys


def usable_sentences(
    paths: Iterable[str | Path], held_out: HeldOut, most_words: int
) -> Iterator[str]:
    """Each of them once."""
    seen: set[bytes] = set()
    for path in paths:
        for found in plain_sentences(path):
            for sentence in () if found in held_out else cleaned(found, most_words):
                if (key := _key(sentence)) not in seen and sentence not in held_out:
                    seen.add(key)
                    yield sentence


def cleaned(sentence: str, most_words: int) -> Iterator[str]:
    """A sentence that is too long gives its clauses, and a heading gives nothing.

    >>> list(cleaned("Do _go_,” she said; but he went off at once.", most_words=6))
    ['"Do go," she said.', 'But he went off at once.']
    """
    for pattern, replacement in _STRAIGHTENED:
        sentence = re.sub(pattern, replacement, sentence).strip()
    clauses = [sentence]
    if len(sentence.split()) > most_words:
        *others, last = _CLAUSE_BREAK.split(sentence)
        clauses = [each[:1].upper() + each[1:] for each in (*(f"{x}." for x in others), last)]
    for clause in clauses:
        is_prose = _ENDING.search(clause) and clause != clause.upper()
        if not is_prose or _HEADING.match(clause) or len(clause.split()) > most_words:
            continue
        balanced = _with_balanced_quotes(clause)
        if not (_UNUSABLE.search(balanced) or balanced.count('"') % 2):
            yield balanced


def _with_balanced_quotes(sentence: str) -> str:
    """A speech of several sentences leaves each with half of its quotation marks, or none."""
    marks = [found.start() for found in re.finditer('"', sentence)]
    if len(marks) == 1 and marks[0] in (0, len(sentence) - 1):
        return sentence.strip('" ')
    if not marks or ' " ' in f" {sentence} ":  # tokenised, so no mark shows which way it faces
        return sentence
    opens, closes = (bool(_OPENING_QUOTE.match(sentence, marks[each])) for each in (0, -1))
    return '"' * (not opens) + sentence + '"' * closes


def _key(sentence: str) -> bytes:
    letters = re.sub(r"[\W_]+", "", sentence.casefold())
    return hashlib.blake2b(letters.encode(errors="replace"), digest_size=8).digest()
