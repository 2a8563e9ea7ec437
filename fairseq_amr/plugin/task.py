"""The `amr_graph` task: where the stock fairseq commands meet graphs."""

import json
import logging
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from fairseq import utils
from fairseq.data import LanguagePairDataset
from fairseq.data.data_utils import load_indexed_dataset
from fairseq.dataclass import FairseqDataclass
from fairseq.sequence_scorer import SequenceScorer
from fairseq.tasks import FairseqTask, register_task
from omegaconf import II, MISSING, open_dict
from torch import Tensor

# fairseq scans neither of these folders, so importing this module registers the whole plugin.
import fairseq_amr.plugin.criterion
import fairseq_amr.plugin.fused_adam  # noqa: F401
from fairseq_amr.corpus.prepare import GRAPH, TEXT
from fairseq_amr.corpus.vocabulary import build_dictionary
from fairseq_amr.errors import AmrError, InputError
from fairseq_amr.formats import CHECKPOINT
from fairseq_amr.graph.graph import Graph
from fairseq_amr.graph.line import ROLE
from fairseq_amr.model_folder import locate_model
from fairseq_amr.plugin.commands.parsers import TASK, watch, watch_preprocessing
from fairseq_amr.plugin.commands.starting import data_fingerprint
from fairseq_amr.plugin.drivers import driver_for, driver_type
from fairseq_amr.plugin.faithful import FaithfulSearch
from fairseq_amr.plugin.interactive import Finisher, answer_lines, binarize_line
from fairseq_amr.plugin.parts import graphs_of, search_in_parts
from fairseq_amr.plugin.safe_loading import allow_fairseq_checkpoints
from fairseq_amr.plugin.search import Hypotheses
from fairseq_amr.plugin.validation_bleu import batch_statistics, log_bleu
from fairseq_amr.systems.neural.config import IF_NOT_STORED
from fairseq_amr.systems.neural.driver import Driver, Split, refuse_flags
from fairseq_amr.systems.neural.storage import kind_of, read_model
from fairseq_amr.systems.neural.warm_start import warm_start
from fairseq_amr.tokens.dictionary import GraphDictionary

logger = logging.getLogger(__name__)

allow_fairseq_checkpoints()
watch_preprocessing()

_COPYING_MODEL = Namespace(system="graph_transformer", cache_size=0, copying="gate")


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
        metadata={"help": "X: train with a label of n pairs unknown in X / (X + n) of them"},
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
    train_subset: str = II("dataset.train_subset")
    num_shards: int = II("dataset.num_shards")
    shard_id: int = II("dataset.shard_id")


