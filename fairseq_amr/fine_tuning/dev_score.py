"""A model's score on the dev pairs, with the search that its users get by default."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from fairseq_amr.api import load
from fairseq_amr.corpus.entry import Entry
from fairseq_amr.corpus.files import write_text
from fairseq_amr.evaluation.bleu import tokenized_bleu
from fairseq_amr.evaluation.graph_match import smatch_of
from fairseq_amr.evaluation.references import References
from fairseq_amr.graph.writer import to_penman
from fairseq_amr.systems.parser.parsing import StoredParser


def bleu_of(model: Path, entries: Sequence[Entry], out: Path, device: str | None) -> float:
    """Also write the sentences to `out`."""
    graphs = [to_penman(entry.graph) for entry in entries]
    found = load(model, device=device).generate_scored(graphs, progress=sys.stderr.isatty())
    sentences = [best.sentence for (best,) in found]
    with write_text(out) as stream:
        stream.writelines(f"{sentence}\n" for sentence in sentences)
    references: Any = References("--valid", [e.sentences for e in entries], None).streams()
    return round(tokenized_bleu().corpus_score(sentences, references).score, 1)


def smatch_of_parser(model: Path, entries: Sequence[Entry], out: Path, device: str | None) -> float:
    """Also write the graphs to `out`."""
    parses = list(StoredParser(model, device=device).parse(e.sentences[0] for e in entries))
    with write_text(out) as stream:
        stream.writelines(parse.penman() for parse in parses)
    pairs = zip((p.graph for p in parses), (e.graph for e in entries), strict=True)
    return round(smatch_of(pairs).smatch, 3)
