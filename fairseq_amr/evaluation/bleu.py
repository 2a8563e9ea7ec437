"""BLEU as AMR papers report it: on lower-cased, Moses-tokenised text."""

from sacrebleu.metrics import BLEU

from fairseq_amr.text import moses


class _MosesTokenizer:
    def signature(self) -> str:
        return "moses"

    def __call__(self, sentence: str) -> str:
        return " ".join(moses.tokenize(sentence))


def tokenized_bleu() -> BLEU:
    """Lower-casing comes first, so that case cannot move a token boundary."""
    metric = BLEU(lowercase=True, tokenize="none", force=True)
    metric.tokenizer = _MosesTokenizer()
    metric.tokenizer_signature = metric.tokenizer.signature()
    return metric
