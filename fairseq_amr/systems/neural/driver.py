"""Stands between binarized pairs and a family of models, which has batches and ids of its own."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import torch
from fairseq.dataclass.configs import GenerationConfig
from fairseq.tasks import FairseqTask
from torch import Tensor

from fairseq_amr.corpus.penman_entries import single_entry
from fairseq_amr.errors import AmrError
from fairseq_amr.faithful.rewording import reworded, unknown_roles
from fairseq_amr.graph.draft import Traced
from fairseq_amr.graph.graph import Graph
from fairseq_amr.graph.inventory import DATE_ROLES
from fairseq_amr.graph.line import ROLE, encode_line
from fairseq_amr.graph.roles import uninverted
from fairseq_amr.plugin.search import Hypotheses
from fairseq_amr.tokens.dictionary import GraphDictionary


@dataclass(frozen=True, kw_only=True)
class Split:
    """Binarized pairs. A limit of 0 is not set."""

    prefix: Path  # as in `bin/train`, for any further files
    graphs: Sequence[Tensor]
    sentences: Sequence[Tensor] | None
    training: bool = False
    max_nodes: int = 0
    max_words: int = 0
    combine: bool = False  # whether `train1`, `train2`, ... follow `train`


class Driver(ABC):
    """Its datasets are fairseq's, and also have `sample(indices, device)`, which gives a batch.

    In a batch, `src_tokens` and `target` are in the dictionary's ids, since the stock commands
    print them, and `net_input` holds something more than `src_tokens` and `src_lengths`.
    """

    def __init__(self, model: Any, dictionary: GraphDictionary, cfg: Any) -> None:
        """`cfg` is the task's."""
        self.dictionary = dictionary
        self.cfg = cfg

    @abstractmethod
    def dataset(self, split: Split) -> Any: ...

    @abstractmethod
    def inputs(self, sources: Sequence[Tensor]) -> Any:
        """A dataset of sources alone."""

    def readable(self, graph: Graph) -> Traced:
        """A graph with its labels as the model sees them, reworded to the roles that it knows."""
        settings = self.dictionary.settings
        return reworded(graph, self.knows).then(settings.relabelled)

    def readable_inputs(self, graphs: Sequence[Graph]) -> Any:
        lines = (encode_line(self.readable(graph).graph) for graph in graphs)
        return self.inputs([self.dictionary.encode_tokens(line) for line in lines])

    def unknown_roles(self, graph: Graph) -> tuple[str, ...]:
        return unknown_roles(graph, self.knows)

    def knows(self, token: str) -> bool:
        """Whether the model has learned a role or a constant."""
        settings = self.dictionary.settings
        if settings.anonymize and token in DATE_ROLES:  # they go into a placeholder
            return True
        if not token.startswith(ROLE):
            return self.dictionary.has_learned(token)
        forward = uninverted(token) if settings.normalize_inverses else None
        return self.dictionary.role_id(forward or token) > 0

    def fits(self, graph: Graph) -> bool:
        """Whether the model can read all of a graph, whose labels are as it sees them."""
        return True

    @abstractmethod
    def generator(self, models: list[Any], args: Any, **options: Any) -> Any: ...

    @abstractmethod
    def search(
        self,
        generator: Any,
        models: list[Any],
        sample: dict[str, Any],
        prefix_tokens: Tensor | None = None,
    ) -> Hypotheses:
        """The generator's hypotheses, with `tokens` in the dictionary's ids and `reached_limit`."""

    def guided(self, generator: Any, strength: float) -> Any:
        """A new generator, set to steer toward the graph's content if it can. 1 is as usual."""
        return generator

    def vary(self, sample: dict[str, Any]) -> dict[str, Any]:
        """What is trained on in place of a batch. fairseq seeds torch for each update."""
        if self.cfg.hide_labels:
            raise AmrError("--hide-labels needs a model that copies whole words from a graph")
        return sample

    def check_validation(self, sample: dict[str, Any]) -> None:  # noqa: B027
        """Raises if no loss can be found for this batch."""

    def source(self, line: str) -> Tensor:
        """What a user has typed, in the dictionary's ids. Raises InputError."""
        return self.dictionary.encode_graph(single_entry(line, "<input>").parse().graph)


def stock_generator(vocabulary: Any, models: list[Any], args: Any, **options: Any) -> Any:
    """The search that fairseq's flags ask for, over the ids of any fairseq dictionary."""
    task = SimpleNamespace(target_dictionary=vocabulary)
    return FairseqTask.build_generator(task, models, args, **options)


def run_stock(
    vocabulary: Any,
    generator: Any,
    models: list[Any],
    sample: dict[str, Any],
    prefix_tokens: Tensor | None,
) -> Hypotheses:
    """Any prefix, and the reference of --score-reference, are taken in the model's own ids."""
    if prefix_tokens is not None:
        # The prefix ends where the reference has a word that the model cannot say.
        prefix = sample["model_target"][:, : prefix_tokens.size(1)]
        ended = (prefix == vocabulary.unk()).cumsum(1) > 0
        prefix_tokens = prefix.masked_fill(ended, vocabulary.pad())
    own = {**sample, "target": sample.get("model_target")}
    with torch.inference_mode():
        return generator.generate(models, own, prefix_tokens=prefix_tokens)


def rule_out(hypothesis: dict[str, Any], unsayable: Tensor) -> None:
    """Give the tokens of a reference that the model cannot say their true probability, 0."""
    scores = hypothesis["positional_scores"].masked_fill(unsayable, -torch.inf)
    hypothesis.update(positional_scores=scores, score=scores.mean())


def refuse_flags(args: Any, flags: Iterable[str], who: str) -> None:
    for flag in flags:
        default = getattr(GenerationConfig, flag)
        if getattr(args, flag, default) != default:
            raise AmrError(f"{who} does not support --{flag.replace('_', '-')}")
