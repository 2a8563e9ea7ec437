"""Turns corpora into the line-parallel files that `fairseq-preprocess` reads.

Entries stream through a pool of processes a chunk at a time, so memory does not grow with the
corpus. The output folder changes only once every entry has been read.
"""

import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from functools import cache, partial
from itertools import islice, tee
from pathlib import Path
from typing import IO, TYPE_CHECKING, Literal, NamedTuple

from fairseq_amr.alignment.links import Link, Pair, check_size, format_links, retokenize
from fairseq_amr.alignment.notation import as_said
from fairseq_amr.corpus.alignments import AlignedEntry
from fairseq_amr.corpus.chunks import in_order
from fairseq_amr.corpus.entry import Entry, RawEntry, missing_sentence
from fairseq_amr.corpus.fields import USUAL_FIELDS, Fields
from fairseq_amr.corpus.files import write_text
from fairseq_amr.corpus.reader import raw_entries
from fairseq_amr.english.escape import CAPITAL, JOINER, unescape
from fairseq_amr.errors import InputError, locate
from fairseq_amr.graph import copied_labels
from fairseq_amr.graph.graph import Graph
from fairseq_amr.graph.line import decode_line, encode_line
from fairseq_amr.grounding.hints import hinted
from fairseq_amr.tokens.anonymization.entities import anonymize
from fairseq_amr.tokens.anonymization.spans import mark
from fairseq_amr.tokens.settings import SETTINGS_FILE, Settings

if TYPE_CHECKING:
    from fairseq_amr.alignment.aligner import Aligner

GRAPH, TEXT = "graph", "text"  # fairseq's source and target "languages"
ALIGN = "align"  # for its --align-suffix
Align = Literal["auto", "corpus"]
_ALIGNED_AT_ONCE = 5_000


class _Prepared(NamedTuple):
    graphs: list[str]  # one for each sentence, since hints follow the sentence
    sentences: list[str]
    warnings: Sequence[str]
    links: str = ""  # the corpus's own


def prepare(
    splits: Mapping[str, Sequence[str | Path]],
    out: Path,
    settings: Settings,
    *,
    workers: int = 1,
    skip_broken: bool = False,
    align: Align | None = None,
    hints: bool = False,
    fields: Fields = USUAL_FIELDS,
    report: Callable[[str], None],
) -> dict[str, int]:
    """Write `<split>.graph` and `<split>.text`, and return the number of lines of each split.

    In the split "train" a graph gives a pair for each of its sentences; elsewhere one line a graph
    keeps outputs aligned with the corpus. For the same reason `skip_broken` affects only "train".

    With `align`, write `<split>.align` too: "auto" trains an aligner, and "corpus" takes the
    entries' own alignments. It cannot go with `settings.anonymize`, for which an aligner marks the
    entities in the sentences. An aligner learns from "train", or else from the first split.

    With `hints`, each graph of "train" gets the tenses and numbers that its sentence shows. That
    needs `settings.canonical`, and cannot go with `align`.
    """
    others = sorted(path for path in out.glob(f"*.{GRAPH}") if path.stem not in splits)
    if others and (out / SETTINGS_FILE).exists() and Settings.read(out) != settings:
        cause = "was prepared with other settings; prepare it again too, or use another folder"
        raise InputError(cause, str(others[0]))
    counts = dict.fromkeys(splits, 0)
    spools: dict[str, IO[str]] = {}  # the pairs wait here until the aligner is trained
    with ExitStack() as outputs:

        @cache
        def output(split: str, side: str) -> IO[str]:
            return outputs.enter_context(write_text(out / f"{split}.{side}"))

        outputs.enter_context(write_text(out / SETTINGS_FILE)).write(settings.to_json())
        for split, paths in splits.items():
            if align == "auto" or settings.anonymize:
                spools[split] = outputs.enter_context(
                    tempfile.TemporaryFile("w+", encoding="utf-8", newline="\n", dir=out)
                )
            work = partial(_prepare, settings, split, align, hints and split == "train")
            for result in in_order(raw_entries(paths, fields), work, workers):
                if isinstance(result, InputError):
                    if not (skip_broken and split == "train"):
                        raise result
                    report(f"{result}; left out")
                    continue
                for warning in result.warnings:
                    report(warning)
                for graph, sentence in zip(result.graphs, result.sentences, strict=True):
                    output(split, GRAPH).write(graph + "\n")
                    if not settings.anonymize:
                        output(split, TEXT).write(sentence + "\n")
                    if align == "corpus":
                        output(split, ALIGN).write(result.links + "\n")
                    elif split in spools:
                        spools[split].write(f"{graph}\t{sentence}\n")
                    counts[split] += 1
            if not counts[split]:
                raise InputError(f"no usable graphs in {', '.join(map(str, paths))}")
        if spools:
            aligner = _train_aligner(_spooled(spools.get("train") or next(iter(spools.values()))))
            side, lines_of = (
                (TEXT, _marked_lines) if settings.anonymize else (ALIGN, _aligned_lines)
            )
            for split, spool in spools.items():
                lines = lines_of(aligner, _spooled(spool))
                output(split, side).writelines(line + "\n" for line in lines)
        if align is None:
            for split in splits:  # links to the old lines would pass for links to the new
                (out / f"{split}.{ALIGN}").unlink(missing_ok=True)
    return counts


