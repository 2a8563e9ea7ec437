"""Refuses flags that fairseq would accept and then ignore, or that cannot work with graphs."""

from collections.abc import Iterable

from fairseq_amr.errors import AmrError
from fairseq_amr.systems.neural.config import flag_of

# Every command takes these, and does as they say or has no need to.
COMMON = {
    "user_dir",
    "task",
    "seed",
    "cpu",
    "device_id",
    "no_progress_bar",
    "log_format",
    "log_interval",
}

_CAUSES = {
    "the text is split and joined as `fairseq-amr prepare` chose": "tokenizer bpe post_process",
    "no sentence ever has <unk>": "unkpen replace_unk",
    "fairseq 0.12.2 has it only on a TPU": "bf16 memory_efficient_bf16",
    "it is for fairseq-generate, which has references": "score_reference prefix_size",
    "use `fairseq-amr prepare --align` and --align-suffix": "alignfile",
    "`fairseq-amr generate --format jsonl` gives each word's node": "print_alignment",
    "use --num-shards and --shard-id": "distributed_world_size distributed_rank",
    "list the splits in --valid-subset, with commas": "combine_valid_subsets",
    "use `fairseq-amr average`": "store_ema",
    "fairseq would then write no best checkpoint": "write_checkpoints_asynchronously",
    "the amr_graph task does not support it": (
        "tpu constraints lm_path match_source_len retain_dropout model_parallel_size "
        "pipeline_model_parallel quantization_config_path checkpoint_shard_count cpu_offload"
    ),
}
_CAUSE_OF = {name: cause for cause, names in _CAUSES.items() for name in names.split()}


def refuse(names: Iterable[str], cause: str = "") -> None:
    """Raise for the first of these flags, if there is any."""
    for name in sorted(names):
        why = cause or _CAUSE_OF.get(name, "it would have no effect in this command")
        raise AmrError(f"{flag_of(name)} is refused: {why}")
