"""The log-linear model: a derivation's score is the weighted sum of its features."""

from collections.abc import Mapping

from fairseq_amr.systems.statistical.lm.model import NgramModel
from fairseq_amr.systems.statistical.search.forest import Edge

# The features of the whole sentence. All others are sums over the derivation's edges.
LM, LENGTH = "language model", "length"
WEIGHTS = {LM: 0.5, LENGTH: 1.0}


class Scorer:
    def __init__(self, lm: NgramModel, weights: Mapping[str, float]) -> None:
        self.lm, self.weights = lm, weights
        self.lm_weight = weights[LM]

    def edge(self, edge: Edge) -> float:
        """All of an edge's score but the language model's."""
        weights = self.weights
        score = weights[LENGTH] * edge.length
        for name, value in edge.features.items():
            score += weights[name] * value
        return score
