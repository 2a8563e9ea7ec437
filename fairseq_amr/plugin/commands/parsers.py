"""Gets between a stock command's parser and its work.

A task is shown only its own options, and `fairseq-preprocess` shows it none. Only the parser sees
them all, and knows which of a model's options were typed.
"""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import Any

from fairseq import options

from fairseq_amr.errors import AmrError
from fairseq_amr.plugin.commands.generating import settle_generation
from fairseq_amr.plugin.commands.preprocessing import settle_preprocessing
from fairseq_amr.plugin.commands.training import settle_training

TASK = "amr_graph"

# Given the parsed flags, which it may change, and the names of those that are not at their default.
Settle = Callable[[Namespace, set[str]], None]


def watch(parser: ArgumentParser) -> None:
    """Check what the parser of fairseq-train, fairseq-generate or fairseq-interactive parses."""
    if parser.get_default("beam") is not None:
        parser.set_defaults(scoring="sacrebleu")  # fairseq's own default counts token ids
        _after_parsing(parser, settle_generation)
    elif parser.get_default("save_dir") is not None:
        _after_parsing(parser, settle_training)


def watch_preprocessing() -> None:
    """Check what fairseq-preprocess parses. It builds its parser just after it loads a plugin."""
    add_stock_flags = options.add_preprocess_args

    def add_flags(parser: ArgumentParser) -> Any:
        _after_parsing(parser, settle_preprocessing)
        return add_stock_flags(parser)

    options.add_preprocess_args = add_flags


def _after_parsing(parser: ArgumentParser, settle: Settle) -> None:
    parse = parser.parse_args

    def parse_and_settle(*words: Any, **keywords: Any) -> Namespace:
        args = parse(*words, **keywords)
        if args.task == TASK:
            given = {name for name, v in vars(args).items() if v != parser.get_default(name)}
            try:
                settle(args, given)
            except AmrError as error:
                sys.exit(f"{parser.prog}: error: {error}")
        return args

    parser.parse_args = parse_and_settle  # type: ignore[method-assign,assignment]
