"""The scores of the WebNLG 2017 challenge."""

from collections.abc import Mapping

from fairseq_amr.evaluation.bleu import webnlg_bleu
from fairseq_amr.evaluation.references import References
from fairseq_amr.evaluation.scores import METRICS, Scores, compare
from stages.scoring import Output

_RESAMPLES = 1000


def challenge_scores(outputs: Mapping[str, Output]) -> dict[str, Scores]:
    """Score each corpus and, if there are several, `all` of them as one."""
    parts = {name: [output] for name, output in outputs.items()}
    if len(parts) > 1:
        parts["all"] = list(outputs.values())
    return {name: _scores(part) for name, part in parts.items()}


def _scores(outputs: list[Output]) -> Scores:
    """Leave out coverage, whose rules are AMR's."""
    hypotheses = [each for output in outputs for each in output.sentences]
    sentences = [each for output in outputs for each in output.references.sentences]
    every = References("references", sentences, None)
    # The organisers' script reads three references, though a few entries have up to eight.
    three = every._replace(sentences=[each[:3] for each in sentences])
    metrics = {
        "bleu": (every, webnlg_bleu()),
        "bleu_3_references": (three, webnlg_bleu()),
        "sacrebleu": (every, METRICS["sacrebleu"]()),
        "chrf++": (every, METRICS["chrf++"]()),
    }
    scores = {name: compare([hypotheses], *each, _RESAMPLES)[0] for name, each in metrics.items()}
    return Scores(len(hypotheses), scores)
