"""The flags of fairseq-train."""

import json
from argparse import Namespace
from dataclasses import asdict

import torch
from fairseq.dataclass.configs import GenerationConfig

from fairseq_amr.errors import AmrError
from fairseq_amr.plugin.commands.flags import refuse
from fairseq_amr.plugin.commands.generating import SEARCH, check_search
from fairseq_amr.plugin.commands.starting import settle_start
from fairseq_amr.systems.table import PARSERS

# Nearly all of this command's flags concern the optimizer, the schedule or the checkpoints, and
# work with any model. These are the others.
_REFUSED = {
    *("tokenizer", "bpe", "scoring", "gen_subset", "num_shards", "shard_id", "oracle_order"),
    *("tpu", "memory_efficient_bf16", "model_parallel_size", "quantization_config_path"),
    *("required_seq_len_multiple", "use_plasma_view", "plasma_path", "checkpoint_shard_count"),
    *("store_ema", "write_checkpoints_asynchronously", "localsgd_frequency", "cpu_offload"),
    *("no_reshard_after_forward", "fp32_reduce_scatter", "use_sharded_state"),
    *("not_fsdp_flatten_parameters", "combine_valid_subsets"),
}
_REFUSED_GROUPS = ("pipeline_", "ema_", "slowmo_")
_ONLY_STOCK_ADAM = {"memory_efficient_fp16", "fp16_adam_stats", "use_old_adam"}
_LOSSES = ("loss", "nll_loss", "ppl")
_BACKENDS = ("pytorch_ddp", "c10d", "legacy_ddp", "no_c10d")


def settle_training(args: Namespace, given: set[str]) -> None:
    refuse(given & _REFUSED | {name for name in given if name.startswith(_REFUSED_GROUPS)})
    if args.bf16:
        refuse(given & {"fp16", "memory_efficient_fp16", "amp"}, "it cannot go with --bf16")
        args.bf16, args.products_in_bf16 = False, True  # fairseq's own needs a TPU
    if args.optimizer == "fused_adam":
        refuse(given & _ONLY_STOCK_ADAM, "it needs --optimizer adam")
    if args.ddp_backend not in _BACKENDS:
        raise AmrError(f"--ddp-backend must be one of {', '.join(_BACKENDS)}")
    if args.cpu or not torch.cuda.is_available():
        args.fp16_no_flatten_grads = True  # fairseq can flatten them only on a GPU
        args.ddp_backend = "legacy_ddp"  # and it gives torch's own DDP a GPU's number
        refuse(given & {"amp", "bf16", "profile"}, "it needs a GPU")
    if not (args.fp16 or args.memory_efficient_fp16):
        refuse((name for name in given if name.startswith("fp16_")), "it needs --fp16")
    if args.disable_validation:
        refuse(given & {"patience", "keep_best_checkpoints"}, "it needs validation")
    _settle_validation(args, given)
    if "arch" in given:
        settle_start(args)
        _check_criterion(args)
        if getattr(args, "tuning", "") != "graph_adapters":
            refuse(given & {"graph_adapter_dim"}, "it needs --tuning graph_adapters")


def _settle_validation(args: Namespace, given: set[str]) -> None:
    if not args.eval_bleu:
        refuse(given & {"eval_bleu_args", "faithful"}, "it needs --eval-bleu")
        if args.best_checkpoint_metric == "bleu":
            raise AmrError("--best-checkpoint-metric bleu needs --eval-bleu")
    elif args.arch in PARSERS:
        raise AmrError("--eval-bleu is for generators; `fairseq-amr parse --score` scores a parser")
    if args.best_checkpoint_metric == "bleu":
        args.maximize_best_checkpoint_metric = True
    elif args.best_checkpoint_metric in _LOSSES:
        refuse(given & {"maximize_best_checkpoint_metric"}, "it would keep the highest loss")
    else:
        raise AmrError(f"--best-checkpoint-metric must be {', '.join(_LOSSES)} or bleu")
    try:
        search = dict(json.loads(args.eval_bleu_args))
    except (ValueError, TypeError):
        raise AmrError('--eval-bleu-args must be a JSON object, such as {"beam": 1}') from None
    if unknown := search.keys() - SEARCH:
        raise AmrError(f"--eval-bleu-args has {min(unknown)!r}, which is no option of the search")
    check_search(Namespace(**asdict(GenerationConfig()) | search), set(search))


def _check_criterion(args: Namespace) -> None:
    if args.criterion not in ("copy_generator", "cross_entropy"):
        raise AmrError(
            f"--criterion {args.criterion} does not fit a model that copies from its graph; "
            "use --criterion copy_generator, which has --label-smoothing"
        )
    if args.criterion == "cross_entropy":
        if args.arch in PARSERS:
            raise AmrError("the parser needs --criterion copy_generator")
        needing = (name for name in ("reconstruct_graph", "shortlist") if getattr(args, name, None))
        refuse(needing, "it needs --criterion copy_generator")
