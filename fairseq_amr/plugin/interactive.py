"""Lines in and out of the stock commands: PENMAN for `fairseq-interactive`, and finished text."""

import logging
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from fairseq_amr.errors import InputError
from fairseq_amr.graph.line import OPEN
from fairseq_amr.plugin.search import Hypotheses
from fairseq_amr.systems.neural.driver import Driver
from fairseq_amr.tokens.settings import Settings

logger = logging.getLogger(__name__)


def binarize_line(line: str, driver: Driver) -> Tensor:
    """A broken graph is reported and becomes an empty line, so that the session goes on."""
    try:
        return driver.source(line)
    except InputError as error:
        logger.error(f"no sentence for {line[:60]!r}: {error.cause}")
        return torch.tensor([driver.dictionary.eos()])


def answer_lines(
    tokens: Tensor, driver: Driver, search: Callable[[dict[str, Any]], Hypotheses]
) -> Hypotheses:
    """Hypotheses for a padded batch of `binarize_line`s; an empty one for each empty line."""
    dictionary = driver.dictionary
    is_graph = tokens[:, 0] != dictionary.eos()
    dataset = driver.inputs(list(tokens[is_graph].cpu()))
    sample = dataset.sample(range(len(dataset)), tokens.device)
    results = iter(search(sample) if sample else [])
    nothing = {
        "tokens": torch.tensor([dictionary.eos()]),
        "score": -torch.inf,
        "positional_scores": torch.zeros(1),
        "alignment": None,
    }
    return [next(results) if good else [nothing] for good in is_graph.tolist()]


class Finisher:
    """What fairseq calls a tokenizer. It is given the source line too, which it leaves alone."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def decode(self, line: str) -> str:
        return line if line.startswith(OPEN) else self._settings.finish(line.split())