def _spooled(spool: IO[str]) -> Iterator[tuple[str, str]]:
    spool.seek(0)
    for line in spool:
        graph, _, text = line.partition("\t")
        yield graph, text


def _prepare(
    settings: Settings, split: str, align: Align | None, hints: bool, chunk: list[RawEntry]
) -> list[_Prepared | InputError]:
    results: list[_Prepared | InputError] = []
    for raw in chunk:
        try:
            results.append(_prepare_entry(raw.parse(), settings, split, align, hints))
        except InputError as error:
            results.append(error)
    return results


def _prepare_entry(
    entry: Entry, settings: Settings, split: str, align: Align | None, hints: bool
) -> _Prepared:
    if not entry.sentences and split != "test":
        raise InputError(missing_sentence(entry, f"for --{split}"), entry.source, entry.line)
    warnings = list(entry.warnings)
    sentences = entry.sentences if split == "train" else entry.sentences[:1]
    if "" in sentences:
        warnings.append(locate("the sentence is empty", entry.source, entry.line))
    with entry.blamed():
        normal = settings.normalize(entry.graph)
    graph = normal.graph
    graphs = [graph] * len(sentences)
    if split == "train":
        with entry.blamed():
            graphs = [_for_training(entry.graph, graph, s, settings, hints) for s in sentences]
    tokens = list(map(settings.split_sentence, sentences, graphs)) or [[]]
    links = ""
    if align or settings.anonymize:
        with entry.blamed():
            for each in tokens:
                check_size(graph, Words.of(each).texts)
            if align == "corpus" and len(sentences) > 1:
                raise InputError("the entry has several sentences, but alignments fit only one")
            if align == "corpus" and tokens[0]:
                links = _carried_line(entry, graph, normal.numbers(), Words.of(tokens[0]))
    lines = [" ".join(encode_line(each)) for each in graphs or [graph]]
    return _Prepared(lines, list(map(" ".join, tokens)), warnings, links)


def _for_training(
    written: Graph, normal: Graph, sentence: str, settings: Settings, hints: bool
) -> Graph:
    """Give a graph what its sentence shows: any hints, and the wordings of literals to copy."""
    graph = settings.relabelled(hinted(written, sentence)).graph if hints else normal
    if settings.copies_literals:
        graph = settings.relabelled(copied_labels.as_said(graph, sentence)).graph
    return graph


class Words(NamedTuple):
    """The words of a `.text` line, without its marks.

    >>> Words.of("⇧ otters nap ￭.".split())
    Words(texts=['otters', 'nap', '.'], places=[1, 2, 3])
    """

    texts: list[str]
    places: list[int]  # among the line's tokens

    @classmethod
    def of(cls, tokens: Sequence[str]) -> "Words":
        places = [place for place, token in enumerate(tokens) if token not in (CAPITAL, JOINER)]
        return cls([unescape(tokens[place].strip(JOINER)) for place in places], places)

    def line(self, links: Iterable[Link]) -> str:
        """Links to these words as a line of an `.align` file."""
        return format_links(Link(node, self.places[word]) for node, word in links)


def _carried_line(entry: Entry, graph: Graph, numbers: dict[int, int], words: Words) -> str:
    """Make an `.align` line of the entry's alignments. `numbers` maps its nodes into `graph`."""
    aligned = AlignedEntry(entry)
    kept = [Link(numbers[node], word) for node, word in aligned.own_links() if node in numbers]
    return words.line(as_said(graph, words.texts, retokenize(kept, aligned.words, words.texts)))


def _train_aligner(lines: Iterable[tuple[str, str]]) -> "Aligner":
    """Train on pairs of a `.graph` line and a `.text` line."""
    from fairseq_amr.alignment.aligner import Aligner  # NumPy would slow every command's start

    return Aligner((decode_line(g.split()), Words.of(text.split()).texts) for g, text in lines)


def _aligned_lines(aligner: "Aligner", lines: Iterable[tuple[str, str]]) -> Iterator[str]:
    ahead, behind = tee((graph, Words.of(text.split())) for graph, text in lines)
    pairs: Iterator[Pair] = ((decode_line(graph.split()), words.texts) for graph, words in ahead)
    for links, (_, words) in zip(aligner.align_all(pairs), behind, strict=True):
        yield words.line(links)


def _marked_lines(aligner: "Aligner", lines: Iterable[tuple[str, str]]) -> Iterator[str]:
    """For pairs of a `.graph` and a `.text` line, yield the text with its entities marked."""
    pending = iter(lines)
    while chunk := list(islice(pending, _ALIGNED_AT_ONCE)):
        texts = [text.split() for _, text in chunk]
        graphs = [decode_line(graph.split()) for graph, _ in chunk]
        entities = [anonymize(graph).entities for graph in graphs]
        words = {i: Words.of(text) for i, text in enumerate(texts) if text and entities[i]}
        found = aligner.align_all((graphs[i], each.texts) for i, each in words.items())
        for (i, each), links in zip(words.items(), found, strict=True):
            to_tokens = [Link(node, each.places[word]) for node, word in links]
            texts[i] = mark(texts[i], entities[i], to_tokens)
        yield from map(" ".join, texts)
