"""For the parser, which reads the sentences of binarized pairs and says their graphs."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from fairseq_amr.english.words import split_words
from fairseq_amr.errors import AmrError, InputError
from fairseq_amr.graph.line import encode_line
from fairseq_amr.graph.values import with_legal_values
from fairseq_amr.plugin.search import Hypotheses
from fairseq_amr.systems.neural.driver import Driver, Split, refuse_flags
from fairseq_amr.systems.parser.pairs import ParserDataset
from fairseq_amr.systems.parser.search import Parse, ParserSearch
from fairseq_amr.tokens.dictionary import GraphDictionary

_UNSUPPORTED = (
    *("sampling", "score_reference", "prefix_size", "no_repeat_ngram_size", "temperature"),
    *("min_len", "max_len_a", "max_len_b", "unnormalized", "diverse_beam_groups", "diversity_rate"),
)


class ParserDriver(Driver):
    def __init__(self, model: Any, dictionary: GraphDictionary, cfg: Any) -> None:
        super().__init__(model, dictionary, cfg)
        self._lexicon = model.decoder.lexicon

    def dataset(self, split: Split) -> ParserDataset:
        if split.sentences is None:
            raise InputError("no binarized sentences to parse", str(split.prefix))
        return ParserDataset(
            split.sentences,
            split.graphs,
            self._lexicon,
            shuffle=split.training,
            max_nodes=split.max_nodes,
            max_words=split.max_words,
        )

    def inputs(self, sources: Sequence[Tensor]) -> ParserDataset:
        return ParserDataset(sources, None, self._lexicon)

    def source(self, line: str) -> Tensor:
        return self.dictionary.encode_tokens(split_words(line))

    def generator(self, models: list[Any], args: Any, **options: Any) -> ParserSearch:
        refuse_flags(args, _UNSUPPORTED, "the parser")
        if len(models) > 1:
            raise AmrError("parsers cannot form an ensemble")
        beam, lenpen = getattr(args, "beam", 5), getattr(args, "lenpen", 1)
        return ParserSearch(models[0], beam=beam, lenpen=lenpen)

    def search(
        self,
        generator: Any,
        models: list[Any],
        sample: dict[str, Any],
        prefix_tokens: Tensor | None = None,
    ) -> Hypotheses:
        """Each hypothesis has its `graph` too."""
        results = generator.parse(sample["net_input"]["words"], sample["words"])
        return [
            [self._hypothesis(parse, is_cut) for parse in parses]
            for parses, is_cut in zip(results, sample["is_cut"], strict=True)
        ]

    def _hypothesis(self, parse: Parse, is_cut: bool) -> dict[str, Any]:
        graph = with_legal_values(parse.growth.graph())
        tokens = self.dictionary.encode_tokens(encode_line(graph))
        return {
            "graph": graph,
            "tokens": tokens,
            "score": parse.score,
            "positional_scores": torch.full(tokens.shape, parse.score),
            "alignment": None,
            "reached_limit": parse.reached_limit or is_cut,
        }
