"""Where a training starts: a run to resume, a model to fine-tune, or nothing.

fairseq loads any weights of the right shapes, and goes on counting epochs whatever the data. Here
the stored model sets each option that was not typed, and whatever contradicts it is refused.
"""

import hashlib
import logging
import re
from argparse import Namespace
from dataclasses import fields
from pathlib import Path
from typing import Any

from fairseq import utils
from fairseq.models import ARCH_CONFIG_REGISTRY

from fairseq_amr.corpus.files import blocks_of
from fairseq_amr.corpus.prepare import GRAPH
from fairseq_amr.errors import ModelError
from fairseq_amr.model_folder import locate_model
from fairseq_amr.plugin.commands.flags import refuse
from fairseq_amr.systems.neural.checkpoint import read_checkpoint
from fairseq_amr.systems.neural.config import TRAINING_ONLY, first_difference
from fairseq_amr.systems.neural.storage import StoredModel, model_in, read_model
from fairseq_amr.systems.table import NEURAL, network_of
from fairseq_amr.tokens.dictionary import GraphDictionary

logger = logging.getLogger(__name__)

_LAST = "checkpoint_last.pt"
_BASE = ("base_model", "base_revision")  # the base may have moved; its weights are checked
_AFRESH = "to start anew, remove it or choose another --save-dir"


def settle_start(args: Namespace) -> None:
    if args.init_model:
        others = ("finetune_from_model", "encoder_embed_path")
        refuse(
            (name for name in others if getattr(args, name, "")), "--init-model sets all weights"
        )
    last = _with_suffix(Path(args.save_dir, _LAST), args)
    if args.restore_file != _LAST:
        _resume(args, _with_suffix(Path(args.restore_file), args))
    elif last.exists() or args.continue_once:
        _resume(args, last if last.exists() else Path(args.continue_once))
    elif start := _start(args):
        args.start_digest = _digest(start)
        if args.finetune_from_model:
            _check_dictionary(args, start, "use `fairseq-amr fine-tune`, or its own --srcdict")
        if NEURAL[args.arch].size_of:  # a named size is as good as its options typed
            ARCH_CONFIG_REGISTRY[args.arch](args)
        # An auxiliary head can be added or dropped where this plugin loads the weights.
        _adopt(args, start, free=("reconstruct_graph",) if args.init_model else ())


def data_fingerprint(data: str, split: str) -> str:
    """Digest a binarized split, in all the folders that take turns."""
    digest, name = hashlib.sha256(), re.compile(rf"{re.escape(split)}\..*\.(bin|idx)")
    for folder in filter(Path.is_dir, map(Path, utils.split_paths(data))):
        for path in sorted(each for each in folder.iterdir() if name.fullmatch(each.name)):
            for block in blocks_of(path):
                digest.update(block)
    return digest.hexdigest()


def _with_suffix(path: Path, args: Namespace) -> Path:
    return path.with_name(path.name.replace(".pt", f"{args.checkpoint_suffix}.pt"))


def _start(args: Namespace) -> StoredModel | None:
    if args.init_model:
        return read_model(locate_model(args.init_model))
    return read_model(Path(args.finetune_from_model)) if args.finetune_from_model else None


def _digest(model: StoredModel) -> str:
    digest = hashlib.sha256()
    for _, weight in sorted(model.weights.items()):
        digest.update(weight.float().numpy().tobytes())
    return f"sha256-{digest.hexdigest()}"


def _check_dictionary(args: Namespace, stored: StoredModel, advice: str) -> None:
    path = Path(utils.split_paths(args.data)[0], f"dict.{GRAPH}.txt")
    found = GraphDictionary.load(path) if path.is_file() else stored.dictionary
    if found.fingerprint != stored.dictionary.fingerprint or not found.reads_like(
        stored.dictionary
    ):
        cause = f"was trained with another dictionary or other settings than {path}"
        raise ModelError(f"{stored.source}: {cause}; {advice}")


def _resume(args: Namespace, path: Path) -> None:
    state = read_checkpoint(path)
    stored = model_in(state, path)
    _check_dictionary(args, stored, _AFRESH)
    _check_same_run(args, state, path)
    if args.arch != state["cfg"]["model"]["_name"]:  # then its sizes are as good as typed
        ARCH_CONFIG_REGISTRY[args.arch](args)
        for each in fields(network_of(args.arch).config_type):
            vars(args).setdefault(each.name, each.default)
    try:
        _adopt(args, stored)
    except ModelError as error:
        raise ModelError(f"{error}; {_AFRESH}") from None


def _adopt(args: Namespace, stored: StoredModel, free: tuple[str, ...] = ()) -> None:
    """Give the flags the stored model's options. Typed ones must agree, unless they are `free`."""
    if (asked := network_of(args.arch)) is not stored.kind:
        raise ModelError(f"{stored.source}: is a {stored.kind.system}, but --arch a {asked.system}")
    typed = {name: value for name, value in vars(args).items() if name not in (*free, *_BASE)}
    if differing := first_difference(stored.options, typed):
        own, given = differing
        advice = f"with --arch {stored.kind.system} alone, it sets its own options"
        raise ModelError(
            f"{stored.source}: has {own}, and its weights do not fit {given}; {advice}"
        )
    moved = getattr(args, "base_model", None) not in (None, stored.options.get("base_model"))
    for name, value in stored.options.items():
        if name not in args and name not in TRAINING_ONLY and not (moved and name in _BASE):
            setattr(args, name, value)


def _check_same_run(args: Namespace, state: Any, path: Path) -> None:
    args.start_digest = state["cfg"]["task"].get("start_digest", "")
    is_known = "start_digest" in state["cfg"]["task"]
    if is_known and (start := _start(args)) and _digest(start) != args.start_digest:
        cause = f"did not start from {start.source} as it is now, and would be resumed in its place"
        raise ModelError(f"{path}: {cause}; leave that flag out to resume, or {_AFRESH}")
    args.init_model = ""
    # The best score so far would hide new checkpoints, and the place in the data would be wrong.
    forgets = args.reset_meters or args.reset_optimizer
    resets = dict.fromkeys(args.valid_subset.split(","), forgets)
    resets[args.train_subset] = forgets and args.reset_dataloader
    for split, digest in state["task_state"].get("splits", {}).items():
        if not resets.get(split, True) and digest != data_fingerprint(args.data, split):
            raise ModelError(
                f"{path}: the {split} split has changed since this run, so it cannot be resumed; "
                f"{_AFRESH}. To go on from its weights, also give --init-model"
            )
    place = state["extra_state"]["train_iterator"]  # at an epoch's end, it names the next
    has_updates = 0 < args.max_update <= state["optimizer_history"][-1]["num_updates"]
    has_epochs = 0 < args.max_epoch < place["epoch"]
    if (has_epochs and not args.reset_dataloader) or (has_updates and not args.reset_optimizer):
        logger.warning(f"{path} is at the end of its training already")
