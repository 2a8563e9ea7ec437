"""Trains any statistical system: align, induce, estimate the language model, tune, and store."""

import gc
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from fairseq_amr.alignment.aligner import Aligner
from fairseq_amr.alignment.links import Pair, check_size
from fairseq_amr.corpus.entry import Entry, missing_sentence
from fairseq_amr.errors import InputError
from fairseq_amr.graph.canonical import canonical
from fairseq_amr.graph.normalize import normalize
from fairseq_amr.systems.statistical.examples import Aligned, Example, align
from fairseq_amr.systems.statistical.generator import Generator, Grammar, InducedGenerator, Training
from fairseq_amr.systems.statistical.lm.kneser_ney import estimate
from fairseq_amr.systems.statistical.lm.model import NgramModel
from fairseq_amr.systems.statistical.model import write_model
from fairseq_amr.systems.statistical.options import Options
from fairseq_amr.systems.statistical.tokens import NAME, tokenize
from fairseq_amr.systems.statistical.tree import MOST_CONCEPTS, tree_of
from fairseq_amr.systems.statistical.tuning import Task, tune
from fairseq_amr.systems.table import STATISTICAL


@dataclass(frozen=True, kw_only=True)
class Data:
    train: Sequence[Entry] = ()
    valid: Sequence[Entry] = ()
    text: Sequence[Sequence[str]] = ()  # further sentences for the language model
    lm: NgramModel | None = None  # a language model to use as it is


def train(
    system: str, data: Data, options: Options, folder: Path, report: Callable[[str], None]
) -> None:
    kind = STATISTICAL[system].load()
    if options.canonical:
        data = replace(data, train=_canonical(data.train), valid=_canonical(data.valid))
    pairs, held_out = _pairs(data.train), _pairs(data.valid)
    gc.disable()  # millions of objects live to the end, and the collector would keep walking them
    try:
        if issubclass(kind, InducedGenerator):
            grammar, sentences = _induce(kind, pairs, held_out, options, report)
        else:
            grammar, sentences = {}, [words for _, words in pairs]
        lm = data.lm or estimate([*sentences, *data.text], options.order)
        report(f"language model: {len(lm.probabilities):,} n-grams of up to {lm.order} words")
        if data.lm and grammar and NAME not in lm:
            report(f"warning: the language model lacks {NAME}, so it cannot help to place names")
        weights = kind.WEIGHTS
        beam, rounds = options.beam, options.rounds
        if rounds and (tasks := _tasks(kind(grammar), data.valid, options)):
            weights = tune(tasks, lm, weights, beam=beam, rounds=rounds, report=report)
        elif rounds:
            cause = f"for lack of --valid graphs of up to {MOST_CONCEPTS} concepts"
            report(f"warning: not tuned, {cause}")
        write_model(folder, system, options, grammar, lm, weights)
    finally:
        gc.enable()


def _canonical(entries: Iterable[Entry]) -> list[Entry]:
    return [replace(entry, graph=canonical(entry.graph).graph) for entry in entries]


def _pairs(entries: Iterable[Entry]) -> list[Pair]:
    pairs: list[Pair] = []
    for entry in entries:
        graph = normalize(entry.graph, keep_senses=True)
        with entry.blamed():
            if not (references := _references(entry)):
                raise InputError(missing_sentence(entry, "to learn from"))
            for words in references:
                check_size(graph, words)
                pairs.append((graph, words))
    return pairs


def _references(entry: Entry) -> list[list[str]]:
    labels = {node.label for node in entry.graph.nodes if node.constant}
    return [words for each in entry.sentences if (words := tokenize(each, labels))]


def _induce(
    kind: type[InducedGenerator],
    pairs: list[Pair],
    held_out: list[Pair],
    options: Options,
    report: Callable[[str], None],
) -> tuple[Grammar, list[Sequence[str]]]:
    """The grammar, and the sentences with placeholders in them."""
    aligner = Aligner(pairs)
    sentences = align(aligner, pairs)
    examples = _examples(sentences)
    if not examples:
        raise InputError("no word of the training sentences could be aligned with its graph")
    report(f"aligned {len(examples):,} of {len(pairs):,} pairs")
    training = Training(
        examples=examples,
        align_held_out=lambda: _examples(align(aligner, held_out)),
        options=options,
        report=report,
    )
    return kind.induce(training), [each.words for each in sentences]


def _examples(sentences: Iterable[Aligned]) -> list[Example]:
    """Those in which some word other than the final mark is aligned."""
    examples = (each.example() for each in sentences)
    return [each for each in examples if each.spans.keys() - {each.tree}]


def _tasks(generator: Generator, entries: Iterable[Entry], options: Options) -> list[Task]:
    """Sample tuning pairs evenly from each file, and count each file as one corpus."""
    corpora = defaultdict(list)
    for entry in entries:
        if len((tree := tree_of(entry.graph)).top_down()) <= MOST_CONCEPTS:
            corpora[entry.source].append((tree, entry))
    tasks = []
    for corpus, members in enumerate(corpora.values()):
        count = min(len(members), options.tuning_pairs)
        for tree, entry in (members[n * len(members) // count] for n in range(count)):
            tasks.append(Task(corpus, generator.plan(tree), _references(entry)))
    return tasks
