"""Judge whether each sentence says its graph: all of it, nothing else, and who did what to whom."""

import argparse
import json
from collections.abc import Iterator
from itertools import islice

from fairseq_amr import limits
from fairseq_amr.api import load_parser
from fairseq_amr.cli._common import (
    DEVICE_HELP,
    FILES_HELP,
    add_field_arguments,
    check_standard_input,
    fields_of,
    report,
    report_warnings,
)
from fairseq_amr.corpus.entry import Entry, missing_sentence
from fairseq_amr.corpus.files import STANDARD_INPUT, source_name
from fairseq_amr.corpus.reader import raw_entries
from fairseq_amr.errors import InputError, locate
from fairseq_amr.evaluation.outputs import read_output
from fairseq_amr.evaluation.references import References
from fairseq_amr.grounding.report import RELATIONS, Report

_FAILED = 1
_PAIRS_AT_ONCE = 500


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", default=[STANDARD_INPUT], metavar="FILE", help=FILES_HELP)
    about = "judge these sentences, one for each graph: lines, or any format of generate"
    add("--hyp", metavar="FILE", help=f"{about} (default: each entry's own)")
    add("--json", action="store_true", help="print one report a line")
    add("--keep-going", action="store_true", help="count a broken graph as failed, and go on")
    about = "your own biaffine_parser (default: the built-in one)"
    add("--parser", dest="parser_model", metavar="M", help=about)
    add("--device", help=DEVICE_HELP)
    add_field_arguments(parser)


def run(args: argparse.Namespace) -> int:
    check_standard_input([*args.files, args.hyp])
    pairs = _pairs(args)  # all are read before the slow start of a model
    reports = _reports([(e, text) for e, text in pairs if isinstance(e, Entry)], args)
    failed = 0
    for entry, sentence in pairs:
        if isinstance(entry, InputError):
            failed += 1
            report(f"error: {entry}")
            if args.json:
                print(json.dumps({"faithful": False, "error": str(entry)}, ensure_ascii=False))
            continue
        found = next(reports)
        failed += not found.faithful
        if RELATIONS not in found.checks:
            message = "too large for the check of relations, so only its words were checked"
            report(f"warning: {locate(message, entry.source, entry.line)}")
        if args.json:
            place = {"id": entry.id, "file": entry.source, "line": entry.line, "sentence": sentence}
            record = {"faithful": found.faithful, **place, **found.to_json()}
            print(json.dumps(record, ensure_ascii=False))
        elif not found.faithful:
            print(locate(found._complaint(), entry.source, entry.line))
    report(f"{len(pairs) - failed:,} of {len(pairs):,} sentences pass")
    return _FAILED if failed else 0


def _entries(args: argparse.Namespace) -> Iterator[Entry | InputError]:
    """A broken entry keeps its place, as it does in the output of `generate --keep-going`."""
    for raw in raw_entries(args.files, fields_of(args)):
        try:
            entry = raw.parse()
            if not (args.hyp or entry.sentences):
                cause = missing_sentence(entry, "to judge, and there is no --hyp")
                raise InputError(cause, entry.source, entry.line)
        except InputError as error:
            if not args.keep_going:
                raise
            if raw.holds_a_place or not args.hyp:
                yield error
            else:
                report(f"warning: {error}")
        else:
            report_warnings(entry)
            yield entry


def _pairs(args: argparse.Namespace) -> list[tuple[Entry | InputError, str]]:
    entries = list(_entries(args))
    if not args.hyp:
        return [(each, each.sentences[0] if isinstance(each, Entry) else "") for each in entries]
    names = ", ".join(map(source_name, args.files))
    sound = [each for each in entries if isinstance(each, Entry)]
    sentences = read_output(args.hyp, References(names, [()] * len(entries), sound))
    for number, sentence in enumerate(sentences, 1):
        if len(sentence) > (limit := limits.MAX_SENTENCE_CHARACTERS):
            cause = f"sentence {number} is over the limit of {limit:,} characters"
            raise InputError(cause, source_name(args.hyp))
    return list(zip(entries, sentences, strict=True))


def _reports(pairs: list[tuple[Entry, str]], args: argparse.Namespace) -> Iterator[Report]:
    parser = load_parser(args.parser_model, device=args.device)
    from fairseq_amr.verification.relations import RelationCheck
    from fairseq_amr.verification.reports import reports_on

    check, pending = RelationCheck(parser), iter(pairs)
    while chunk := list(islice(pending, _PAIRS_AT_ONCE)):
        yield from reports_on([e.graph for e, _ in chunk], [text for _, text in chunk], check)
