"""Says the graphs of a fairseq batch in parts, and joins the parts' tokens again."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import torch

from fairseq_amr.english.escape import JOINER
from fairseq_amr.errors import InputError
from fairseq_amr.faithful.in_parts import InParts, lacks_stop, plan
from fairseq_amr.graph.draft import Traced
from fairseq_amr.graph.graph import Graph
from fairseq_amr.graph.line import decode_line
from fairseq_amr.plugin.search import Hypotheses
from fairseq_amr.systems.neural.driver import Driver
from fairseq_amr.tokens.dictionary import GraphDictionary

_LEAST_BATCH = 16  # parts

Hypothesis = dict[str, Any]


def graphs_of(sample: dict[str, Any], dictionary: GraphDictionary) -> list[Graph]:
    return [
        decode_line(dictionary.tokens(ids)) for ids in sample["net_input"]["src_tokens"].tolist()
    ]


def search_in_parts(
    sample: dict[str, Any],
    driver: Driver,
    search: Callable[[Sequence[Graph]], Hypotheses],
    *,
    freely: bool,
) -> Hypotheses:
    """Part the graphs that do not fit the model, and if `freely`, all that gain by it."""
    plans = []
    for number, graph in zip(
        sample["id"].tolist(), graphs_of(sample, driver.dictionary), strict=True
    ):
        try:
            plans.append(plan(Traced.of(graph), driver.fits, freely=freely))
        except InputError as error:
            raise InputError(error.cause, "the prepared graphs", number + 1) from None

    def in_batches(parts: Sequence[Traced]) -> Iterator[tuple[int, list[Hypothesis]]]:
        size = max(len(plans), _LEAST_BATCH)
        for start in range(0, len(parts), size):
            yield from enumerate(search([graph for graph, _ in parts[start : start + size]]), start)

    said = dict(InParts(in_batches, lambda found: found[0].get("faults", 0))(plans))
    return [_joined(said[index], driver.dictionary) for index in range(len(plans))]


def _joined(parts: Hypotheses, dictionary: GraphDictionary) -> list[Hypothesis]:
    """The best sentence of each part, with the alternatives for the last."""
    if len(parts) == 1:
        return parts[0]
    opening = [_closed(best, dictionary) for best, *_ in parts[:-1]]
    return [_concatenated([*opening, last]) for last in parts[-1]]


def _closed(hypothesis: Hypothesis, dictionary: GraphDictionary) -> Hypothesis:
    """With a full stop in place of `</s>`, unless it has its own."""
    tokens, scores = hypothesis["tokens"], hypothesis["positional_scores"]
    stop = "." if dictionary.settings.lowercase else JOINER + "."
    ending = dictionary.spell(stop) if lacks_stop(dictionary.sentence(tokens.tolist())) else []
    return hypothesis | {
        "tokens": torch.cat([tokens[:-1], tokens.new_tensor(ending)]),
        "positional_scores": torch.cat([scores[:-1], scores.new_zeros(len(ending))]),
    }


def _concatenated(parts: list[Hypothesis]) -> Hypothesis:
    return parts[-1] | {
        **{
            key: torch.cat([each[key] for each in parts]) for key in ("tokens", "positional_scores")
        },
        "score": sum(each["score"] for each in parts) / len(parts),
        "reached_limit": any(each["reached_limit"] for each in parts),
    }
