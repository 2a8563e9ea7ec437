"""Validate graphs, and name the line and cause of each broken one."""

import argparse
import json
import shutil
import sys
import tempfile

from fairseq_amr.cli._common import (
    BAD_INPUT,
    FILES_HELP,
    add_field_arguments,
    check_standard_input,
    fields_of,
    report,
    report_warnings,
)
from fairseq_amr.corpus.entry import Entry
from fairseq_amr.corpus.reader import raw_entries
from fairseq_amr.errors import InputError, locate
from fairseq_amr.evaluation.lint import lint


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help=FILES_HELP)
    parser.add_argument("--json", action="store_true", help="print each graph as a line of JSON")
    about = "also check rolesets and dates, and each graph against its sentence"
    parser.add_argument("--lint", action="store_true", help=about)
    add_field_arguments(parser)


def run(args: argparse.Namespace) -> int:
    check_standard_input(args.files)
    graphs = broken = 0
    after_plain_text = False
    # Held back until the end: a list with gaps would not line up with the input.
    with tempfile.SpooledTemporaryFile(2**24, "w+", encoding="utf-8") as records:
        for raw in raw_entries(args.files, fields_of(args)):
            try:
                entry = raw.parse()
            except InputError as error:
                broken += 1
                if not (raw.is_plain_text and after_plain_text):  # one message for a run of lines
                    report(f"error: {error}")
            else:
                graphs += 1
                report_warnings(entry)
                if args.lint:
                    with entry.blamed():
                        findings = lint(entry.graph, entry.sentences)
                    broken += bool(findings)
                    for finding in findings:
                        report(f"error: {locate(finding, entry.source, entry.line)}")
                if args.json:
                    print(json.dumps(_record(entry), ensure_ascii=False), file=records)
            after_plain_text = raw.is_plain_text
        if broken:
            return BAD_INPUT
        records.seek(0)
        shutil.copyfileobj(records, sys.stdout)
    if not args.json:
        print(f"{graphs} graph{'s' * (graphs != 1)}, no errors")
    return 0


def _record(entry: Entry) -> dict[str, object]:
    return {
        "id": entry.id,
        "file": entry.source,
        "line": entry.line,
        "sentence": entry.sentences[0] if entry.sentences else None,
        "references": entry.sentences,
        "nodes": [node.label for node in entry.graph.nodes],
        "edges": entry.graph.edges,
    }
