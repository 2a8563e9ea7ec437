"""The flags of fairseq-generate and fairseq-interactive. Any that is not listed here is refused."""

from argparse import Namespace

from fairseq_amr.errors import AmrError
from fairseq_amr.plugin.commands.flags import COMMON, refuse

SEARCH = {
    *("beam", "nbest", "lenpen", "unnormalized", "temperature", "no_repeat_ngram_size"),
    *("min_len", "max_len_a", "max_len_b", "sampling", "sampling_topk", "sampling_topp"),
    *("diverse_beam_groups", "diverse_beam_strength", "diversity_rate"),
}
_BOTH = {
    *COMMON,
    *SEARCH,
    *("data", "path", "checkpoint_suffix", "model_overrides", "fp16", "faithful"),
    *("max_tokens", "batch_size", "num_workers", "skip_invalid_size_inputs_valid_test"),
}
_INTERACTIVE = {*_BOTH, "input", "buffer_size"}
_GENERATE = {
    *_BOTH,
    *("gen_subset", "required_batch_size_multiple"),
    *("data_buffer_size", "results_path", "quiet", "score_reference", "prefix_size"),
    *("oracle_order", "num_shards", "shard_id", "scoring", "sacrebleu"),
}
_OF_SCORERS = ("sacrebleu_", "wer_", "bert_score_")


def settle_generation(args: Namespace, given: set[str]) -> None:
    if "buffer_size" in args:
        refuse(given - _INTERACTIVE)
    else:
        refuse(name for name in given - _GENERATE if not name.startswith(_OF_SCORERS))
    if args.scoring == "bleu":
        raise AmrError("--scoring bleu counts token ids, not words; leave it out for sacrebleu")
    if args.scoring == "meteor":
        raise AmrError("fairseq's METEOR fails with today's NLTK; use `fairseq-amr score --meteor`")
    if args.score_reference:
        unused = given & (SEARCH | {"prefix_size", "oracle_order"}) - {"beam"}
        refuse(unused, "--score-reference does no search")
    check_search(args, given)
    if not 0 <= args.shard_id < args.num_shards:
        raise AmrError("--shard-id counts from 0, and must be below --num-shards")


def check_search(args: Namespace, given: set[str]) -> None:
    if args.beam < 1 or not 1 <= args.nbest <= args.beam:
        raise AmrError(
            f"--nbest must be from 1 to --beam, but they are {args.nbest} and {args.beam}"
        )
    if args.diverse_beam_groups <= 0:
        refuse(given & {"diverse_beam_strength"}, "it needs --diverse-beam-groups")
    elif args.beam % args.diverse_beam_groups:
        raise AmrError("--beam must be a multiple of --diverse-beam-groups")
    if "max_len_b" in given and not args.max_len_a and args.min_len > args.max_len_b:
        raise AmrError("--min-len must not be above --max-len-b")
    if args.unnormalized:
        refuse(given & {"lenpen"}, "--unnormalized does not divide by the length")
