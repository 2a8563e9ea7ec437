"""Metrics that sacrebleu lacks, in its terms, so that its bootstrap and paired test serve them."""

from collections.abc import Sequence
from typing import Any

from sacrebleu.metrics.base import Metric, Score

from fairseq_amr.english import moses
from fairseq_amr.errors import AmrError, needs_extra
from fairseq_amr.graph.graph import Graph
from fairseq_amr.graph.line import decode_line, encode_line
from fairseq_amr.grounding.matcher import Matcher


class _Ratio(Metric):
    """A sum of the sentences' numerators over the sum of their denominators."""

    method: dict[str, str]

    def _preprocess_segment(self, sent: str) -> str:
        return sent

    def _aggregate_and_compute(self, stats: list[list[Any]]) -> Score:
        return self._compute_score_from_stats([sum(each) for each in zip(*stats, strict=True)])

    def _compute_score_from_stats(self, stats: list[Any]) -> Score:
        return Score(type(self).__name__, stats[0] / stats[1] if stats[1] else 1.0)

    def get_signature(self) -> Any:
        signature = super().get_signature()
        signature.info.update(self.method)
        return signature


class Coverage(_Ratio):
    """The share, from 0 to 1, of the graphs' content that the sentences express."""

    def __init__(self) -> None:
        super().__init__()
        self.method = {"rules": "2"}  # to be raised whenever the matching changes

    @staticmethod
    def references(graphs: Sequence[Graph]) -> list[list[str]]:
        """sacrebleu's references have to be strings."""
        return [[" ".join(encode_line(graph)) for graph in graphs]]

    def _extract_reference_info(self, refs: Sequence[str]) -> dict[str, Any]:
        return {"matcher": Matcher(decode_line(refs[0].split()))}

    def _compute_segment_statistics(self, hypothesis: str, ref_kwargs: dict[str, Any]) -> list[int]:
        found = ref_kwargs["matcher"].match(hypothesis)
        return [len(found.strengths) - len(found.unsaid()), len(found.strengths)]


class Meteor(_Ratio):
    """NLTK's METEOR, averaged over sentences. It is not comparable with the Java METEOR 1.5.

    WordNet is left out, so that the score depends on no download.
    """

    def __init__(self) -> None:
        super().__init__()
        try:
            import nltk
        except ImportError:
            raise AmrError(needs_extra("METEOR needs NLTK", "meteor")) from None
        self.method = {"impl": f"nltk-{nltk.__version__}", "match": "exact+stem", "tok": "moses"}

    def _extract_reference_info(self, refs: Sequence[str]) -> dict[str, Any]:
        return {"references": [moses.tokenize(reference) for reference in refs]}

    def _compute_segment_statistics(
        self, hypothesis: str, ref_kwargs: dict[str, Any]
    ) -> list[float]:
        from nltk.translate.meteor_score import meteor_score

        words = moses.tokenize(hypothesis)
        return [100 * meteor_score(ref_kwargs["references"], words, wordnet=_NoSynonyms()), 1]


class _NoSynonyms:
    def synsets(self, word: str) -> list[Any]:
        return []
