"""How often a model obeys tense and number hints, and how often it says one as a word.

Each row gives the model the same graphs with other hints: those that the references show, the
opposite ones, or `--tense`. A hint is obeyed if the output surely shows it, and broken if the check
refuses it. The rest are unclear: the output left the word out, or gave it a form with no tense or
number. Outputs are read by the project's own rules, so read a sample too (`--out`).
"""

import argparse
import json
import sys
import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from faithfulness_bench.corpora import evenly, sound_entries

import fairseq_amr
from fairseq_amr.corpus.entry import Entry
from fairseq_amr.english.sentence import Words
from fairseq_amr.errors import AmrError, InputError
from fairseq_amr.evaluation.tables import table
from fairseq_amr.graph.canonical import canonical
from fairseq_amr.graph.graph import Graph
from fairseq_amr.graph.hints import NUMBER, TENSE, Hint, hints_of, with_hints, with_tense
from fairseq_amr.graph.inventory import HINTS
from fairseq_amr.graph.writer import to_penman
from fairseq_amr.grounding.hints import hinted, shown_hints
from fairseq_amr.grounding.matcher import Matcher

DEV = Path(__file__).parents[1] / "recipes/general/corpus/dev"
OUTCOMES = ("obeyed", "unclear", "broken", "spoken")
_OTHER_TENSE = {"past": "future", "present": "past", "future": "present"}


def derived(entry: Entry) -> Graph:
    return hinted(entry.graph, entry.sentences[0])


def flipped(entry: Entry) -> Graph:
    """Turn round each main clause's tense and each uncounted noun's number, and drop the rest."""
    matcher = Matcher(entry.graph)
    found, hints = matcher.match(entry.sentences[0]), []
    for (node, role, value), _ in shown_hints(found):
        if role == TENSE and node in found.forms.main_clauses:
            hints.append(Hint(node, role, _OTHER_TENSE[value]))
        elif role == NUMBER and matcher.index.child(node, ":quant") is None:
            hints.append(Hint(node, role, "plural" if value == "singular" else "singular"))
    return with_hints(matcher.index.graph, hints).graph


def in_tense(tense: str) -> Callable[[Entry], Graph]:
    return lambda entry: with_tense(canonical(entry.graph).graph, tense).graph


SETTINGS = {"derived": derived, "flipped": flipped} | {t: in_tense(t) for t in HINTS[TENSE]}


def outcomes(graph: Graph, sentence: str) -> Counter[tuple[str, str]]:
    """Count a graph's hints by their role and what became of them."""
    matcher = Matcher(graph)
    found, words = matcher.match(sentence), Words(sentence)
    shown = {hint for hint, _ in shown_hints(found)}
    broken = {(item.head, item.role) for item in found.unsaid() if item.kind == "hint"}
    concepts = {each.text for each in matcher.index.concepts if not each.constant}
    counts: Counter[tuple[str, str]] = Counter()
    for hint in hints_of(matcher.index.graph):
        is_broken = (hint.node, hint.role) in broken
        counts[hint.role, "broken" if is_broken else "obeyed" if hint in shown else "unclear"] += 1
        counts[hint.role, "spoken"] += hint.value in words and hint.value not in concepts
    return counts


def measure(graphs: Sequence[Graph], sentences: Sequence[str]) -> dict[str, dict[str, float]]:
    """Give each role's number of hints, and the percentage of each outcome."""
    counts = sum(map(outcomes, graphs, sentences), Counter[tuple[str, str]]())
    rows = {}
    for role in HINTS:
        if total := sum(counts[role, each] for each in OUTCOMES[:3]):
            rows[role] = {"hints": total} | {o: 100 * counts[role, o] / total for o in OUTCOMES}
    return rows


def parse_arguments(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("model", metavar="MODEL", help="a model folder, a checkpoint or a built-in name")
    add("--corpus", type=Path, default=DEV, metavar="PATH", help="default: the general dev set")
    add("--only", nargs="+", choices=SETTINGS, default=list(SETTINGS), help="the rows to measure")
    add("--limit", type=int, metavar="N", help="so many evenly spaced graphs")
    add("--plain", action="store_true", help="the plain search, which neither ranks nor mends")
    add("--out", type=Path, metavar="DIR", help="write the graphs and sentences there, for reading")
    add("--json", action="store_true", help="print every figure, for machines")
    args = parser.parse_args(arguments)
    if args.limit is not None and args.limit < 1:
        parser.error("--limit must be at least 1")
    return args


def main(arguments: Sequence[str] | None = None) -> None:
    args = parse_arguments(arguments)
    entries = evenly(sound_entries(args.corpus)[0], args.limit)
    if not entries:
        raise InputError("has no sound graph with a sentence", str(args.corpus))
    model, results = fairseq_amr.load(args.model), {}
    for name in args.only:
        graphs = [SETTINGS[name](entry) for entry in entries]
        texts = [to_penman(graph) for graph in graphs]
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # the table counts the faults that matter here
            sentences = model.generate(texts, faithful=not args.plain, progress=sys.stderr.isatty())
        results[name] = measure(graphs, sentences)
        if args.out:
            args.out.mkdir(parents=True, exist_ok=True)
            pairs = (f"# ::snt {s}\n{text}\n\n" for s, text in zip(sentences, texts, strict=True))
            (args.out / f"{name}.amr").write_text("".join(pairs), encoding="utf-8")
    if args.json:
        setting = {"model": args.model, "plain": args.plain, "graphs": len(entries)}
        print(json.dumps({**setting, "results": results}, indent=2))
        return
    lines = [["", "hints", *(f"{each} %" for each in OUTCOMES)]]
    for name, rows in results.items():
        for role, row in rows.items():
            lines.append(
                [f"{name} {role}", str(row["hints"]), *(f"{row[o]:.1f}" for o in OUTCOMES)]
            )
    print(table(lines))


if __name__ == "__main__":
    try:
        main()
    except AmrError as error:
        sys.exit(str(error))
