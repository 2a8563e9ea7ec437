"""The `amr_graph` task: where the stock fairseq commands meet graphs."""

import json
import logging
from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from fairseq import utils
from fairseq.data import LanguagePairDataset
from fairseq.dataclass import FairseqDataclass
from fairseq.tasks import FairseqTask, register_task
from omegaconf import II, MISSING, open_dict
from torch import Tensor

from fairseq_amr.corpus.prepare import GRAPH, TEXT
from fairseq_amr.corpus.vocabulary import build_dictionary
from fairseq_amr.errors import AmrError, InputError, ModelError
from fairseq_amr.formats import CHECKPOINT
from fairseq_amr.graph.line import OPEN
from fairseq_amr.model_folder import locate_model
from fairseq_amr.plugin.commands.parsers import TASK, watch, watch_preprocessing
from fairseq_amr.plugin.commands.starting import data_fingerprint
from fairseq_amr.plugin.dataset import Sample, StockDataset, batch_of, load_split, no_alignments
from fairseq_amr.plugin.dictionary import StockDictionary
from fairseq_amr.plugin.generator import StockGenerator, StockHypothesis
from fairseq_amr.plugin.safe_loading import allow_fairseq_checkpoints
from fairseq_amr.plugin.validation_bleu import batch_statistics, log_bleu
from fairseq_amr.systems.neural.config import IF_NOT_STORED
from fairseq_amr.systems.neural.copying import CopyingDriver
from fairseq_amr.systems.neural.driver import Driver
from fairseq_amr.systems.neural.pairs import Split
from fairseq_amr.systems.neural.storage import read_model
from fairseq_amr.systems.neural.warm_start import warm_start
from fairseq_amr.systems.neural.word_dropout import WordDropout
from fairseq_amr.systems.table import network_of
from fairseq_amr.tokens.dictionary import EOS
from fairseq_amr.tokens.settings import Settings

logger = logging.getLogger(__name__)

allow_fairseq_checkpoints()
watch_preprocessing()


@dataclass
class AmrGraphConfig(FairseqDataclass):
    data: str = field(
        default=MISSING, metadata={"help": "binarized data; several folders take turns by epoch"}
    )
    max_train_nodes: int = field(
        default=0, metadata={"help": "leave out training pairs with more nodes (0: keep all)"}
    )
    max_train_words: int = field(
        default=0, metadata={"help": "leave out training pairs with more words (0: keep all)"}
    )
    hide_labels: float = field(
        default=0.0,
        metadata={"help": "X: word dropout, which hides a label of n pairs in X / (X + n) of them"},
    )
    init_model: str = field(
        default="", metadata={"help": "model folder or checkpoint to fine-tune; sets the sizes too"}
    )
    eval_bleu: bool = field(default=False, metadata={"help": "log `bleu` in validation"})
    eval_bleu_args: str = field(
        default="{}", metadata={"help": 'search for --eval-bleu, as JSON: {"beam": 1}'}
    )
    oracle_order: bool = field(
        default=False,
        metadata={"help": "make cache_transition push the concepts in the reference's order"},
    )
    faithful: bool = field(
        default=False,
        metadata={"help": "search for a sentence with all of the graph's content, and no more"},
    )
    start_digest: str = field(default="", metadata={"help": SUPPRESS})  # of the first weights
    products_in_bf16: bool = field(default=False, metadata={"help": SUPPRESS})  # set by --bf16
    train_subset: str = II("dataset.train_subset")
    num_shards: int = II("dataset.num_shards")
    shard_id: int = II("dataset.shard_id")


