"""An entry from a record: a JSON object, or a row of a table."""

import re
from collections.abc import Mapping
from typing import Any

from fairseq_amr.corpus.entry import RawEntry
from fairseq_amr.corpus.fields import Fields, matching
from fairseq_amr.corpus.files import encoding_fault
from fairseq_amr.corpus.mrp import is_mrp, mrp_graph
from fairseq_amr.corpus.penman_entries import single_entry
from fairseq_amr.errors import InputError
from fairseq_amr.graph.writer import to_penman

Record = Mapping[str, object]

_PENMAN = re.compile(r"\s*(\(|#|```|[^\s/]+\s+/\s)")  # the last has lost its first bracket
_ROLE = re.compile(r"\s:[A-Za-z]")


def check_names(names: Record | list[str], fields: Fields, noun: str) -> None:
    """Raise InputError, which lists the names, if records with them would have no graph."""
    if not is_mrp(names):
        fields.require_graph(names, noun)
    fields.require_sentence(names, noun)


def record_entry(record: Record, fields: Fields, source: str, line: int, noun: str) -> RawEntry:
    """Make the entry, broken or not. `noun` is "field" in JSON, and "column" in a table.

    The lines of the entry's body are counted from the start of the graph's own text.
    """
    identifier = _first(record, matching(["id"], record))
    try:
        check_names(record, fields, noun)
        entry, sentences = _graph_and_sentences(record, fields, source, noun)
        entry.sentences = sentences or entry.sentences
        texts = [*(text for _, text in entry.body), *entry.comments, *sentences, str(identifier)]
        entry.fault = encoding_fault("".join(texts), source, line)
    except InputError as error:
        entry = RawEntry(source=source, fault=InputError(error.cause, source, line))
    entry.line, entry.holds_a_place, entry.is_plain_text = line, True, False
    entry.id = entry.id if identifier in (None, "") else str(identifier)
    entry.columns = record
    return entry


def on_one_line(entry: RawEntry) -> RawEntry:
    """Blame every line of the graph on its record, where the file has no lines for them."""
    entry.body = [(entry.line, text) for _, text in entry.body]
    return entry


def _graph_and_sentences(
    record: Record, fields: Fields, source: str, noun: str
) -> tuple[RawEntry, list[str]]:
    names = fields.graphs(record)
    others = (name for name in fields.sentences(record) if name not in names)
    sentences = _first(record, [name for name in others if not _numbers_a_turn(name, record[name])])
    graph = _first(record, names)
    if not isinstance(graph, str) and is_mrp(record):
        graph = to_penman(mrp_graph(record))
        if fields.sentence is None:
            sentences = record.get("input", sentences)
    if graph is None or (isinstance(graph, str) and not graph.strip()):
        raise InputError(f"there is no graph: the {noun} {names[0]!r} is empty")
    if not isinstance(graph, str):
        raise InputError(f"the {noun} {names[0]!r} must be a string that holds one graph")
    given = [] if sentences is None else sentences
    listed: list[Any] = given if isinstance(given, list) else [given]
    if not all(isinstance(sentence, str) for sentence in listed):
        raise InputError(f"the sentence {noun} must be a string or a list of strings")
    return _graph_entry(graph, source, noun), [sentence.strip() for sentence in listed]


def _numbers_a_turn(name: str, value: object) -> bool:
    """In a corpus of dialogues, `utt` may be the number of an utterance and not its text."""
    return name.lower().startswith("utt") and isinstance(value, int)


def _graph_entry(graph: str, source: str, noun: str) -> RawEntry:
    # One word is a graph in Song et al.'s JSON. In a table it is a note, such as "n/a" or "todo".
    if _PENMAN.match(graph) or (noun == "column" and not _ROLE.search(graph)):
        return single_entry(graph, source)
    return RawEntry(source=source, body=[(1, graph)], simplified=True)


def _first(record: Record, names: list[str]) -> object:
    return next((record[name] for name in names if record[name] is not None), None)
