"""Where a training starts: a run to resume, a model to fine-tune, or nothing.

fairseq loads any weights of the right shapes, and goes on counting epochs whatever the data. Here
the stored model sets each option that was not typed, and whatever contradicts it is refused.
"""

import hashlib
import logging
import re
from argparse import Namespace
from copy import copy
from pathlib import Path
from typing import Any

from fairseq import utils
from fairseq.models import ARCH_CONFIG_REGISTRY

from fairseq_amr.corpus.prepare import GRAPH
from fairseq_amr.errors import ModelError
from fairseq_amr.model_folder import locate_model
from fairseq_amr.plugin.commands.flags import refuse
from fairseq_amr.systems.neural.checkpoint import read_checkpoint
from fairseq_amr.systems.neural.config import TRAINING_ONLY, first_difference
from fairseq_amr.systems.neural.storage import StoredModel, kind_of, model_in, read_model
from fairseq_amr.tokens.dictionary import GraphDictionary

logger = logging.getLogger(__name__)

_LAST = "checkpoint_last.pt"
_STARTS = ("init_model", "finetune_from_model")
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
        _settle_checkpoint(args, _with_suffix(Path(args.restore_file), args), resuming=True)
    elif last.exists():
        _settle_checkpoint(args, last, resuming=True)
    elif path := args.continue_once or args.finetune_from_model:
        _settle_checkpoint(args, Path(path), resuming=bool(args.continue_once))
    elif args.init_model:
        # An auxiliary head can be added or dropped, since this plugin loads the weights.
        _adopt(args, read_model(locate_model(args.init_model)), free=("reconstruct_graph",))


def data_fingerprint(data: str, split: str) -> str:
    """Digest a binarized split, in all the folders that take turns."""
    digest, name = hashlib.sha256(), re.compile(rf"{re.escape(split)}\d*\..*\.(bin|idx)")
    for folder in filter(Path.is_dir, map(Path, utils.split_paths(data))):
        for path in sorted(each for each in folder.iterdir() if name.fullmatch(each.name)):
            with path.open("rb") as stream:
                while block := stream.read(1 << 20):
                    digest.update(block)
    return digest.hexdigest()


def _with_suffix(path: Path, args: Namespace) -> Path:
    return path.with_name(path.name.replace(".pt", f"{args.checkpoint_suffix}.pt"))


def _settle_checkpoint(args: Namespace, path: Path, *, resuming: bool) -> None:
    state = read_checkpoint(path)
    stored = model_in(state, path)
    advice = f"; {_AFRESH}" if path.parent == Path(args.save_dir) else ""
    dictionary = Path(utils.split_paths(args.data)[0], f"dict.{GRAPH}.txt")
    found = GraphDictionary.load(dictionary) if dictionary.is_file() else stored.dictionary
    if found.fingerprint != stored.dictionary.fingerprint:
        advice = advice or "; use `fairseq-amr fine-tune`, or binarize with its own (--srcdict)"
        raise ModelError(f"{path}: was trained with another dictionary than {dictionary}{advice}")
    if resuming:
        _check_same_run(args, state, path)
    if args.arch != state["cfg"]["model"]["_name"]:  # then its sizes are as good as typed
        vars(args).update(_options_of_architecture(args))
    try:
        _adopt(args, stored)
    except ModelError as error:
        raise ModelError(f"{error}{advice}") from None


def _options_of_architecture(args: Namespace) -> dict[str, Any]:
    ARCH_CONFIG_REGISTRY[args.arch](filled := copy(args))
    options = kind_of(args.arch).options()
    return {each.name: getattr(filled, each.name, each.default) for each in options}


def _adopt(args: Namespace, stored: StoredModel, free: tuple[str, ...] = ()) -> None:
    """Give the flags the stored model's options. Typed ones must agree, unless they are `free`."""
    if (asked := kind_of(args.arch)) is not stored.kind:
        raise ModelError(f"{stored.source}: is a {stored.kind.system}, but --arch a {asked.system}")
    typed = {name: value for name, value in vars(args).items() if name not in (*free, *_BASE)}
    if differing := first_difference(stored.options, typed):
        own, given = differing
        raise ModelError(f"{stored.source}: has {own}, and its weights do not fit {given}")
    moved = getattr(args, "base_model", None) not in (None, stored.options.get("base_model"))
    for name, value in stored.options.items():
        if name not in args and name not in TRAINING_ONLY and not (moved and name in _BASE):
            setattr(args, name, value)


def _check_same_run(args: Namespace, state: dict[str, Any], path: Path) -> None:
    earlier = state["cfg"]["task"] | state["cfg"]["checkpoint"]
    for name in _STARTS:
        start, before = getattr(args, name), earlier.get(name)
        if start and not (before and Path(before).resolve() == Path(start).resolve()):
            cause = f"did not start from {start}, and would be resumed in its place"
            raise ModelError(f"{path}: {cause}; {_AFRESH}")
    # The place in the data depends on the training split, and the best score so far on the others.
    resets = dict.fromkeys(args.valid_subset.split(","), args.reset_meters or args.reset_optimizer)
    resets[args.train_subset] = args.reset_dataloader
    for split, digest in state["task_state"].get("splits", {}).items():
        if not resets.get(split, True) and digest != data_fingerprint(args.data, split):
            raise ModelError(
                f"{path}: the {split} split has changed since this run, so it cannot be resumed; "
                f"{_AFRESH}. To go on from its weights, also give --init-model"
            )
    place = state["extra_state"]["train_iterator"]  # at an epoch's end, it names the next
    if 0 < args.max_epoch < place["epoch"] and not args.reset_dataloader:
        logger.warning(f"{path} has had its {args.max_epoch} epochs, so nothing will be trained")
