"""The figures as tables, and the sentences for reading."""

from collections.abc import Iterator, Mapping, Sequence

from fairseq_amr import Hypothesis
from fairseq_amr.corpus.entry import Entry
from fairseq_amr.evaluation.tables import table
from faithfulness_bench.measures import FAULTS, KINDS, Row, loops


def corpus_table(rows: Mapping[str, Row]) -> str:
    lines = [["", "graphs", "BLEU", *(f"{k}s" for k in KINDS), "length", *FAULTS, "graphs/s"]]
    for name, row in rows.items():
        shares = {
            key: "-" if row[key] is None else f"{row[key]:.1f} ({row['reference_' + key]:.1f})"
            for key in (*KINDS, *FAULTS)
        }
        cells = [
            name,
            f"{row['graphs']:.0f}",
            f"{row['bleu']:.1f}",
            *map(shares.__getitem__, KINDS),
        ]
        cells += [f"{row['length_ratio']:.2f}", *map(shares.__getitem__, FAULTS)]
        lines.append([*cells, f"{row['graphs_per_second']:.1f}"])
    return table(lines) + "\nShares are in percent, with the references' own in brackets."


def contrast_table(counts: Mapping[str, Mapping[str, int]]) -> str:
    lines = [["contrast", "pairs", "passed", "sentences: right", "opposite", "unclear"]]
    for kind, each in counts.items():
        passed = f"{each['passed']} ({each['passed'] / each['pairs']:.0%})"
        verdicts = (str(each[verdict]) for verdict in ("right", "opposite", "unclear"))
        lines.append([kind, str(each["pairs"]), passed, *verdicts])
    return table(lines)


def reading_lines(entries: Sequence[Entry], outputs: Sequence[Hypothesis]) -> Iterator[str]:
    for entry, output in zip(entries, outputs, strict=True):
        faults = [f"unsaid {each.kind} {each.text}" for each in output.report.unsaid]
        faults += (f"added {each.kind} {each.text}" for each in output.report.added)
        faults += (f"doubted {each.message}" for each in output.report.doubted)
        faults += ["loops"] * loops(output.sentence) + ["length limit"] * output.reached_limit
        yield f"# reference: {entry.sentences[0]}"
        yield f"# output:    {output.sentence}"
        if faults:
            yield f"# faults:    {'; '.join(faults)}"
        yield " ".join((entry.penman or "").split()) + "\n"
