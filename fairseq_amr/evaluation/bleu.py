"""BLEU on lower-cased, tokenised text, as AMR papers and the WebNLG challenge report it."""

import re
import unicodedata

from sacrebleu.metrics import BLEU

from fairseq_amr.english import moses
from fairseq_amr.evaluation.accents import composed

# The challenge transliterates to ASCII. This much is needed for its corpus, besides accents.
_ASCII = str.maketrans({"–": "-", "’": "'", "ø": "o", "ı": "i", "æ": "ae", "ß": "ss"})


class _MosesTokenizer:
    def signature(self) -> str:
        return "moses"

    def __call__(self, sentence: str) -> str:
        return " ".join(moses.tokenize(composed(sentence)))


class _WebNlgTokenizer:
    """
    >>> _WebNlgTokenizer()("são tomé's 1,200.5 m-long quay.")
    "sao tome ' s 1 , 200 . 5 m - long quay ."
    """

    def signature(self) -> str:
        return "webnlg"

    def __call__(self, sentence: str) -> str:
        letters = unicodedata.normalize("NFKD", sentence).translate(_ASCII)
        plain = "".join(each for each in letters if not unicodedata.combining(each))
        return " ".join(re.findall(r"\w+|\S", plain))


def tokenized_bleu() -> BLEU:
    return _bleu(_MosesTokenizer(), "exp")


def webnlg_bleu() -> BLEU:
    """Every punctuation mark is a token. Like multi-bleu.perl, it does not smooth."""
    return _bleu(_WebNlgTokenizer(), "none")


def _bleu(tokenizer: _MosesTokenizer | _WebNlgTokenizer, smoothing: str) -> BLEU:
    """Lower-casing comes first, so that case cannot move a token boundary."""
    metric = BLEU(lowercase=True, tokenize="none", smooth_method=smoothing, force=True)
    metric.tokenizer = tokenizer
    metric.tokenizer_signature = metric.tokenizer.signature()
    return metric