@register_task(TASK, dataclass=AmrGraphConfig)
class AmrGraphTask(FairseqTask):
    def __init__(self, cfg: AmrGraphConfig, dictionary: GraphDictionary) -> None:
        super().__init__(cfg)
        self.dictionary = dictionary
        self._driver: Driver | None = None
        self._unknown_roles: set[str] = set()  # that have been warned of
        self._finds_losses = False  # as against generating
        self._splits: dict[str, str] = {}  # the fingerprint of each that a loss is found for

    @classmethod
    def add_args(cls, parser: ArgumentParser) -> None:
        super().add_args(parser)
        watch(parser)

    @property
    def driver(self) -> Driver:
        """That of the latest model. Every fairseq command builds one before it loads data."""
        return self._driver or driver_for(_COPYING_MODEL, self.dictionary, self.cfg)

    @property
    def source_dictionary(self) -> GraphDictionary:
        return self.dictionary

    @property
    def target_dictionary(self) -> GraphDictionary:
        return self.dictionary

    @classmethod
    def build_dictionary(
        cls,
        filenames: Iterable[str],
        workers: int = 1,
        threshold: int = -1,
        nwords: int = -1,
        padding_factor: int = 8,
    ) -> GraphDictionary:
        prefix = Path(min(filenames)).with_suffix("")  # either file leads to both
        return build_dictionary(
            prefix, min_count=threshold, max_words=nwords, padding_factor=padding_factor
        )

    @classmethod
    def load_dictionary(cls, filename: str | Path) -> GraphDictionary:
        return GraphDictionary.load(filename)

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
        prefix = f"{folder / split}.{GRAPH}-{TEXT}"
        graphs, sentences = (
            load_indexed_dataset(f"{prefix}.{side}", self.dictionary, combine=combine)
            for side in (GRAPH, TEXT)
        )
        if graphs is None:
            raise InputError(f"no binarized graphs for the split {split!r}", str(folder))
        if sentences is not None and len(graphs) != len(sentences):
            raise InputError(f"{len(graphs):,} graphs but {len(sentences):,} sentences", prefix)
        self.datasets[split] = self.driver.dataset(
            Split(
                prefix=folder / split,
                graphs=graphs,
                sentences=sentences,
                training=training,
                max_nodes=self.cfg.max_train_nodes if training else 0,
                max_words=self.cfg.max_train_words if training else 0,
                combine=combine,
            )
        )
        if self._finds_losses:
            self.datasets[split].leave_out_cut_pairs(prefix)
            if split not in self._splits:
                self._splits[split] = data_fingerprint(self.cfg.data, split)
        else:
            self.datasets[split].keep_shard(self.cfg.shard_id, self.cfg.num_shards)

    def build_model(self, cfg: Any, from_checkpoint: bool = False) -> Any:
        if from_checkpoint:
            names = {each.name for each in kind_of(cfg._name).options()}
            with open_dict(cfg):
                for name in (names & IF_NOT_STORED.keys()) - cfg.keys():
                    cfg[name] = IF_NOT_STORED[name]
        model = super().build_model(cfg, from_checkpoint)
        self.drive(model)
        if not from_checkpoint:
            model.start_from_scratch()
            if self.cfg.init_model:
                warm_start(model, read_model(locate_model(self.cfg.init_model)))
        return model

    def build_criterion(self, cfg: Any) -> Any:
        self._finds_losses = True  # the commands that call this do so before they load data
        return super().build_criterion(cfg)

    def drive(self, model: Any) -> None:
        self._driver = driver_for(model, self.dictionary, self.cfg)

    def state_dict(self) -> dict[str, Any]:
        dictionary = self.dictionary.to_text()
        return {**CHECKPOINT.stamp(), "dictionary": dictionary, "splits": self._splits}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        CHECKPOINT.check(state_dict, "--path")

    def train_step(self, sample: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        return super().train_step(self.driver.vary(sample), *args, **kwargs)

    def valid_step(self, sample: dict[str, Any], model: Any, criterion: Any) -> Any:
        self.driver.check_validation(sample)
        loss, sample_size, log = super().valid_step(sample, model, criterion)
        if self.cfg.eval_bleu:
            search = Namespace(**{"nbest": 1, **json.loads(self.cfg.eval_bleu_args)})
            results = self.search(self.build_generator([model], search), [model], sample)
            hypotheses = [self.sentence(best["tokens"].tolist()) for best, *_ in results]
            references = [self.sentence(ids) for ids in sample["target"].tolist()]
            log |= batch_statistics(hypotheses, references)
        return loss, sample_size, log

    def reduce_metrics(self, logging_outputs: list[dict[str, Any]], criterion: Any) -> None:
        super().reduce_metrics(logging_outputs, criterion)
        log_bleu(logging_outputs)

    def build_generator(self, models: list[Any], args: Any, **options: Any) -> Any:
        if len({model.cache_size for model in models}) > 1:
            raise AmrError("a cache_transition model can join only others of its --cache-size")
        if self.cfg.oracle_order and not models[0].cache_size:
            raise AmrError("--oracle-order needs a cache_transition model")
        self.drive(models[0])
        if len(set(map(driver_type, models))) > 1:
            raise AmrError("these systems say different tokens, and cannot form an ensemble")
        if not self.cfg.faithful:
            return self.driver.generator(models, args, **options)
        if self.cfg.oracle_order or models[0].system == "parser":
            raise AmrError("--faithful goes with neither a parser nor --oracle-order")
        refuse_flags(args, ("score_reference", "prefix_size", "sampling"), "--faithful")
        return FaithfulSearch(self.driver, models, args, options)

    def inference_step(
        self,
        generator: Any,
        models: list[Any],
        sample: dict[str, Any],
        prefix_tokens: Tensor | None = None,
        constraints: Tensor | None = None,
    ) -> Hypotheses:
        # fairseq-interactive keeps only these.
        if sample["net_input"].keys() == {"src_tokens", "src_lengths"}:
            step = partial(self.inference_step, generator, models)
            return answer_lines(sample["net_input"]["src_tokens"], self.driver, step)
        results = self.search(generator, models, sample, prefix_tokens)
        if cut := sum(best.get("reached_limit", False) for best, *_ in results):
            logger.warning(f"{cut} of this batch's sentences reached the length limit")
        if models[0].system != "parser":
            self._warn_of_unknown_roles(sample)
        return results

    def _warn_of_unknown_roles(self, sample: dict[str, Any]) -> None:
        sources = sample["net_input"]["src_tokens"]
        if (sources == self.dictionary.index(ROLE)).any():  # it opens a role that is spelled out
            graphs = graphs_of(sample, self.dictionary)
            if self.cfg.faithful:
                graphs = [self.driver.readable(graph).graph for graph in graphs]
            roles = {edge.role for graph in graphs for edge in graph.edges}
            if new := sorted(r for r in roles - self._unknown_roles if not self.driver.knows(r)):
                self._unknown_roles.update(new)
                logger.warning(f"the model does not know {', '.join(new)}, and reads no role there")

    def search(
        self,
        generator: Any,
        models: list[Any],
        sample: dict[str, Any],
        prefix_tokens: Tensor | None = None,
    ) -> Hypotheses:
        driver, device = self.driver, sample["net_input"]["src_tokens"].device
        is_faithful = isinstance(generator, FaithfulSearch)
        if not (is_faithful or any(sample.get("cut", ()))):
            return driver.search(generator, models, sample, prefix_tokens)
        if prefix_tokens is not None or isinstance(generator, SequenceScorer):
            raise AmrError("a graph is too large for this model to be scored or given a prefix")

        def search(graphs: Sequence[Graph]) -> Hypotheses:
            if is_faithful:
                return generator.search(graphs, device)
            batch = driver.readable_inputs(graphs).sample(range(len(graphs)), device)
            return driver.search(generator, models, batch)

        return search_in_parts(sample, driver, search, freely=is_faithful)

    def sentence(self, ids: Iterable[int]) -> str:
        return self.dictionary.sentence(ids)

    def build_tokenizer(self, args: Any) -> Finisher:
        return Finisher(self.dictionary.settings)

    def get_interactive_tokens_and_lengths(
        self, lines: list[str], encode_fn: Any
    ) -> tuple[list[Tensor], list[int]]:
        tokens = [binarize_line(line, self.driver) for line in lines]
        return tokens, [len(ids) for ids in tokens]

    def build_dataset_for_inference(
        self, src_tokens: list[Tensor], src_lengths: list[int], **kwargs: Any
    ) -> LanguagePairDataset:
        return LanguagePairDataset(src_tokens, src_lengths, self.dictionary, left_pad_source=False)