@register_task(TASK, dataclass=AmrGraphConfig)
class AmrGraphTask(FairseqTask):
    driver: Driver  # of the latest model; every fairseq command builds one before it loads data

    def __init__(self, cfg: AmrGraphConfig, dictionary: StockDictionary) -> None:
        super().__init__(cfg)
        self.dictionary = dictionary
        self._finds_losses = False  # as against generating
        self._splits: dict[str, str] = {}  # the fingerprint of each that a loss is found for

    @classmethod
    def add_args(cls, parser: ArgumentParser) -> None:
        super().add_args(parser)
        watch(parser)

    @property
    def source_dictionary(self) -> StockDictionary:
        return self.dictionary

    @property
    def target_dictionary(self) -> StockDictionary:
        return self.dictionary

    @classmethod
    def build_dictionary(
        cls,
        filenames: Iterable[str],
        workers: int = 1,
        threshold: int = -1,
        nwords: int = -1,
        padding_factor: int = 8,
    ) -> StockDictionary:
        prefix = Path(min(filenames)).with_suffix("")  # either file leads to both
        built = build_dictionary(
            prefix, min_count=threshold, max_words=nwords, padding_factor=padding_factor
        )
        return StockDictionary.from_text(built.to_text(), prefix)

    @classmethod
    def load_dictionary(cls, filename: str | Path) -> StockDictionary:
        return StockDictionary.load(filename)

    @classmethod
    def setup_task(cls, cfg: AmrGraphConfig, **kwargs: Any) -> "AmrGraphTask":
        folders = [Path(folder) for folder in utils.split_paths(cfg.data)]
        first, *others = (folder / f"dict.{GRAPH}.txt" for folder in folders)
        if not first.is_file():
            cause = f"not found; binarize with `fairseq-preprocess -s {GRAPH} -t {TEXT}`"
            raise InputError(cause, str(first))
        dictionary = cls.load_dictionary(first)
        for path in [*others, *(folder / f"dict.{TEXT}.txt" for folder in folders)]:
            if path.is_file() and cls.load_dictionary(path).fingerprint != dictionary.fingerprint:
                cause = f"differs from {first}; binarize with --joined-dictionary and one --srcdict"
                raise InputError(cause, str(path))
        return cls(cfg, dictionary)

    def load_dataset(
        self, split: str, epoch: int = 1, combine: bool = False, **kwargs: Any
    ) -> None:
        training = split == self.cfg.train_subset
        folders = utils.split_paths(self.cfg.data)
        folder = Path(folders[(epoch - 1) % len(folders) if training else 0])
        aligned = self.driver.needs_links
        graphs, sentences, links = load_split(folder / split, self.dictionary, with_links=aligned)
        is_learned = training and self._finds_losses
        if aligned and is_learned and links is None:
            raise no_alignments(str(folder / split))
        lines = Split(
            graphs=graphs,
            sentences=sentences,
            links=links,
            training=training,
            max_nodes=self.cfg.max_train_nodes if training else 0,
            max_words=self.cfg.max_train_words if training else 0,
        )
        pairs = self.driver.pairs(lines)
        if self._finds_losses:
            pairs.leave_out_cut_pairs(str(folder / split))
            self._splits[split] = self._splits.get(split) or data_fingerprint(self.cfg.data, split)
        else:
            pairs.keep_shard(self.cfg.shard_id, self.cfg.num_shards)
        self.datasets[split] = StockDataset(pairs, lean=is_learned and not self.cfg.eval_bleu)

    def build_model(self, cfg: Any, from_checkpoint: bool = False) -> Any:
        if from_checkpoint:
            names = {each.name for each in fields(network_of(cfg._name).config_type)}
            with open_dict(cfg):
                for name in (names & IF_NOT_STORED.keys()) - cfg.keys():
                    cfg[name] = IF_NOT_STORED[name]
        model = super().build_model(cfg, from_checkpoint)
        self.driver = model.driver_type([model])
        if not from_checkpoint:
            model.start_from_scratch()
            if self.cfg.init_model:
                warm_start(model, read_model(locate_model(self.cfg.init_model)))
        return model

    def build_criterion(self, cfg: Any) -> Any:
        self._finds_losses = True  # the commands that call this do so before they load data
        return super().build_criterion(cfg)

    def state_dict(self) -> Any:
        dictionary = self.dictionary.to_text()
        return {**CHECKPOINT.stamp(), "dictionary": dictionary, "splits": self._splits}

    def load_state_dict(self, state: Any) -> None:
        CHECKPOINT.check(state, "--path")
        if not self.dictionary.reads_like(StockDictionary.from_text(state["dictionary"], "--path")):
            raise ModelError("the data has other settings than the model; use `prepare --like`")

    @cached_property
    def word_dropout(self) -> WordDropout:
        copies = type(self.driver) is CopyingDriver and self.driver.networks[0].copies
        if not (self.cfg.hide_labels > 0 and copies and self.dictionary.pieces is None):
            raise AmrError("--hide-labels needs a model that copies whole words from a graph")
        return WordDropout(self.dictionary, self.cfg.hide_labels)

    def train_step(self, sample: Any, model: Any, criterion: Any, *args: Any, **kwargs: Any) -> Any:
        if self.cfg.products_in_bf16:  # the weights stay in 32 bits, and no loss needs scaling
            criterion = torch.autocast(sample["id"].device.type, torch.bfloat16)(criterion.forward)
        if self.cfg.hide_labels:  # fairseq has seeded torch for this update
            _, source, previous, target = self.word_dropout(batch_of(sample))
            inputs = {"source": source, "previous": previous}
            sample = sample | {"net_input": inputs, "model_target": target}
        return super().train_step(sample, model, criterion, *args, **kwargs)

    def valid_step(self, sample: Sample, model: Any, criterion: Any) -> Any:
        if sample["model_target"] is None:
            raise no_alignments("--valid-subset")
        loss, sample_size, log = super().valid_step(sample, model, criterion)
        if self.cfg.eval_bleu:
            search = Namespace(**{"nbest": 1, **json.loads(self.cfg.eval_bleu_args)})
            device = str(sample["id"].device)
            results = self.build_generator([model], search).search(batch_of(sample), device)
            references = [self.dictionary.sentence(each.target) for each in sample["examples"]]
            log |= batch_statistics([best.sentence for best, *_ in results], references)
        return loss, sample_size, log

    def reduce_metrics(self, logging_outputs: list[Any], criterion: Any) -> None:
        super().reduce_metrics(logging_outputs, criterion)
        log_bleu(logging_outputs)

    def build_generator(self, models: list[Any], args: Any, **unused: Any) -> StockGenerator:
        return StockGenerator(
            models, args, faithful=self.cfg.faithful, oracle_order=self.cfg.oracle_order
        )

    def inference_step(
        self,
        generator: StockGenerator,
        models: list[Any],
        sample: Sample,
        *args: Any,
        **unused: Any,
    ) -> list[list[StockHypothesis]]:
        tokens = sample["net_input"]["src_tokens"]
        if "examples" in sample:
            return generator.answer(batch_of(sample), str(tokens.device))
        return generator.answer_lines(tokens)  # fairseq-interactive keeps nothing else

    def build_tokenizer(self, args: Any) -> "_Finisher":
        return _Finisher(self.dictionary.settings)

    def get_interactive_tokens_and_lengths(
        self, lines: list[str], encode_fn: Any
    ) -> tuple[list[Tensor], list[int]]:
        tokens = [torch.tensor(self._binarized(line)) for line in lines]
        return tokens, [len(ids) for ids in tokens]

    def build_dataset_for_inference(
        self, src_tokens: list[Tensor], src_lengths: list[int], **kwargs: Any
    ) -> LanguagePairDataset:
        return LanguagePairDataset(src_tokens, src_lengths, self.dictionary, left_pad_source=False)

    def _binarized(self, line: str) -> list[int]:
        """A broken graph is reported and becomes an empty line, so that the session goes on."""
        try:
            return self.driver.source(line)
        except InputError as error:
            logger.error(f"no sentence for {line[:60]!r}: {error.cause}")
            return [EOS]


@dataclass
class _Finisher:
    """What fairseq calls a tokenizer. It is given the source line too, which it leaves alone."""

    settings: Settings

    def decode(self, line: str) -> str:
        return line if line.startswith(OPEN) else self.settings.finish(line.split())
