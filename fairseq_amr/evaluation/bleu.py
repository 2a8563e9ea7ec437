"""BLEU on lower-cased, tokenised text, as AMR papers and the WebNLG challenge report it."""

import re
import unicodedata
from collections.abc import Callable

from sacrebleu.metrics import BLEU

from fairseq_amr.english import moses
from fairseq_amr.evaluation.accents import composed

# The challenge transliterates to ASCII. This much is needed for its corpus, besides accents.
_ASCII = str.maketrans({"–": "-", "’": "'", "ø": "o", "ı": "i", "æ": "ae", "ß": "ss"})


def tokenized_bleu() -> BLEU:
    return _bleu("moses", _moses_tokens, "exp")


def webnlg_bleu() -> BLEU:
    """Make every punctuation mark a token and, like multi-bleu.perl, do not smooth."""
    return _bleu("webnlg", _webnlg_tokens, "none")


def _bleu(name: str, tokenizer: Callable[[str], str], smoothing: str) -> BLEU:
    """Lower-casing comes first, so that case cannot move a token boundary."""
    metric = BLEU(lowercase=True, tokenize="none", smooth_method=smoothing, force=True)
    metric.tokenizer, metric.tokenizer_signature = tokenizer, name
    return metric


def _moses_tokens(sentence: str) -> str:
    return " ".join(moses.tokenize(composed(sentence)))


def _webnlg_tokens(sentence: str) -> str:
    """
    >>> _webnlg_tokens("são tomé's 1,200.5 m-long quay.")
    "sao tome ' s 1 , 200 . 5 m - long quay ."
    """
    letters = unicodedata.normalize("NFKD", sentence).translate(_ASCII)
    plain = "".join(each for each in letters if not unicodedata.combining(each))
    return " ".join(re.findall(r"\w+|\S", plain))
