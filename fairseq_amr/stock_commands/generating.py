"""The flags of fairseq-generate and fairseq-interactive. Any that is not listed here is refused."""

from argparse import Namespace

from fairseq_amr.errors import AmrError
from fairseq_amr.stock_commands.flags import COMMON, refuse

SEARCH = {
    *("beam", "nbest", "lenpen", "unnormalized", "temperature", "no_repeat_ngram_size"),
    *("min_len", "max_len_a", "max_len_b", "sampling", "sampling_topk", "sampling_topp"),
    *("diverse_beam_groups", "diverse_beam_strength", "diversity_rate"),
}
_BOTH = {
    *COMMON,
    *SEARCH,
    *("data", "path", "checkpoint_suffix", "model_overrides", "fp16", "faithful"),
    *("max_tokens", "batch_size", "skip_invalid_size_inputs_valid_test"),
}
_INTERACTIVE = {*_BOTH, "input", "buffer_size"}
_GENERATE = {
    *_BOTH,
    *("gen_subset", "dataset_impl", "required_batch_size_multiple", "num_workers"),
    *("data_buffer_size", "results_path", "quiet", "score_reference", "prefix_size"),
    *("oracle_order", "num_shards", "shard_id", "distributed_world_size", "distributed_rank"),
    *("scoring", "sacrebleu"),
}
_OF_SCORERS = ("sacrebleu_", "wer_", "bert_score_")


def settle_generation(args: Namespace, given: set[str]) -> None:
    if "buffer_size" in args:
        refuse(given - _INTERACTIVE)
    else:
        refuse(name for name in given - _GENERATE if not name.startswith(_OF_SCORERS))
    if args.scoring == "bleu":
        raise AmrError("--scoring bleu counts token ids, not words; leave it out for sacrebleu")
    if args.score_reference:
        unused = given & (SEARCH | {"prefix_size", "oracle_order"}) - {"beam"}
        refuse(unused, "--score-reference does no search")
    check_search(args, given)
    if given & {"num_shards", "shard_id"}:
        if not 0 <= args.shard_id < args.num_shards:
            raise AmrError(
                f"--shard-id must be from 0 to {args.num_shards - 1}, below --num-shards"
            )
        # fairseq-generate divides its batches by these two, and starts no other process.
        args.distributed_world_size, args.distributed_rank = args.num_shards, args.shard_id


def check_search(args: Namespace, given: set[str]) -> None:
    if args.beam < 1 or not 1 <= args.nbest <= args.beam:
        raise AmrError(
            f"--nbest must be from 1 to --beam, but they are {args.nbest} and {args.beam}"
        )
    if args.diverse_beam_groups <= 0:
        refuse(given & {"diverse_beam_strength"}, "it needs --diverse-beam-groups")
    elif args.beam % args.diverse_beam_groups:
        raise AmrError("--beam must be a multiple of --diverse-beam-groups")
    if args.unnormalized:
        refuse(given & {"lenpen"}, "--unnormalized does not divide by the length")
